#include "TremauxLink.h"

#include <string.h>

namespace tremaux {
namespace {

const uint32_t SILENCE_MS = 500;

bool parseHex4(const char *text, uint16_t &value) {
  value = 0;
  for (uint8_t i = 0; i < 4; i++) {
    const char digit = text[i], letter = digit | 0x20;
    if (digit >= '0' && digit <= '9') {
      value = value << 4 | (digit - '0');
    } else if (letter >= 'a' && letter <= 'f') {
      value = value << 4 | (letter - 'a' + 10);
    } else {
      return false;
    }
  }
  return true;
}

bool parseWhole(const char *text, int32_t low, int32_t high, int32_t &value) {
  const bool negative = low < 0 && *text == '-';
  text += negative;
  if (!*text) return false;
  for (value = 0; *text; text++) {
    if (*text < '0' || *text > '9' || value > 99999999) return false;
    value = value * 10 + (*text - '0');
  }
  if (negative) value = -value;
  return low <= value && value <= high;
}

char hexDigit(uint8_t nibble, char ten) { return nibble < 10 ? '0' + nibble : ten + nibble - 10; }

uint16_t crcOf(const char *text) {
  uint16_t crc = 0xFFFF;
  while (*text) crc = crc16(crc, *text++);
  return crc;
}

}  // namespace

uint16_t crc16(uint16_t crc, uint8_t byte) {
  crc ^= uint16_t(byte) << 8;
  for (uint8_t i = 0; i < 8; i++) crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
  return crc;
}

Text &Text::set(const char *start) {
  length_ = 0;
  return add(start);
}

Text &Text::add(const char *more) {
  while (*more && length_ < sizeof chars_ - 1) chars_[length_++] = *more++;
  chars_[length_] = 0;
  return *this;
}

Text &Text::addNumber(int32_t number) {
  char digits[12], *first = digits + sizeof digits - 1;
  *first = 0;
  uint32_t rest = number < 0 ? 0 - uint32_t(number) : uint32_t(number);
  do {
    *--first = '0' + rest % 10;
  } while (rest /= 10);
  if (number < 0) *--first = '-';
  return add(first);
}

void Link::poll() {
  // A flood of bytes must not keep the caller from its motors, so take only so many.
  for (uint8_t budget = 64; budget; budget--) {
    const int byte = board_.read();
    if (byte < 0) return;
    if (byte == '>') {
      line_[0] = '>';
      length_ = 1;
    } else if (byte == '\n') {
      if (length_) endLine();
      length_ = 0;
    } else if (length_ > MAX_FRAME) {
      length_ = 0;
    } else if (length_) {
      line_[length_++] = char(byte);
    }
  }
}

void Link::endLine() {
  if (line_[length_ - 1] == '\r') length_--;
  if (length_ < 14 || length_ > MAX_FRAME) return;
  const uint8_t star = length_ - 5;
  for (uint8_t i = 0; i < star; i++) {
    const uint8_t byte = line_[i];
    if (byte < ' ' || byte > '~' || byte == '*' || byte == '<') return;
  }
  uint16_t id, crc;
  if (line_[star] != '*' || !parseHex4(line_ + star + 1, crc)) return;
  line_[star] = 0;
  if (crc != crcOf(line_)) return;

  char *space = strchr(line_ + 6, ' ');
  if (!parseHex4(line_ + 1, id) || !id || line_[5] != ' ' || !space || !space[1]) return;
  *space = 0;
  int32_t sequence;
  if (parseWhole(line_ + 6, 0, 255, sequence)) answer(id, uint8_t(sequence), space + 1);
}

// The table in the protocol's specification, row for row.
void Link::answer(uint16_t id, uint8_t sequence, const char *body) {
  const bool ours = id == id_;
  const uint8_t step = sequence - last_;
  if (ours) heardMs_ = board_.nowMs();

  if (!strcmp(body, "STOP")) {
    board_.brake(false);
    if (state_ != State::Idle) fail("stopped");
    if (ours && (step == 1 || step == 2)) {
      last_ = sequence;
      stored_.set("OK");
    }
    send(id, sequence, "OK");
  } else if (!strcmp(body, "HELLO")) {
    if (!ours) {
      board_.brake(true);
      id_ = id;
      last_ = sequence;
      state_ = State::Idle;
      stored_.set("ERR seq");
      fault_ = nullptr;
    }
    Text hello("OK v1");
    board_.describe(hello);
    send(id, sequence, hello.chars());
  } else if (!ours) {
    send(id, sequence, "ERR link");
  } else if (step == 0 || (step == 1 && state_ == State::Idle)) {
    if (step == 1) {
      last_ = sequence;
      start(body);
    }
    send(id, sequence, state_ == State::Idle ? stored_.chars() : "BUSY");
  } else {
    send(id, sequence, "ERR seq");
  }
}

void Link::start(const char *body) {
  beganMs_ = heardMs_;
  words_ = 1;
  char *end = command_;
  for (; *body; body++) {
    words_ += *body == ' ';
    *end++ = *body == ' ' ? 0 : *body;
  }
  *end = 0;

  Command command;
  if (fault_ && (is("SENSE") || is("MOVE") || is("CURVE") || is("RUN"))) {
    stored_.set("ERR ").add(fault_);
    fault_ = nullptr;
  } else if (!parse(command)) {
    stored_.set("ERR args");
  } else {
    state_ = State::Waiting;
  }
}

bool Link::parse(Command &command) const {
  command = Command{Verb::Other, Side::Ahead, 0, 0};
  if (is("SENSE")) {
    command.verb = Verb::Sense;
    return arguments() == 0;
  }
  return is("MOVE") ? parseMove(command) : !is("STOP") && !is("HELLO");
}

bool Link::parseMove(Command &command) const {
  const char *letters = "LARB", *side = strchr(letters, *wordAt(1));
  int32_t cells, speed;
  if (arguments() != 3 || strlen(wordAt(1)) != 1 || !side) return false;
  if (!number(2, 0, 255, cells) || !number(3, 0, 9999, speed)) return false;
  command = Command{Verb::Move, Side(side - letters), uint8_t(cells), uint16_t(speed)};
  return true;
}

bool Link::take(Command &command) {
  if (state_ != State::Waiting) return false;
  state_ = State::Running;
  return parse(command);
}

bool Link::hostIsSilent() const { return board_.nowMs() - heardMs_ >= SILENCE_MS; }

void Link::report(Outcome outcome, uint8_t cells, Walls walls, bool goal) {
  if (!running()) return;
  const char marks[] = {
      ' ', char(walls.left), char(walls.ahead), char(walls.right), char(walls.back), 0};
  stored_.set(outcome == Outcome::Blocked  ? "ERR blocked "
              : outcome == Outcome::Silent ? "ERR silent "
                                           : "OK ");
  stored_.addNumber(cells).add(marks).add(goal ? " goal" : "");
  stored_.add(" ms=").addNumber(int32_t(board_.nowMs() - beganMs_));
  conclude();
}

void Link::finish(const Text &reply) {
  if (!running()) return;
  stored_ = reply;
  conclude();
}

void Link::fail(const char *fault) {
  if (state_ != State::Idle) {
    stored_.set("ERR ").add(fault);
    conclude();
  } else if (!fault_) {
    fault_ = fault;
  }
}

bool Link::is(const char *verb) const { return !strcmp(command_, verb); }

const char *Link::wordAt(uint8_t index) const {
  if (index >= words_) return "";
  const char *found = command_;
  while (index--) found += strlen(found) + 1;
  return found;
}

bool Link::number(uint8_t index, int32_t low, int32_t high, int32_t &value) const {
  return parseWhole(wordAt(index), low, high, value);
}

void Link::conclude() {
  state_ = State::Idle;
  send(id_, last_, stored_.chars());
}

void Link::send(uint16_t id, uint8_t sequence, const char *body) {
  uint16_t crc = 0xFFFF;
  const auto put = [&](char byte) {
    crc = crc16(crc, byte);
    board_.write(byte);
  };
  put('<');
  for (int8_t shift = 12; shift >= 0; shift -= 4) put(hexDigit(id >> shift & 15, 'a'));
  put(' ');
  if (sequence >= 100) put('0' + sequence / 100);
  if (sequence >= 10) put('0' + sequence / 10 % 10);
  put('0' + sequence % 10);
  put(' ');
  while (*body) put(*body++);
  board_.write('*');
  for (int8_t shift = 12; shift >= 0; shift -= 4) board_.write(hexDigit(crc >> shift & 15, 'A'));
  board_.write('\n');
}

}  // namespace tremaux
