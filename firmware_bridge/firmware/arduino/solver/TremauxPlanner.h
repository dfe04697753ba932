// The route of least time, exactly: an A* search whose edges are whole straights and turns.
// It takes 288 bytes for each cell, which is 72 KB for a classic maze.
#pragma once

#include <math.h>

#include "TremauxMouse.h"

namespace tremaux {
namespace solver {

enum class Style : uint8_t { Pivot, Curve, Diagonal };

// A robot's time model, with the keys of a Tremaux profile.
struct Profile {
  double cell_mm;
  Style style;
  double top_mm_s, accel_mm_s2, diagonal_mm_s, diagonal_accel_mm_s2, turn_mm_s;
  double small_90_ms, long_90_ms, turn_180_ms, turn_45_ms, turn_135_ms, diagonal_90_ms;
  double pivot_90_ms, pivot_180_ms;
};

template <class Mouse>
class Planner {
  typedef typename Mouse::Map Map;
  typedef typename Mouse::Cell Cell;

 public:
  Planner(Mouse &mouse, const Profile &profile) : mouse_(mouse), style_(profile.style) {
    const Profile &p = profile;
    const double turn_ms[] = {p.pivot_90_ms, p.small_90_ms, p.long_90_ms,
                              p.turn_180_ms, p.turn_45_ms,  p.turn_45_ms,
                              p.turn_135_ms, p.turn_135_ms, p.diagonal_90_ms};
    for (uint8_t kind = 0; kind < KINDS; kind++) turnCosts_[kind] = costOf(turn_ms[kind] / 1000);
    pivot180Cost_ = costOf(fmin(p.pivot_180_ms, 2 * p.pivot_90_ms) / 1000);
    const double end_mm_s = style_ == Style::Pivot ? 0 : p.turn_mm_s;
    for (uint8_t steps = 1; steps <= LONGEST; steps++) {
      straightCosts_[0][steps - 1] =
          costOf(trapezoid(steps * p.cell_mm / 2, end_mm_s, p.top_mm_s, p.accel_mm_s2));
      straightCosts_[1][steps - 1] = costOf(trapezoid(steps * p.cell_mm * sqrt(0.5), p.turn_mm_s,
                                                      p.diagonal_mm_s, p.diagonal_accel_mm_s2));
    }
    forget();
  }

  // The route of least time from the start to a goal. False if there is none.
  bool plan(uint8_t passable, typename Mouse::Path &route) {
    forget();
    return replan(passable, route);
  }

  // The same, and quicker, if walls have only been added since the last plan or forget().
  // A wall can only lengthen the way, so one search's times are bounds for the next (Adaptive A*).
  bool replan(uint8_t passable, typename Mouse::Path &route) {
    passable_ = passable;
    route.length = queued_ = 0;
    for (Node &node : nodes_) node.cost = NEVER, node.slot = node.settled = 0;
    for (uint8_t side = 0; side < 4; side++) {
      const Cost cost = side == Ahead ? 0 : side == Back ? pivot180Cost_ : turnCosts_[0];
      relax(pack(mouse_.start, turned(mouse_.startHeading, side), CENTRE), cost, 0, 0);
    }
    while (queued_) {
      const State state = pop();
      if (stanceOf(state) == CENTRE && mouse_.goals.has(cellOf(state))) {
        finish(state, route);
        return true;
      }
      nodes_[state].settled = 1;
      mouse_.serviceControlLoop();
      tryTurns(state);
      if (nodes_[state].motion < Straight) tryStraights(state);  // never two in a row
    }
    return false;
  }

  void forget() {
    for (Node &node : nodes_) node.heuristic = 0;
  }

  // Of the route last found, from centre to centre.
  float seconds() const { return float(nodes_[goal_].cost / TICK) / TICKS_PER_S; }

  // Write that route's motions, if there is room for them. Returns how many it has.
  uint16_t motions(uint8_t *list, uint16_t room) const {
    uint16_t count = 0;
    State first = goal_;
    for (; nodes_[first].motion; first = nodes_[first].from) count++;
    const uint8_t side = (headingOf(first) - mouse_.startHeading) & 3;
    count += side != Ahead;
    if (count > room) return count;
    if (side != Ahead) list[0] = side == Back ? Pivot180 : Pivot90 + (side == Right);
    uint16_t at = count;
    for (State state = goal_; state != first; state = nodes_[state].from) {
      list[--at] = nodes_[state].motion;
    }
    return count;
  }

 private:
  // Between motions a robot is at a cell's centre, or entering the cell: along the grid, or on a
  // diagonal that is named for the hand of its next turn. A state is a cell, heading and stance.
  enum Stance : uint8_t { CENTRE, EDGE, DIAGONAL_LEFT, DIAGONAL_RIGHT };
  typedef uint16_t State;

  // Costs are whole ticks, so that equal times tie exactly. An unknown passage adds a fraction
  // of one, which settles such ties in favour of what is known.
  typedef int64_t Cost;
  static constexpr Cost TICK = 4096, TICKS_PER_S = 100000000, NEVER = (Cost(1) << 50) - 1;
  static const uint8_t KINDS = 9;
  static const uint8_t LONGEST = 2 * (Map::WIDTH > Map::HEIGHT ? Map::WIDTH : Map::HEIGHT) + 1;

  struct Node {
    uint64_t cost : 50, from : 14;
    uint64_t heuristic : 38;  // in whole ticks
    uint64_t motion : 8;      // that led here; 0 at the start
    uint64_t slot : 15;       // in the heap, from 1; 0 if it is not there
    uint64_t settled : 1;
  };

  struct Turn {
    Stance before;  // DIAGONAL_LEFT stands for the diagonal of the turn's own hand,
    Stance after;   // and here for that of the other hand
    uint8_t cells;  // that it turns in
  };

  static Turn turnOf(uint8_t motion) {
    static const Turn TURNS[KINDS] = {{CENTRE, CENTRE, 0},
                                      {EDGE, EDGE, 1},
                                      {CENTRE, CENTRE, 1},
                                      {CENTRE, CENTRE, 2},
                                      {CENTRE, DIAGONAL_LEFT, 1},
                                      {DIAGONAL_LEFT, CENTRE, 1},
                                      {CENTRE, DIAGONAL_LEFT, 2},
                                      {DIAGONAL_LEFT, CENTRE, 2},
                                      {DIAGONAL_LEFT, DIAGONAL_LEFT, 2}};
    Turn turn = TURNS[(motion - Pivot90) / 2];
    Stance &mirrored = motion & 1 ? turn.before : turn.after;
    if (mirrored == DIAGONAL_LEFT) mirrored = DIAGONAL_RIGHT;
    return turn;
  }

  static State pack(Cell cell, Heading way, uint8_t stance) { return cell * 16 + way * 4 + stance; }
  static Cell cellOf(State state) { return state / 16; }
  static Heading headingOf(State state) { return state / 4 & 3; }
  static Stance stanceOf(State state) { return Stance(state & 3); }

  static double trapezoid(double mm, double end_mm_s, double top_mm_s, double accel_mm_s2) {
    end_mm_s = fmin(end_mm_s, top_mm_s);
    const double peak_mm_s = fmin(top_mm_s, sqrt(end_mm_s * end_mm_s + accel_mm_s2 * mm));
    const double ramps_mm = (peak_mm_s * peak_mm_s - end_mm_s * end_mm_s) / accel_mm_s2;
    return 2 * (peak_mm_s - end_mm_s) / accel_mm_s2 + (mm - ramps_mm) / top_mm_s;
  }

  static Cost costOf(double seconds) {
    const double ticks = seconds * TICKS_PER_S;
    Cost whole = Cost(ticks + 0.5);
    if (whole - ticks == 0.5) whole -= whole & 1;  // to the even one, as Python rounds
    return TICK * (whole ? whole : 1);
  }

  // A candidate edge of the search, or one that is being traced back into `path`.
  struct Walk {
    State state;
    Cost cost;
    typename Mouse::Path *path;
  };

  bool leave(Walk &walk, uint8_t side, uint8_t stance) const {
    const Heading way = turned(headingOf(walk.state), side);
    const Edge edge = mouse_.map.edge(cellOf(walk.state), way);
    if (!passes(passable_, edge)) return false;
    if (walk.path && walk.path->length < Map::CELLS) walk.path->add(way);
    walk.state = pack(Map::beyond(cellOf(walk.state), way), way, stance);
    walk.cost += edge == Unknown;
    return true;
  }

  // Half a cell of a straight, or a cell of a diagonal.
  bool advance(Walk &walk) const {
    const Stance stance = stanceOf(walk.state);
    if (stance == EDGE) return walk.state -= EDGE, true;
    return leave(walk,
                 stance == CENTRE          ? Ahead
                 : stance == DIAGONAL_LEFT ? Left
                                           : Right,
                 stance ^ 1);
  }

  bool takeTurn(Walk &walk, uint8_t motion) const {
    const Turn turn = turnOf(motion);
    const uint8_t hand = motion & 1 ? Right : Left;
    if (turn.before != stanceOf(walk.state)) return false;
    if (!turn.cells) {
      walk.state = pack(cellOf(walk.state), turned(headingOf(walk.state), hand), CENTRE);
    } else if (turn.before == CENTRE && !leave(walk, Ahead, EDGE)) {
      return false;
    }
    for (uint8_t cell = 0; cell < turn.cells; cell++) {
      if (!leave(walk, hand, turn.after)) return false;
    }
    return true;
  }

  void tryTurns(State state) {
    const uint8_t first = style_ == Style::Pivot ? Pivot90 : Small90;
    const uint8_t last = style_ == Style::Pivot   ? Pivot90
                         : style_ == Style::Curve ? Turn180
                                                  : Diagonal90;
    for (uint8_t motion = first; motion <= last + 1; motion++) {
      Walk walk = {state, Cost(nodes_[state].cost) + turnCosts_[(motion - Pivot90) / 2], nullptr};
      if (takeTurn(walk, motion)) relax(walk.state, walk.cost, state, motion);
    }
  }

  void tryStraights(State state) {
    const bool diagonal = stanceOf(state) >= DIAGONAL_LEFT;
    const Cost *const costs = straightCosts_[diagonal];
    // The most that a robot gains by being at speed already.
    const Cost atSpeed = costs[LONGEST - 1] - costs[LONGEST - 2];
    const Cost headStart = costs[LONGEST - 1] - LONGEST * (atSpeed - 2 * TICK);
    Walk walk = {state, Cost(nodes_[state].cost), nullptr};
    for (uint8_t steps = 1; steps <= LONGEST && advance(walk); steps++) {
      const Cost total = walk.cost + costs[steps - 1];
      if (relax(walk.state, total, state, (diagonal ? Diagonal : Straight) + steps)) continue;
      if (total >= Cost(nodes_[walk.state].cost) + headStart)
        break;  // pruned: a cheaper path dominates
    }
  }

  void finish(State goal, typename Mouse::Path &route) {
    goal_ = goal;
    for (Node &node : nodes_) {
      if (node.settled) node.heuristic = nodes_[goal].cost / TICK - node.cost / TICK;
    }
    uint16_t count = 0;  // the heap is free now, and holds the states from the goal back
    for (State at = goal; nodes_[at].motion; at = nodes_[at].from) heap_[count++] = at;
    while (count--) {
      const Node &node = nodes_[heap_[count]];
      Walk walk = {State(node.from), 0, &route};
      if (node.motion < Straight) takeTurn(walk, node.motion);
      while (walk.state != heap_[count]) advance(walk);
    }
  }

  bool precedes(State a, State b) const {
    const Cost costA = nodes_[a].cost, costB = nodes_[b].cost;
    const Cost estimateA = costA + Cost(nodes_[a].heuristic) * TICK,
               estimateB = costB + Cost(nodes_[b].heuristic) * TICK;
    return estimateA != estimateB ? estimateA < estimateB : costA != costB ? costA < costB : a < b;
  }

  void put(uint16_t slot, State state) {
    heap_[slot] = state;
    nodes_[state].slot = slot;
  }

  bool relax(State state, Cost cost, State from, uint8_t motion) {
    Node &node = nodes_[state];
    if (cost >= Cost(node.cost)) return false;
    node.cost = cost, node.from = from, node.motion = motion;
    uint16_t slot = node.slot ? uint16_t(node.slot) : ++queued_;
    for (; slot > 1 && precedes(state, heap_[slot / 2]); slot /= 2) put(slot, heap_[slot / 2]);
    put(slot, state);
    return true;
  }

  State pop() {
    const State first = heap_[1], last = heap_[queued_--];
    uint16_t slot = 1;
    for (uint16_t child; (child = 2 * slot) <= queued_; slot = child) {
      if (child < queued_ && precedes(heap_[child + 1], heap_[child])) child++;
      if (!precedes(heap_[child], last)) break;
      put(slot, heap_[child]);
    }
    put(slot, last);
    nodes_[first].slot = 0;
    return first;
  }

  Mouse &mouse_;
  const Style style_;
  uint8_t passable_ = KnownOpen;
  State goal_ = 0;
  uint16_t queued_ = 0;
  Cost turnCosts_[KINDS], pivot180Cost_, straightCosts_[2][LONGEST];
  Node nodes_[16 * Map::CELLS];
  State heap_[16 * Map::CELLS + 1];
};

}  // namespace solver
}  // namespace tremaux
