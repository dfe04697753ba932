// What is known of a maze. Cell (0, 0) is in the south-west, with x east and y north.
#pragma once

#include <stdint.h>
#include <string.h>

// On an 8-bit chip, a helper that is inlined at each use soon fills the flash.
#ifdef __AVR__
#define TREMAUX_SHARED __attribute__((noinline))
#else
#define TREMAUX_SHARED
#endif

namespace tremaux {
namespace solver {

typedef uint8_t Heading;
const Heading North = 0, East = 1, South = 2, West = 3;

// A side is the number of quarter turns to the right.
const uint8_t Ahead = 0, Right = 1, Back = 2, Left = 3;

inline Heading turned(Heading heading, uint8_t side) { return (heading + side) & 3; }

// One side of a cell. Driven is an opening that the robot has been through.
enum Edge : uint8_t { Unknown, Open, Wall, Driven };

inline bool isOpen(Edge edge) { return edge & 1; }

// A byte if that can number them all.
template <bool SMALL>
struct Number {
  typedef uint8_t Type;
};
template <>
struct Number<false> {
  typedef uint16_t Type;
};

// N values from 0 to 3.
template <uint16_t N>
struct Pairs {
  uint8_t bytes[(N + 3) / 4];

  void clear() { memset(bytes, 0, sizeof bytes); }
  TREMAUX_SHARED uint8_t operator[](uint16_t at) const {
    const uint8_t byte = bytes[at / 4], half = at & 2 ? byte >> 4 : byte;
    return (at & 1 ? half >> 2 : half) & 3;
  }
  TREMAUX_SHARED void set(uint16_t at, uint8_t value) {
    bytes[at / 4] ^= ((*this)[at] ^ value) << at % 4 * 2;
  }
};

template <uint8_t W, uint8_t H>
class Map {
  static_assert(W >= 1 && W <= 32 && H >= 1 && H <= 32, "a maze has 1 to 32 cells a side");

 public:
  static const uint8_t WIDTH = W, HEIGHT = H;
  static const uint16_t CELLS = W * H;
  typedef typename Number<CELLS <= 256>::Type Cell;

  class Cells {
   public:
    Cells() { clear(); }
    void clear() { memset(bytes_, 0, sizeof bytes_); }
    TREMAUX_SHARED void add(Cell cell) { bytes_[cell / 8] |= 1 << cell % 8; }
    TREMAUX_SHARED bool has(Cell cell) const { return bytes_[cell / 8] >> cell % 8 & 1; }

    // The first that it has from this one on, or else CELLS or more.
    TREMAUX_SHARED uint16_t from(uint16_t at) const {
      while (at < CELLS && !has(at)) at = (bytes_[at / 8] ? at : at | 7) + 1;
      return at;
    }

   private:
    uint8_t bytes_[(CELLS + 7) / 8];
  };

  // The heading of each move.
  struct Path {
    Pairs<CELLS> moves;
    uint16_t length = 0;

    Heading operator[](uint16_t at) const { return moves[at]; }
    TREMAUX_SHARED void add(Heading heading) { moves.set(length++, heading); }
  };

  // Each cell's north side and then its east side. To keep the map, store these bytes.
  Pairs<2 * CELLS> edges;

  Map() { clear(); }

  static Cell at(uint8_t x, uint8_t y) { return y * W + x; }
  static uint8_t x(Cell cell) { return cell % W; }
  static uint8_t y(Cell cell) { return cell / W; }

  // The next cell that way, which must not be through the outer wall.
  __attribute__((always_inline)) static Cell beyond(Cell cell, Heading heading) {
    const uint8_t stride = heading & 1 ? 1 : W;
    return heading & 2 ? cell - stride : cell + stride;
  }

  static bool isOuter(Cell cell, Heading heading) {
    if (heading & 1) return x(cell) == (heading & 2 ? 0 : W - 1);
    return heading & 2 ? cell < W : cell >= CELLS - W;
  }

  // Where in `edges` an inner side is.
  static uint16_t place(Cell cell, Heading heading) {
    return 2 * (heading & 2 ? beyond(cell, heading) : cell) + (heading & 1);
  }

  void clear() { edges.clear(); }

  TREMAUX_SHARED Edge edge(Cell cell, Heading heading) const {
    return isOuter(cell, heading) ? Wall : Edge(edges[place(cell, heading)]);
  }

  // All four edges of a cell, two bits each from the north's up. Quicker than asking for each.
  uint8_t sides(Cell cell) const {
    const uint8_t own = northAndEast(cell), column = x(cell);
    uint8_t all = cell >= CELLS - W ? uint8_t(Wall) : uint8_t(own & 3);
    all |= column == W - 1 ? Wall << 2 : own & 12;
    all |= cell < W ? Wall << 4 : uint8_t(northAndEast(cell - W) << 4) & 48;
    return all | (column ? uint8_t(northAndEast(cell - 1) << 4) & 192 : Wall << 6);
  }

  // The outer wall stays a wall.
  TREMAUX_SHARED void set(Cell cell, Heading heading, Edge edge) {
    if (!isOuter(cell, heading)) edges.set(place(cell, heading), edge);
  }

  // Take in a reading. False if it contradicts the map, and then the explorer must restart.
  // It overrules an earlier reading, but not the outer wall or a passage that was driven.
  TREMAUX_SHARED bool read(Cell cell, Heading heading, bool wall) {
    const Edge before = edge(cell, heading);
    if (before != Driven) set(cell, heading, wall ? Wall : Open);
    return before == Unknown || wall == (before == Wall);
  }

  TREMAUX_SHARED bool hasSide(Cell cell, Edge kind) const {
    for (Heading heading = 0; heading < 4; heading++) {
      if (edge(cell, heading) == kind) return true;
    }
    return false;
  }

  bool knows(Cell cell) const { return !hasSide(cell, Unknown); }
  bool visited(Cell cell) const { return hasSide(cell, Driven); }

  // Keep only what was driven, for when a misread wall has shut the robot in.
  void forgetReadings() {
    for (uint8_t &byte : edges.bytes) byte = (byte & byte >> 1 & 0x55) * 3;
  }

  // Count no passage as driven, for when this may be another maze. False if the map is blank.
  bool forgetDriving() {
    uint8_t any = 0;
    for (uint8_t &byte : edges.bytes) any |= byte &= ~((byte & 0x55) << 1);
    return any;
  }

 private:
  uint8_t northAndEast(Cell cell) const {
    const uint8_t byte = edges.bytes[cell / 2];
    return cell & 1 ? byte >> 4 : byte;
  }
};

// The kinds of Edge that a route may pass, as a mask.
const uint8_t OnlyDriven = 1 << Driven, KnownOpen = OnlyDriven | 1 << Open,
              MaybeOpen = KnownOpen | 1 << Unknown;

__attribute__((always_inline)) inline bool passes(uint8_t passable, Edge edge) {
  return passable & (edge & 2 ? (edge & 1 ? 8 : 4) : (edge & 1 ? 2 : 1));
}

// A speed run is a list of these bytes. A turn's code is for the left; add 1 for the right.
// Add to Straight its half cells, and to Diagonal its cells, from 1 to 63.
enum Motion : uint8_t {
  Pivot180 = 3,
  Pivot90 = 4,
  Small90 = 6,
  Long90 = 8,
  Turn180 = 10,
  In45 = 12,
  Out45 = 14,
  In135 = 16,
  Out135 = 18,
  Diagonal90 = 20,
  Straight = 64,
  Diagonal = 128,
};

}  // namespace solver
}  // namespace tremaux
