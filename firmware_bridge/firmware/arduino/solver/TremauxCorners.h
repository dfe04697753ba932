// A planner that gives every corner the same time. It needs no memory of its own.
#pragma once

#include "TremauxMouse.h"

namespace tremaux {
namespace solver {

// The route of least time from the start to a goal. `leg(n)` is the time of a straight of n cells
// and the corner after it, in any unit that keeps a route under 65,535. False if there is none.
template <class Mouse, class Leg>
bool planCorners(Mouse &mouse, uint8_t passable, Leg leg, typename Mouse::Path &route) {
  typedef typename Mouse::Map Map;
  typedef typename Mouse::Cell Cell;
  uint16_t *const times = mouse.scratch.times;  // from each cell to the goal
  Heading bestWay = 0;
  uint8_t bestCells = 0;
  const auto quickest = [&](Cell from) TREMAUX_SHARED -> uint16_t {
    uint16_t best = Mouse::UNREACHED;
    mouse.serviceControlLoop();
    for (Heading way = 0; way < 4; way++) {
      Cell cell = from;
      for (uint8_t cells = 1; passes(passable, mouse.map.edge(cell, way)); cells++) {
        cell = Map::beyond(cell, way);
        const uint16_t time = times[cell] + leg(cells);
        if (time > times[cell] && time < best) best = time, bestWay = way, bestCells = cells;
      }
    }
    return best;
  };
  memset(times, 0xFF, sizeof mouse.scratch.times);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint16_t cell = 0; cell < Map::CELLS; cell++) {
      const uint16_t time = mouse.goals.has(cell) ? 0 : quickest(cell);
      if (time < times[cell]) times[cell] = time, changed = true;
    }
  }
  route.length = 0;
  for (Cell cell = mouse.start; times[cell];) {
    if (quickest(cell) == Mouse::UNREACHED) return false;
    while (bestCells--) {
      route.add(bestWay);
      cell = Map::beyond(cell, bestWay);
    }
  }
  return true;
}

// Write the motions of a route from the start, and return how many there are. `corner` is Pivot90,
// Small90, or Long90 for a long turn or a 180 wherever a straight on each side leaves room for one.
// There must be room for twice as many motions as the route has moves.
template <class Path>
uint16_t cornerMotions(const Path &route, Heading heading, Motion corner, uint8_t *motions) {
  const auto sideAt = [&](uint16_t move) TREMAUX_SHARED -> uint8_t {
    return move < route.length ? (route[move] - (move ? route[move - 1] : heading)) & 3 : 0;
  };
  uint8_t *next = motions;
  uint8_t halves = 0;  // of straight, up to the centre of the cell that the move leaves
  for (uint16_t move = 0; move < route.length; move++, halves += 2) {
    const uint8_t side = sideAt(move);
    if (!side) continue;
    uint8_t turn = Pivot90, reach = 0;  // in half cells, before and after its corners
    if (move && corner != Pivot90) {
      const bool twice = sideAt(move + 1) == side;
      turn = Small90, reach = 1;
      if (corner == Long90 && halves >= 2 && !sideAt(move + 1 + twice)) {
        turn = twice ? Turn180 : Long90, reach = 2;
        move += twice;
      }
    }
    if (halves > reach) *next++ = Straight + halves - reach;
    *next++ = side == Back ? Pivot180 : turn + (side == Right);
    halves = -reach;
  }
  if (halves) *next++ = Straight + halves;
  return next - motions;
}

}  // namespace solver
}  // namespace tremaux
