// The explorers. Each makes the same moves as the Python one of its name.
//
// Once all four sides of the robot's cell are on the map, call next(). It fills a path with one
// move or more, or returns false if the explorer has finished. Drive the path, telling the mouse
// of each move and reading. If a reading contradicts the map, drop the path and call restart().
// An explorer whose RUNS_ON is false leaves it to you to stop at the goal.
#pragma once

#include "TremauxMouse.h"

namespace tremaux {
namespace solver {

// Which exit to try first: four sides, or with `compass` four headings.
struct Order {
  uint8_t ways[4];
  bool compass;

  Heading way(uint8_t rank, Heading facing) const {
    return turned(compass ? North : facing, ways[rank]);
  }
};

// Ahead, right, left, back.
inline Heading straightFirst(uint8_t rank, Heading facing) {
  return turned(facing, rank ^ rank >> 1);
}

template <class Path>
bool oneMove(Path &path, Heading way) {
  path.length = 0;
  path.add(way);
  return true;
}

// Mark each passage as you walk it, and never walk one a third time.
template <class Mouse>
class Tremaux {
 public:
  static const bool RUNS_ON = false;

  explicit Tremaux(Mouse &mouse, Order order = {{Left, Ahead, Right, Back}, false})
      : mouse_(mouse), order_(order) {
    restart();
  }

  void restart() {
    marks_.clear();
    visited_.clear();
  }

  bool next(typename Mouse::Path &path) {
    Heading best = turned(mouse_.heading, Back);
    if (!visited_.has(mouse_.cell) || marksOn(best) != 1) {
      for (uint8_t rank = 4; rank--;) {
        const Heading way = order_.way(rank, mouse_.heading);
        if (marksOn(way) <= marksOn(best)) best = way;
      }
    }
    visited_.add(mouse_.cell);
    const uint8_t marks = marksOn(best);
    if (marks >= 2) return false;
    marks_.set(Mouse::Map::place(mouse_.cell, best), marks + 1);
    return oneMove(path, best);
  }

 private:
  TREMAUX_SHARED uint8_t marksOn(Heading way) const {
    return isOpen(mouse_.map.edge(mouse_.cell, way)) ? marks_[Mouse::Map::place(mouse_.cell, way)]
                                                     : 3;
  }

  Mouse &mouse_;
  Order order_;
  Pairs<2 * Mouse::Map::CELLS> marks_;
  typename Mouse::Cells visited_;
};

// Depth first, driving back when a cell's directions are used up.
template <class Mouse>
class Stack {
 public:
  static const bool RUNS_ON = false;

  explicit Stack(Mouse &mouse, Order order = {{East, South, West, North}, true})
      : mouse_(mouse), order_(order) {}

  void restart() {
    stack_.length = 0;
    visited_.clear();
  }

  bool next(typename Mouse::Path &path) {
    visited_.add(mouse_.cell);
    for (uint8_t rank = 0; rank < 4; rank++) {
      const Heading way = order_.way(rank, mouse_.heading);
      if (!isOpen(mouse_.map.edge(mouse_.cell, way))) continue;
      if (visited_.has(Mouse::Map::beyond(mouse_.cell, way))) continue;
      stack_.add(way);
      return oneMove(path, way);
    }
    return stack_.length && oneMove(path, turned(stack_[--stack_.length], Back));
  }

 private:
  Mouse &mouse_;
  Order order_;
  typename Mouse::Path stack_;
  typename Mouse::Cells visited_;
};

// Take unknown walls as open, flood from the goal, and walk downhill. It keeps its last flood
// between calls, so call restart() if anything else has used the mouse's scratch.
template <class Mouse>
class Flood {
 public:
  static const bool RUNS_ON = false;

  explicit Flood(Mouse &mouse) : mouse_(mouse) {}

  void restart() { flooded_ = false; }

  bool next(typename Mouse::Path &path) {
    if (mouse_.goals.has(mouse_.cell)) return false;
    // A new wall changes no cost further downhill, so flood again only when stuck.
    if (flooded_ && descend(path)) return true;
    flooded_ = mouse_.flood(mouse_.goals, MaybeOpen, mouse_.cell) != Mouse::UNREACHED;
    return flooded_ && descend(path);
  }

 private:
  TREMAUX_SHARED bool descend(typename Mouse::Path &path) const {
    for (uint8_t rank = 0; rank < 4; rank++) {
      const Heading way = straightFirst(rank, mouse_.heading);
      if (isOpen(mouse_.map.edge(mouse_.cell, way)) && mouse_.downhill(mouse_.cell, way)) {
        return oneMove(path, way);
      }
    }
    return false;
  }

  Mouse &mouse_;
  bool flooded_ = false;
};

// Which cell to take where ways are equally short.
enum class Prefer : uint8_t { NearGoal, Unknown, Visited };

typedef unsigned Rank;

// The sum of squared distances to the goal cells, which is least at the middle of the goal.
template <class Mouse>
Rank goalDistance(const Mouse &mouse, typename Mouse::Cell cell) {
  typedef typename Mouse::Map Map;
  Rank sum = 0;
  for (uint16_t goal = 0; (goal = mouse.goals.from(goal)) < Map::CELLS; goal++) {
    const int8_t east = Map::x(goal) - Map::x(cell), north = Map::y(goal) - Map::y(cell);
    sum += east * east + north * north;
  }
  return sum;
}

// Follow the last flood down from the robot, as far as the first cell with an unknown side.
template <class Mouse>
TREMAUX_SHARED bool descend(const Mouse &mouse, uint16_t distance, Prefer prefer, bool knownOnly,
                            typename Mouse::Path &path) {
  typedef typename Mouse::Cell Cell;
  const auto rank = [&](Cell cell) TREMAUX_SHARED -> Rank {
    if (prefer == Prefer::NearGoal) return goalDistance(mouse, cell);
    return prefer == Prefer::Unknown ? mouse.map.knows(cell) : !mouse.map.visited(cell);
  };
  Cell cell = mouse.cell;
  Heading heading = mouse.heading;
  for (path.length = 0; distance != Mouse::UNREACHED && path.length < distance;) {
    Heading best = 4;
    Cell bestCell = 0;
    for (uint8_t choice = 0; choice < 4; choice++) {
      const Heading way = straightFirst(choice, heading);
      if (!isOpen(mouse.map.edge(cell, way)) || !mouse.downhill(cell, way)) continue;
      const Cell next = Mouse::Map::beyond(cell, way);
      if (best == 4 || rank(next) < rank(bestCell)) best = way, bestCell = next;
    }
    if (best == 4) break;
    path.add(heading = best);
    cell = bestCell;
    mouse.serviceControlLoop();
    if (!knownOnly && !mouse.map.knows(cell)) break;
  }
  return path.length;
}

// The next moves towards the start. It tries for a short cut unless the clock is running.
template <class Mouse>
TREMAUX_SHARED bool goHome(Mouse &mouse, typename Mouse::Path &path) {
  const uint16_t optimistic = mouse.timed ? 0 : mouse.flood(mouse.start, MaybeOpen, mouse.cell);
  uint16_t distance = mouse.flood(mouse.start, KnownOpen, mouse.cell);
  const bool knownOnly = mouse.timed ? distance != Mouse::UNREACHED : distance == optimistic;
  if (!knownOnly) distance = mouse.flood(mouse.start, MaybeOpen, mouse.cell);
  return descend(mouse, distance, Prefer::Visited, knownOnly, path);
}

// Reach the goal, look at the cells that `Proof` finds unverified, and go home.
template <class Mouse, class Proof>
class Search {
 public:
  static const bool RUNS_ON = true;

  template <class... Extra>
  explicit Search(Mouse &mouse, Extra &...extra) : mouse_(mouse), proof_(mouse, extra...) {}

  void restart() {
    homeward_ = false;
    proof_.restart();
  }

  bool next(typename Mouse::Path &path) {
    homeward_ = homeward_ || !outward(path);
    return !homeward_ || goHome(mouse_, path);
  }

 private:
  TREMAUX_SHARED bool outward(typename Mouse::Path &path) {
    typename Mouse::Cells targets = mouse_.goals;
    const bool proving = mouse_.reachedGoal;
    if (proving && (mouse_.outOfTime || !proof_.unverified(targets))) return false;
    const uint16_t distance = mouse_.flood(targets, MaybeOpen, mouse_.cell);
    return descend(mouse_, distance, proving ? Prefer::Unknown : Prefer::NearGoal, false, path);
  }

  Mouse &mouse_;
  Proof proof_;
  bool homeward_ = false;
};

template <class Mouse>
struct ShortestProof {
  Mouse &mouse;

  explicit ShortestProof(Mouse &mouse) : mouse(mouse) {}
  void restart() {}
  bool unverified(typename Mouse::Cells &cells) { return mouse.unverified(cells); }
};

template <class Mouse, class Planner>
class FastestProof {
 public:
  FastestProof(Mouse &mouse, Planner &planner) : mouse_(mouse), planner_(planner) {}

  void restart() { planned_ = false; }

  bool unverified(typename Mouse::Cells &cells) {
    // While a much shorter route may exist, flood fill guides as well as the planner, and is cheap.
    if (5 * distance(MaybeOpen) < 4 * distance(KnownOpen)) return mouse_.unverified(cells);
    if (!planned_ || find(Wall, cells)) {
      if (!planned_) planner_.forget();
      planned_ = true;
      planner_.replan(MaybeOpen, route_);
    }
    return find(Unknown, cells);
  }

 private:
  uint16_t distance(uint8_t passable) {
    const uint16_t moves = mouse_.flood(mouse_.goals, passable, mouse_.start);
    return moves == Mouse::UNREACHED ? 0 : moves;
  }

  // The cells that the route leaves by such an edge.
  bool find(Edge kind, typename Mouse::Cells &cells) const {
    bool found = false;
    cells.clear();
    typename Mouse::Cell cell = mouse_.start;
    for (uint16_t move = 0; move < route_.length; move++) {
      if (mouse_.map.edge(cell, route_[move]) == kind) cells.add(cell), found = true;
      cell = Mouse::Map::beyond(cell, route_[move]);
    }
    return found;
  }

  Mouse &mouse_;
  Planner &planner_;
  typename Mouse::Path route_;
  bool planned_ = false;
};

// It ends at the start, with a route that is proven shortest.
template <class Mouse>
using Prove = Search<Mouse, ShortestProof<Mouse>>;

// The same for the route of least time. Make it from the mouse and a Planner.
template <class Mouse, class Planner>
using Fastest = Search<Mouse, FastestProof<Mouse, Planner>>;

}  // namespace solver
}  // namespace tremaux
