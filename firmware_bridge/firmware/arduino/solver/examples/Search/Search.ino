// Searches a maze and proves the shortest route. Replace senseWall() and drive() with your own.
// As it stands it needs no robot: it pretends to be in the maze that is drawn here.
#include <TremauxSolver.h>

using namespace tremaux::solver;

typedef Map<4, 3> Maze;
Mouse<Maze> mouse;
Prove<Mouse<Maze>> explorer(mouse);  // or Tremaux, Stack or Flood
Maze::Path path;

const char *const DRAWING[] = {
    "+-+-+-+-+", "|     |G|", "+ +-+ + +", "| |     |", "+ + +-+ +", "|S|     |", "+-+-+-+-+",
};

bool senseWall(uint8_t side) {
  const int8_t east[] = {0, 1, 0, -1}, south[] = {-1, 0, 1, 0};
  const Heading way = turned(mouse.heading, side);
  const uint8_t row = 5 - 2 * Maze::y(mouse.cell), column = 1 + 2 * Maze::x(mouse.cell);
  return DRAWING[row + south[way]][column + east[way]] != ' ';
}

// Turn to that heading, and drive one cell.
void drive(Heading way) { Serial.print("NESW"[way]); }

// False if the map had one of them wrong.
bool readWalls() {
  bool agreed = true;
  for (uint8_t side = 0; side < 4; side++) agreed &= mouse.read(side, senseWall(side));
  return agreed;
}

void setup() {
  Serial.begin(115200);
  mouse.goals.add(Maze::at(3, 2));
  mouse.place();
  readWalls();
  while ((explorer.RUNS_ON || !mouse.reachedGoal) && explorer.next(path)) {
    for (uint16_t move = 0; move < path.length; move++) {
      drive(path[move]);
      mouse.moved(path[move]);
      if (!readWalls()) {
        explorer.restart();
        break;
      }
    }
  }
  Serial.print("\nThe shortest route has ");
  Serial.print(mouse.flood(mouse.goals, KnownOpen, mouse.start));
  Serial.println(" moves.");
}

void loop() {}
