// Plans a speed run with diagonals across an open field, and prints its motions and time.
// The planner needs a 32-bit board. On an Uno or a Nano, use planCorners().
#include <TremauxSolver.h>

using namespace tremaux::solver;

typedef Map<6, 6> Maze;
Mouse<Maze> mouse;

const Profile PROFILE = {
    180,  Style::Diagonal,  // the cell in mm
    2500, 2000,             // straights: top speed in mm/s, and acceleration
    1000, 2000,             // diagonals
    500,                    // the speed at which straights begin and end
    320,  570,
    930,  425,
    680,  470,  // ms: small 90, long 90, 180, 45, 135, diagonal 90
    350,  600,  // ms: a quarter and a half turn on the spot
};
Planner<Mouse<Maze>> planner(mouse, PROFILE);

void setup() {
  Serial.begin(115200);
  mouse.goals.add(Maze::at(5, 5));
  mouse.map.set(Maze::at(0, 3), North, Wall);
  Maze::Path route;
  if (!planner.plan(MaybeOpen, route)) return;  // after a search, use KnownOpen
  uint8_t motions[64];
  const uint16_t count = planner.motions(motions, sizeof motions);
  for (uint16_t at = 0; at < count && count <= sizeof motions; at++) Serial.println(motions[at]);
  Serial.print(planner.seconds());
  Serial.println(" s");
}

void loop() {}
