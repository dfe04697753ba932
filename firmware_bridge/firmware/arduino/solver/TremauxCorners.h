// A planner for a robot that takes every corner in the same way. It needs no memory of its own.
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
    mouse.breathe();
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

// Write the motions of a route from the start, with `corner` (Pivot90 or Small90) at each corner.
// There must be room for twice as many as the route has moves. Returns how many there are.
template <class Path>
uint16_t cornerMotions(const Path &route, Heading heading, Motion corner, uint8_t *motions) {
  uint16_t count = 0;
  uint8_t halves = 0;  // of the straight so far
  for (uint16_t move = 0; move < route.length; move++) {
    const uint8_t side = (route[move] - heading) & 3;
    const bool curves = side && move && corner == Small90;
    heading = route[move];
    if (side) {
      halves -= curves;
      if (halves) motions[count++] = Straight + halves;
      motions[count++] = side == Back ? Pivot180 : (curves ? Small90 : Pivot90) + (side == Right);
      halves = 0;
    }
    halves += 2 - curves;
  }
  if (halves) motions[count++] = Straight + halves;
  return count;
}

}  // namespace solver
}  // namespace tremaux
