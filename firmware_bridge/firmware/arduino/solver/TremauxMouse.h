// A robot's map, its place in it and its goal, with the flood fills that explorers share.
#pragma once

#include "TremauxMap.h"

namespace tremaux {
namespace solver {

template <class MapType>
class Mouse {
 public:
  typedef MapType Map;
  typedef typename Map::Cell Cell;
  typedef typename Map::Cells Cells;
  typedef typename Map::Path Path;
  static const uint16_t UNREACHED = 0xFFFF;

  Map map;
  Cells goals;
  Cell start = 0, cell = 0;
  Heading startHeading = North, heading = North;
  bool reachedGoal = false;
  bool timed = false;      // the clock is running, so it goes home by a way that it knows
  bool outOfTime = false;  // set this to cut a proof short

  // Called every few cells of a long calculation, so that the motors can be kept under control.
  void (*controlLoop)() = nullptr;

  // Call this at the start, and when the robot is put back there.
  void place() {
    cell = start;
    heading = startHeading;
    reachedGoal |= goals.has(cell);
  }

  // Call this for each cell that the robot drives into.
  TREMAUX_SHARED void moved(Heading way) {
    map.set(cell, way, Driven);
    cell = Map::beyond(cell, heading = way);
    reachedGoal |= goals.has(cell);
  }

  // Take in a reading of one side of this cell. See Map::read().
  bool read(uint8_t side, bool wall) { return map.read(cell, turned(heading, side), wall); }

  void serviceControlLoop() const {
    if (controlLoop) controlLoop();
  }

  // Flood from the targets as far as `until`, and return its distance in moves, or UNREACHED.
  //
  // Neighbours' distances differ by one at most, so a cell's mark holds its distance modulo 3 in
  // the low two bits. Above them is the fewest unknown passages on a shortest way from it.
  TREMAUX_SHARED uint16_t flood(const Cells &targets, uint8_t passable, Cell until) {
    Cell *const marks = scratch.waves.marks, *const queue = scratch.waves.queue;
    memset(marks, 0xFF, sizeof scratch.waves.marks);
    uint16_t queued = 0, distance = 0;
    for (uint16_t at = 0; (at = targets.from(at)) < Map::CELLS; at++) {
      marks[queue[queued++] = at] = 0;
    }
    uint8_t phase = 1;  // of the next wave
    for (flooded_ = 0; flooded_ < queued;) {
      const Cell here = queue[flooded_++], mark = marks[here];
      if ((mark & 3) == phase) {
        distance++;
        phase = phase == 2 ? 0 : phase + 1;
      }
      if (here == until) return distance;
      if (!(flooded_ & 15)) serviceControlLoop();
      uint8_t sides = map.sides(here);
      for (Heading way = 0; way < 4; way++, sides >>= 2) {
        const Edge edge = Edge(sides & 3);
        if (!passes(passable, edge)) continue;
        const Cell next = Map::beyond(here, way), newMark = (markVia(mark, edge) & ~3) | phase;
        if (marks[next] == UNMARKED) {
          queue[queued++] = next;
        } else if ((marks[next] & 3) != phase || marks[next] < newMark) {
          continue;
        }
        marks[next] = newMark;
      }
    }
    return UNREACHED;
  }

  TREMAUX_SHARED uint16_t flood(Cell target, uint8_t passable, Cell until) {
    Cells targets;
    targets.add(target);
    return flood(targets, passable, until);
  }

  // Whether the last flood puts the cell that way one move nearer. It must not be a wall.
  TREMAUX_SHARED bool downhill(Cell from, Heading way) const {
    const uint8_t phase = scratch.waves.marks[from] & 3;
    return (scratch.waves.marks[Map::beyond(from, way)] & 3) == (phase ? phase - 1 : 2);
  }

  // Of the shortest routes that may exist, take those with the fewest unknown passages, and find
  // the cells that they leave by one. False if there are none: the shortest route is proven.
  bool unverified(Cells &cells) {
    const Cell *const marks = scratch.waves.marks;
    cells.clear();
    if (flood(goals, MaybeOpen, start) == UNREACHED || marks[start] < 4) return false;
    Cells onRoute;
    onRoute.add(start);
    while (flooded_) {
      const Cell here = scratch.waves.queue[--flooded_];
      if (!(flooded_ & 15)) serviceControlLoop();
      if (marks[here] < 4 || !onRoute.has(here)) continue;
      for (Heading way = 0; way < 4; way++) {
        const Edge edge = map.edge(here, way);
        if (edge == Wall || !downhill(here, way)) continue;
        const Cell next = Map::beyond(here, way);
        if ((markVia(marks[next], edge) ^ marks[here]) > 3) continue;
        onRoute.add(next);
        if (edge == Unknown) cells.add(here);
      }
    }
    return true;
  }

 private:
  static const Cell UNMARKED = Cell(~0);

  // The mark of the cell beyond that edge. Its count of unknown passages saturates.
  static Cell markVia(Cell mark, Edge edge) {
    return edge == Unknown && mark < UNMARKED - 3 ? mark + 4 : mark;
  }

  uint16_t flooded_ = 0;  // how much of the queue the last flood took

 public:
  // Working memory. A flood's result lasts until the next flood or plan. Between calls
  // only the first half is in use. This member is last, so that a stack can grow into the other.
  union {
    struct {
      Cell marks[Map::CELLS], queue[Map::CELLS];
    } waves;
    uint16_t times[Map::CELLS];
    uint8_t bytes[2 * Map::CELLS];
  } scratch;
};

}  // namespace solver
}  // namespace tremaux
