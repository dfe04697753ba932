// The maze being drawn, and its history.

const MAX_UNDOS = 500;
const middles = (length) => [...new Set([(length - 1) >> 1, length >> 1])];
const centreOf = (width, height) => middles(width).flatMap((x) => middles(height).map((y) => [x, y]));

class Draft {
  past = [];
  future = [];
  /** After shrinking: the maze with all that was cut off, where the start was moved to, and any block dug out for it. */
  uncut = null;

  constructor(stored, onchange) {
    this.maze = unpackMaze(stored);
    // A block maze's inner walls follow from its blocks, so they are left out here as after a resize.
    if (this.maze.solid) this.overlay(this.maze.width, this.maze.height, this.maze);
    this.onchange = onchange;
    this.settled = { text: this.text, uncut: null };
  }

  /** The maze as a log stores it. */
  get stored() {
    const { name, width, height, walls, solid, start, heading, goals, unknownWalls } = this.maze;
    const rows = (table) =>
      Array.from({ length: height }, (_, n) =>
        Array.from({ length: width }, (_, x) => table[x * height + height - 1 - n].toString(16)).join(""),
      );
    const sorted = [...goals].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return { name, walls: rows(walls), solid: solid ? rows(solid) : null, start, heading, goals: sorted, unknownWalls };
  }

  get text() {
    return JSON.stringify(this.stored);
  }

  /** All that has changed since the last call becomes one step to undo. */
  commit() {
    const { text, uncut } = this;
    if (text !== this.settled.text) {
      this.past = [...this.past.slice(1 - MAX_UNDOS), this.settled];
      this.future = [];
    }
    this.settled = { text, uncut };
    this.onchange();
  }

  undo() {
    this.moveInHistory(this.past, this.future);
  }
  redo() {
    this.moveInHistory(this.future, this.past);
  }

  moveInHistory(from, to) {
    if (!from.length) return;
    to.push(this.settled);
    this.settled = from.pop();
    this.revert();
  }

  revert() {
    this.maze = unpackMaze(JSON.parse(this.settled.text));
    this.uncut = this.settled.uncut;
    this.onchange();
  }

  holds(x, y) {
    return x >= 0 && y >= 0 && x < this.maze.width && y < this.maze.height;
  }
  isGoal(x, y) {
    return this.maze.goals.some((goal) => sameCell(goal, [x, y]));
  }
  isBlock(x, y) {
    return this.maze.solid?.[x * this.maze.height + y] > 0;
  }

  /** (x, y) is the middle of the wall. The outer wall always stands. */
  setWall(x, y, wall) {
    const upright = x % 1 === 0;
    const east = Math.floor(x);
    const north = Math.floor(y);
    const { walls, height } = this.maze;
    const ends = [
      [east, north, upright ? WEST : SOUTH],
      [east - upright, north - !upright, upright ? EAST : NORTH],
    ];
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

  turnStart() {
    this.maze.heading = HEADINGS[(HEADINGS.indexOf(this.maze.heading) + 1) % 4];
  }

  /** Clears or fills the maze. Walls that shrinking cut off are forgotten, but not its start and goals. */
  setAll(wall) {
    const blank = (table) => table && new Uint8Array(table.length);
    const whole = this.uncut?.maze;
    if (whole)
      this.uncut = {
        ...this.uncut,
        dug: null,
        maze: { ...whole, walls: blank(whole.walls), solid: blank(whole.solid) },
      };
    this.maze.unknownWalls = 0;
    this.eachCell((x, y) => {
      if (this.maze.solid) return this.setBlock(x, y, wall);
      this.setWall(x + 1, y + 0.5, wall);
      this.setWall(x + 0.5, y + 1, wall);
    });
    this.commit();
  }

  eachCell(visit) {
    for (let x = 0; x < this.maze.width; x++) for (let y = 0; y < this.maze.height; y++) visit(x, y);
  }

  /** The south-west corner stays put. What no longer fits comes back if the maze grows again. */
  resize(width, height) {
    const centre = centreOf(this.maze.width, this.maze.height);
    const whole = this.restoreUncut();
    const isCentral = whole.goals.length === centre.length && centre.every((cell) => this.isGoal(...cell));
    // A new maze counts as blank, though it has a wall east of its start.
    const isBlank = !countWalls(whole, (x, y) => whole.solid || x !== 1 || y !== 0);
    const maze = this.overlay(width, height, whole);
    if (isBlank && isCentral) [maze.goals, whole.goals] = [centreOf(width, height), []];
    if (!this.holds(...whole.start)) maze.start = this.floorNear(whole.start);
    const dug = this.isBlock(...maze.start) && !sameCell(maze.start, whole.start) ? maze.start : null;
    if (dug) this.setBlock(...dug, false);
    this.uncut = width < whole.width || height < whole.height ? { maze: whole, start: maze.start, dug } : null;
  }

  /** Puts back all that shrinking took, round what has been drawn since. */
  restoreUncut() {
    const { maze, uncut } = this;
    if (!uncut) return maze;
    const whole = this.overlay(
      Math.max(maze.width, uncut.maze.width),
      Math.max(maze.height, uncut.maze.height),
      uncut.maze,
      maze,
    );
    if (sameCell(maze.start, uncut.start)) whole.start = uncut.maze.start;
    if (uncut.dug) this.setBlock(...uncut.dug, true);
    return whole;
  }

  /** The nearest cell that is no block and no goal, if there is one. */
  floorNear([toX, toY]) {
    const cells = [];
    const distance = ([x, y]) => Math.abs(x - toX) + Math.abs(y - toY);
    this.eachCell((x, y) => cells.push([x, y]));
    const floor = cells.filter((cell) => !this.isBlock(...cell));
    const free = floor.filter((cell) => !this.isGoal(...cell));
    return [free, floor, cells]
      .find(({ length }) => length)
      .reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  }

  /** Makes the draft a maze of this size from these mazes, each laid over the one before. */
  overlay(width, height, ...layers) {
    const top = layers.at(-1);
    const table = () => new Uint8Array(width * height);
    const maze = { ...top, width, height, walls: table(), solid: top.solid && table(), goals: [] };
    this.maze = maze;
    this.eachCell((x, y) => {
      maze.walls[x * height + y] |=
        ((y === height - 1) * NORTH) | ((x === width - 1) * EAST) | ((y === 0) * SOUTH) | ((x === 0) * WEST);
      const layer = layers.findLast((each) => x < each.width && y < each.height);
      if (!layer) return;
      if (layer.goals.some((goal) => sameCell(goal, [x, y]))) maze.goals.push([x, y]);
      if (maze.solid) maze.solid[x * height + y] = layer.solid[x * layer.height + y];
      else {
        this.setWall(x, y + 0.5, hasWall(layer, x, y + 0.5));
        this.setWall(x + 0.5, y, hasWall(layer, x + 0.5, y));
      }
    });
    return maze;
  }

  /** What shrinking has removed, in words, or "" if nothing. */
  get cutOff() {
    if (!this.uncut) return "";
    const { maze } = this.uncut;
    const isOutside = (x, y) => !this.holds(x, y);
    const walls = countWalls(maze, isOutside) + Boolean(this.uncut.dug);
    const goals = maze.goals.filter((cell) => isOutside(...cell)).length;
    return new Intl.ListFormat("en").format(
      [
        walls && plural(walls, maze.solid ? "block" : "wall"),
        goals && plural(goals, "goal cell"),
        isOutside(...maze.start) && `the start at (${maze.start.join(", ")})`,
      ].filter(Boolean),
    );
  }
}

/** The blocks in the cells that `where` picks, or the inner walls to their south and west. */
function countWalls({ width, height, walls, solid }, where = () => true) {
  let total = 0;
  for (let x = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      const at = x * height + y;
      if (where(x, y))
        total += solid ? solid[at] : (x > 0 && walls[at] & WEST ? 1 : 0) + (y > 0 && walls[at] & SOUTH ? 1 : 0);
    }
  }
  return total;
}
