// Runs the solver library on the grid, for test_solver.py. cases.h gives the sizes and profiles.
//
// A line of input is: a job, a profile, the size, the start and its heading, the count of goals
// and each goal, and a wall mask for each cell. A line of output is the moves, and then numbers.
#include <stdio.h>

#include "TremauxSolver.h"

using namespace tremaux::solver;

#include "cases.h"

int number() {
  int value = 0;
  return scanf("%d", &value) == 1 ? value : 0;
}

template <class Maze>
struct Case {
  typedef tremaux::solver::Mouse<Maze> Mouse;
  Mouse mouse;
  typename Maze::Path path;
  uint8_t masks[Maze::CELLS];

  void look(typename Maze::Cell cell) {
    for (Heading way = 0; way < 4; way++) mouse.map.read(cell, way, masks[cell] >> way & 1);
  }

  template <class Explorer>
  void explore(Explorer explorer) {
    look(mouse.cell);
    while ((explorer.RUNS_ON || !mouse.reachedGoal) && explorer.next(path)) {
      for (uint16_t move = 0; move < path.length; move++) {
        putchar("NESW"[path[move]]);
        mouse.moved(path[move]);
        look(mouse.cell);
      }
    }
  }

  void print(uint16_t motions) {
    for (uint16_t move = 0; move < path.length; move++) putchar("NESW"[path[move]]);
    for (uint16_t at = 0; at < motions; at++) printf(" %d", mouse.scratch.bytes[at]);
  }

  void run(const char *job, int profile) {
    const auto is = [&](const char *name) { return !strcmp(job, name); };
    mouse.start = number();
    mouse.startHeading = number();
    for (int goals = number(); goals; goals--) mouse.goals.add(number());
    for (uint8_t &mask : masks) mask = number();
    mouse.place();
    Planner<Mouse> planner(mouse, PROFILES[profile]);
    if (is("tremaux")) return explore(Tremaux<Mouse>(mouse));
    if (is("tremaux-wsen"))
      return explore(Tremaux<Mouse>(mouse, {{West, South, East, North}, true}));
    if (is("stack")) return explore(Stack<Mouse>(mouse));
    if (is("stack-rbal")) return explore(Stack<Mouse>(mouse, {{Right, Back, Ahead, Left}, false}));
    if (is("flood")) return explore(Flood<Mouse>(mouse));
    if (is("prove")) return explore(Prove<Mouse>(mouse));
    if (is("fastest")) return explore(Fastest<Mouse, Planner<Mouse>>(mouse, planner));
    for (uint16_t cell = 0; cell < Maze::CELLS; cell++) look(cell);
    if (is("plan") && planner.plan(KnownOpen, path)) {
      print(planner.motions(mouse.scratch.bytes, sizeof mouse.scratch.bytes));
      printf(" %f", planner.seconds());
    }
    const auto leg = [](uint8_t cells) { return LEG_TIMES[cells - 1]; };
    if ((is("corners") || is("long")) && planCorners(mouse, KnownOpen, leg, path)) {
      const Motion curve = is("corners") ? Small90 : Long90;
      const Motion corner = PROFILES[profile].style == Style::Pivot ? Pivot90 : curve;
      print(cornerMotions(path, mouse.startHeading, corner, mouse.scratch.bytes));
    }
  }
};

int main() {
  for (char job[20]; scanf("%19s", job) == 1; putchar('\n')) {
    const int profile = number(), width = number(), height = number();
#define X(W, H) \
  if (width == W && height == H) Case<Map<W, H>>().run(job, profile);
    EACH_SIZE(X)
  }
}
