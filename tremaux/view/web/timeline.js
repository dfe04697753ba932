// A run's Timeline, as payload.py sends it. Seeking plays its journal of changes forward or back, so it
// costs no more than the changes between two moments, and never reads an event again.

const [MAP, VISITS, TRAIL] = [0, 1, 2];
const isCell = (x, y) => x % 1 !== 0 && y % 1 !== 0;
const keyOf = (x, y) => x * 2 ** 24 + y * 2;

class Timeline {
  facts = {};
  steps = [];
  layers = [];
  incidents = [];
  trajectory = new Trajectory();
  /** Each slot's value now, and the middle of its cell or wall. */
  values = [];
  xs = [];
  ys = [];
  journal = { slots: [], before: [], after: [], applied: 0, latest: [] };
  cellSlots = new Map();
  bounds = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  /** How many items of each of payload.py's lists have come. */
  cursor = {};
  revision = 0;
  index = 0;

  get step() {
    return this.steps[this.index];
  }
  get next() {
    return this.steps[this.index + 1] ?? this.step;
  }
  get atEnd() {
    return this.index === this.steps.length - 1;
  }
  get isOver() {
    return this.atEnd && Boolean(this.facts.end);
  }
  get traced() {
    return this.trajectory.samples.length > 0;
  }

  add(payload) {
    Object.assign(this.facts, payload.facts);
    if (payload.facts.maze) this.maze = unpackMaze(payload.facts.maze);
    if (payload.facts.size) this.include(0, 0, ...payload.facts.size);
    for (const name of payload.layerNames.slice(this.layers.length)) this.layers.push({ name, slots: [] });
    for (const [layer, i, j] of payload.slots) this.addSlot(layer, i / 2, j / 2);
    const { slots, before, after, latest } = this.journal;
    for (const [slot, value] of payload.changes) {
      slots.push(slot);
      before.push(latest[slot]);
      after.push(value);
      latest[slot] = value;
    }
    this.steps.length = payload.firstStep;
    for (const [x, y, degrees, kind, reading, moves, seen, seconds, firstChange] of payload.steps) {
      this.steps.push({ x, y, degrees, kind, reading, moves, seen, seconds, firstChange });
    }
    for (const [step, seconds, kind, text, at] of payload.incidents)
      this.incidents.push({ step, seconds, kind, text, at });
    const instant = (pair) => pair && { step: pair[0], seconds: pair[1] };
    for (const each of this.facts.attempts)
      Object.assign(each, { began: instant(each.began), ended: instant(each.ended) });
    this.trajectory.add(payload);
    this.cursor = payload.cursor;
    this.revision++;
    for (const [x, y] of this.facts.goals) this.include(x, y, x + 1, y + 1);
    return this;
  }

  addSlot(layer, x, y) {
    const slot = this.values.length;
    this.layers[layer].slots.push(slot);
    this.values.push(null);
    this.journal.latest.push(null);
    this.xs.push(x);
    this.ys.push(y);
    this.layers[layer].onCells ||= isCell(x, y);
    if (layer !== VISITS) return;
    this.cellSlots.set(keyOf(x, y), slot);
    // With no size known, there is a rim of unexplored ground round what has been seen.
    const reach = this.facts.size ? 0.5 : 1.5;
    this.include(x - reach, y - reach, x + reach, y + reach);
  }

  include(x0, y0, x1, y1) {
    const old = this.bounds;
    this.bounds = {
      x0: Math.min(old.x0, x0),
      y0: Math.min(old.y0, y0),
      x1: Math.max(old.x1, x1),
      y1: Math.max(old.y1, y1),
    };
  }

  /** The step that shows at a position of the player. */
  indexAt(position) {
    return Math.max(0, bisect(this.steps, (step) => step.at <= position) - 1);
  }

  /** `share` is then how far the robot has come towards the next step. */
  seek(position, timed) {
    this.index = this.indexAt(position);
    const { index, step, next } = this;
    const { journal, values } = this;
    const { slots, before, after } = journal;
    const target = this.steps[index + 1]?.firstChange ?? slots.length;
    let at = journal.applied;
    for (; at < target; at++) values[slots[at]] = after[at];
    for (; at > target; at--) values[slots[at - 1]] = before[at - 1];
    journal.applied = at;
    this.share = this.atEnd ? 0 : clamp(1 - (next.at - position) / (timed ? next.at - step.at : 1), 0, 1);
    if (timed) this.seconds = Math.min(position, this.trajectory.seconds);
    else this.seconds = (step.seconds ?? 0) + (this.traced ? (next.seconds - step.seconds) * this.share : 0);
    this.pose = this.traced ? this.trajectory.at(this.poseSeconds) : this.poseBetweenSteps();
  }

  /** Calls `visit(value, x, y)` for all that a layer holds now, or for what a camera sees of it. */
  each(layer, camera, visit) {
    const { values, xs, ys } = this;
    for (const slot of layer.slots) {
      if (values[slot] !== null && (!camera || camera.sees(xs[slot], ys[slot]))) {
        visit(values[slot], xs[slot], ys[slot]);
      }
    }
  }

  visits(x, y) {
    return this.values[this.cellSlots.get(keyOf(x, y))] ?? 0;
  }

  get goals() {
    return this.facts.goals.filter(([x, y]) => !this.facts.findsGoals || this.visits(x + 0.5, y + 0.5));
  }

  hasPassed({ step, seconds }) {
    return step <= this.index && (!this.traced || seconds <= this.seconds);
  }

  /** How many incidents have happened by now. */
  get incidentsSoFar() {
    return bisect(this.incidents, (incident) => this.hasPassed(incident));
  }

  /** The latest run of a race to have begun. `underWay` is the same, or undefined once it is over. */
  get attempt() {
    return this.facts.attempts.findLast(({ began }) => this.hasPassed(began));
  }
  get underWay() {
    const { attempt } = this;
    const ended = attempt?.ended;
    return ended && (this.index > ended.step || (this.traced && this.poseSeconds > ended.seconds))
      ? undefined
      : attempt;
  }

  /** A crashed robot is shown where it came to rest, until it is put down. */
  get poseSeconds() {
    return !this.atEnd && this.next.kind === "placed" ? Math.min(this.seconds, this.step.seconds) : this.seconds;
  }

  poseBetweenSteps() {
    const { step, next, share } = this;
    if (next.kind === "placed") return step;
    if (next.x === step.x && next.y === step.y) return interpolate(step, next, share);
    if (Math.abs(interpolate(step, next, 1).degrees - step.degrees) < 60) return interpolate(step, next, share);
    // At a sharp corner it turns first.
    return interpolate(step, next, Math.max(0, share - 0.2) / 0.8, Math.min(1, share / 0.35));
  }

  /** The next step, wrapping round, at which the robot enters a cell; or -1. */
  nextVisit(x, y) {
    const inside = (step) => step && Math.floor(step.x) === x && Math.floor(step.y) === y;
    for (let n = 1; n <= this.steps.length; n++) {
      const index = (this.index + n) % this.steps.length;
      if (inside(this.steps[index]) && !inside(this.steps[index - 1])) return index;
    }
    return -1;
  }
}
