// A maze solver in plain C++11. It uses no heap and nothing of Arduino.
//
// TremauxMap.h        the walls, and lists of cells and moves
// TremauxMouse.h      where the robot is, and flood fills
// TremauxExplorers.h  Tremaux, Stack, Flood, Prove and Fastest
// TremauxPlanner.h    the route of least time, with every turn and diagonals
// TremauxCorners.h    a planner with one kind of turn, for a chip with 2 KB of RAM
#pragma once

#include "TremauxCorners.h"
#include "TremauxExplorers.h"
#include "TremauxPlanner.h"
