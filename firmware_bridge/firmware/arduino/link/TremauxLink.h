// The robot's end of the Tremaux wire protocol: frames, and running each command exactly once.
// Plain C++11. It uses no heap and nothing of Arduino.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace tremaux {

enum class Side : uint8_t { Left, Ahead, Right, Back };
enum class Wall : char { Open = '0', Present = '1', Unknown = '?' };
enum class Outcome : uint8_t { Done, Blocked, Silent };
enum class Verb : uint8_t { Sense, Move, Other };

struct Walls {
  Wall left, ahead, right, back;
};

inline Wall wallIf(bool seen) { return seen ? Wall::Present : Wall::Open; }

struct Command {
  Verb verb;
  Side side;            // for Move: turn to face this,
  uint8_t cells;        // then drive this many cells,
  uint16_t speed_mm_s;  // no faster than this; 0 is your search speed.
};

// The body of a reply. What does not fit in a frame is dropped.
class Text {
 public:
  Text(const char *start = "") { add(start); }
  Text &set(const char *start);
  Text &add(const char *more);
  Text &addNumber(int32_t number);
  const char *chars() const { return chars_; }

 private:
  char chars_[81];
  uint8_t length_ = 0;
};

// What the link needs of your board.
class Board {
 public:
  virtual int read() = 0;  // the next byte from the host, or -1 at once if there is none
  virtual void write(char byte) = 0;
  virtual uint32_t nowMs() = 0;
  // Stop at once. A new host expects the robot to have been put at a cell's centre.
  virtual void brake(bool newHost) = 0;
  virtual void describe(Text &hello) = 0;  // add words such as " name=mine run=15"

 protected:
  ~Board() = default;
};

uint16_t crc16(uint16_t crc, uint8_t byte);  // begin with 0xFFFF

class Link {
 public:
  explicit Link(Board &board) : board_(board) {}

  // Answer the host. Call this at least every 5 ms, also while moving.
  void poll();

  // True once for each new command. Answer it with report(), finish() or fail().
  bool take(Command &command);

  // Whether the command that you took is still yours to finish. Give it up when this is false.
  bool running() const { return state_ == State::Running; }

  // If so, halt at the next cell centre and report Outcome::Silent.
  bool hostIsSilent() const;

  void report(Outcome outcome, uint8_t cells, Walls walls, bool goal = false);
  void finish(const Text &reply);

  // End the command with ERR and this word, which must be a string literal.
  // If there is no command, the next SENSE or MOVE gets the fault.
  void fail(const char *fault);

  // For verbs of your own: the words of the command that you took. Word 0 is the verb.
  bool is(const char *verb) const;
  uint8_t arguments() const { return words_ - 1; }
  const char *wordAt(uint8_t index) const;
  bool number(uint8_t index, int32_t low, int32_t high, int32_t &value) const;
  bool parseMove(Command &command) const;  // if its arguments are those of a MOVE

 private:
  enum class State : uint8_t { Idle, Waiting, Running };
  static const uint8_t MAX_FRAME = 47;

  void endLine();
  void answer(uint16_t id, uint8_t sequence, const char *body);
  void start(const char *body);
  bool parse(Command &command) const;
  void conclude();
  void send(uint16_t id, uint8_t sequence, const char *body);

  Board &board_;
  char line_[MAX_FRAME + 2];  // room for a CR and a terminator
  uint8_t length_ = 0;        // 0 outside a frame
  char command_[MAX_FRAME - 12] = "";
  uint8_t words_ = 1;
  uint16_t id_ = 0;
  uint8_t last_ = 0;
  State state_ = State::Idle;
  Text stored_;
  const char *fault_ = nullptr;
  uint32_t heardMs_ = 0, beganMs_ = 0;
};

}  // namespace tremaux
