/* A flood-fill solver for mms, which redraws every cost at every step, as most do.
   It goes to the centre and home again as often as its first argument says, and then exits;
   or, given a second argument, it will "abort" or "spin". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 32 };
static const int DX[] = {0, 1, 0, -1}, DY[] = {1, 0, -1, 0};
static int width, height, x, y, heading, cost[MOST][MOST];
static char wall[MOST][MOST][4];

static const char *ask(const char *command) {
  static char reply[32];
  puts(command);
  fflush(stdout);
  if (!fgets(reply, sizeof reply, stdin)) exit(1);
  return reply;
}

static int is_open(int cx, int cy, int way) {
  int nx = cx + DX[way], ny = cy + DY[way];
  if (nx < 0 || ny < 0 || nx >= width || ny >= height) return 0;
  return !wall[cx][cy][way] && !wall[nx][ny][(way + 2) % 4];
}

static void look(const char *query, int way) {
  if (strcmp(ask(query), "true\n") == 0) {
    wall[x][y][way] = 1;
    printf("setWall %d %d %c\n", x, y, "nesw"[way]);
  }
}

static void flood(int homeward) {
  int queue[MOST * MOST], head = 0, tail = 0;
  for (int cx = 0; cx < width; cx++)
    for (int cy = 0; cy < height; cy++) {
      int central = abs(2 * cx + 1 - width) < 2 && abs(2 * cy + 1 - height) < 2;
      cost[cx][cy] = (homeward ? !cx && !cy : central) ? 0 : -1;
      if (!cost[cx][cy]) queue[tail++] = cx * MOST + cy;
    }
  for (; head < tail; head++) {
    int cx = queue[head] / MOST, cy = queue[head] % MOST;
    printf("setText %d %d %d\n", cx, cy, cost[cx][cy]);
    for (int way = 0; way < 4; way++)
      if (is_open(cx, cy, way) && cost[cx + DX[way]][cy + DY[way]] < 0) {
        cost[cx + DX[way]][cy + DY[way]] = cost[cx][cy] + 1;
        queue[tail++] = (cx + DX[way]) * MOST + cy + DY[way];
      }
  }
}

static void go(int homeward) {
  for (;;) {
    look("wallLeft", (heading + 3) % 4);
    look("wallFront", heading);
    look("wallRight", (heading + 1) % 4);
    flood(homeward);
    if (cost[x][y] <= 0) return;
    int way = heading;
    while (!is_open(x, y, way) || cost[x + DX[way]][y + DY[way]] >= cost[x][y]) way = (way + 1) % 4;
    if (way == (heading + 3) % 4) ask("turnLeft"), heading = way;
    for (; heading != way; heading = (heading + 1) % 4) ask("turnRight");
    if (strcmp(ask("moveForward "), "ack\n")) exit(2);
    x += DX[way], y += DY[way];
    printf("setColor %d %d B\n", x, y);
  }
}

int main(int argc, char **argv) {
  width = atoi(ask("mazeWidth"));
  height = atoi(ask("mazeHeight"));
  if (argc < 2 || width > MOST || height > MOST) return 3;
  for (int trip = atoi(argv[1]); trip > 0; trip--) go(0), go(1);
  if (argc > 2 && strcmp(argv[2], "abort") == 0) abort();
  for (volatile int spins = argc > 2; spins;) continue;
  return 0;
}
