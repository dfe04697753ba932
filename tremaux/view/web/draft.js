// The maze being drawn, and its history.

const MOST_UNDOS = 500;
const middles = (length) => [...new Set([(length - 1) >> 1, length >> 1])];
const centreOf = (width, height) => middles(width).flatMap((x) => middles(height).map((y) => [x, y]));
const sameCell = (a, b) => a[0] === b[0] && a[1] === b[1];

class Draft {
  past = [];
  future = [];

  constructor(stored, onchange) {
    this.maze = unpackMaze(stored);
    this.onchange = onchange;
    this.settled = this.text;
  }

  /** The maze as a log stores it. */
  get stored() {
    const { name, width, height, walls, solid, start, heading, goals } = this.maze;
    const rows = (table) => Array.from({ length: height }, (_, n) =>
      Array.from({ length: width }, (_, x) => table[x * height + height - 1 - n].toString(16)).join(""));
    const sorted = [...goals].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return { name, walls: rows(walls), solid: solid ? rows(solid) : null, start, heading, goals: sorted };
  }

  get text() { return JSON.stringify(this.stored); }

  /** All that has changed since the last call becomes one step to undo. */
  commit() {
    const { text } = this;
    if (text !== this.settled) {
      this.past = [...this.past.slice(1 - MOST_UNDOS), this.settled];
      this.future = [];
      this.settled = text;
    }
    this.onchange();
  }

  undo() { this.travel(this.past, this.future); }
  redo() { this.travel(this.future, this.past); }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.settled);
    this.settled = from.pop();
    this.revert();
  }

  revert() {
    this.maze = unpackMaze(JSON.parse(this.settled));
    this.onchange();
  }

  holds(x, y) { return x >= 0 && y >= 0 && x < this.maze.width && y < this.maze.height; }
  isGoal(x, y) { return this.maze.goals.some((goal) => sameCell(goal, [x, y])); }
  isBlock(x, y) { return this.maze.solid?.[x * this.maze.height + y] > 0; }

  /** (x, y) is the middle of the wall. The outer wall always stands. */
  setWall(x, y, wall) {
    const upright = x % 1 === 0, east = Math.floor(x), north = Math.floor(y), { walls, height } = this.maze;
    const ends = [[east, north, upright ? WEST : SOUTH], [east - upright, north - !upright, upright ? EAST : NORTH]];
    if (!ends.every(([cellX, cellY]) => this.holds(cellX, cellY))) return;
    for (const [cellX, cellY, bit] of ends) {
      walls[cellX * height + cellY] = (walls[cellX * height + cellY] & ~bit) | (wall ? bit : 0);
    }
  }

  setBlock(x, y, filled) {
    if (!this.holds(x, y) || (filled && (this.isGoal(x, y) || sameCell(this.maze.start, [x, y])))) return;
    this.maze.solid[x * this.maze.height + y] = filled;
  }

  setGoal(x, y, goal) {
    if (!this.holds(x, y) || goal === this.isGoal(x, y)) return;
    this.maze.goals = goal ? [...this.maze.goals, [x, y]] : this.maze.goals.filter((cell) => !sameCell(cell, [x, y]));
    if (this.maze.solid) this.setBlock(x, y, false);
  }

  setStart(x, y) {
    if (!this.holds(x, y)) return;
    this.maze.start = [x, y];
    if (this.maze.solid) this.setBlock(x, y, false);
  }

  turnStart() { this.maze.heading = HEADINGS[(HEADINGS.indexOf(this.maze.heading) + 1) % 4]; }

  setAll(wall) {
    this.eachCell((x, y) => {
      if (this.maze.solid) return this.setBlock(x, y, wall);
      this.setWall(x + 1, y + 0.5, wall);
      this.setWall(x + 0.5, y + 1, wall);
    });
  }

  eachCell(visit) {
    for (let x = 0; x < this.maze.width; x++) for (let y = 0; y < this.maze.height; y++) visit(x, y);
  }

  /** The south-west corner stays put, and a goal at the centre stays at the centre. */
  resize(width, height) {
    const old = this.maze, centre = centreOf(old.width, old.height);
    const wasCentral = old.goals.length === centre.length && centre.every((cell) => this.isGoal(...cell));
    const table = () => new Uint8Array(width * height), within = ([x, y]) => [Math.min(x, width - 1), Math.min(y, height - 1)];
    const maze = this.maze = { ...old, width, height, walls: table(), solid: old.solid && table(), goals: [] };
    this.eachCell((x, y) => {
      maze.walls[x * height + y] |= (y === height - 1) * NORTH | (x === width - 1) * EAST | (y === 0) * SOUTH | (x === 0) * WEST;
      if (x >= old.width || y >= old.height) return;
      if (maze.solid) return (maze.solid[x * height + y] = old.solid[x * old.height + y]);
      this.setWall(x, y + 0.5, hasWall(old, x, y + 0.5));
      this.setWall(x + 0.5, y, hasWall(old, x + 0.5, y));
    });
    this.setStart(...within(old.start));
    for (const goal of wasCentral ? centreOf(width, height) : old.goals.map(within)) this.setGoal(...goal, true);
  }
}

