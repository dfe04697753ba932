// One run, as payload.py sends it. Seeking plays its journal of changes forward or back, so it
// costs no more than the changes between two moments, and never reads an event again.

const [MAP, VISITS, TRAIL] = [0, 1, 2];
const isCell = (x, y) => x % 1 !== 0 && y % 1 !== 0;
const keyOf = (x, y) => x * 2 ** 24 + y * 2;

/** How many of a sorted list pass `test`, given that those come first. */
function leading(list, test) {
  let low = 0, high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function between(a, b, share, turned = share) {
  const turn = ((((b.degrees - a.degrees) % 360) + 540) % 360) - 180;
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, degrees: a.degrees + turn * turned };
}

class Run {
  facts = {};
  steps = [];
  layers = [];
  incidents = [];
  samples = [];
  /** Each slot's value now, and the middle of its cell or wall. */
  values = [];
  xs = [];
  ys = [];
  journal = { slots: [], before: [], after: [], applied: 0, latest: [] };
  cellSlots = new Map();
  bounds = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  index = 0;

  get step() { return this.steps[this.index]; }
  get atEnd() { return this.index === this.steps.length - 1; }
  get cursor() {
    return [this.steps, this.values, this.journal.slots, this.incidents, this.samples].map((list) => list.length);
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
      after.push(latest[slot] = value);
    }
    this.steps.length = payload.firstStep;
    for (const [x, y, degrees, kind, reading, moves, seen, seconds, firstChange, samples] of payload.steps) {
      this.steps.push({ x, y, degrees, kind, reading, moves, seen, seconds, firstChange, samples });
    }
    for (const [step, kind, text, at] of payload.incidents) this.incidents.push({ step, kind, text, at });
    for (const [x, y, degrees, ...beams] of payload.samples) this.samples.push({ x, y, degrees, beams });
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
      x0: Math.min(old.x0, x0), y0: Math.min(old.y0, y0), x1: Math.max(old.x1, x1), y1: Math.max(old.y1, y1),
    };
  }

  /** Shows step `index`, and the robot `share` of the way to the next. */
  seek(index, share = 0) {
    const { journal, values } = this, { slots, before, after } = journal;
    const target = this.steps[index + 1]?.firstChange ?? slots.length;
    let at = journal.applied;
    for (; at < target; at++) values[slots[at]] = after[at];
    for (; at > target; at--) values[slots[at - 1]] = before[at - 1];
    journal.applied = at;
    this.index = index;
    this.share = this.atEnd ? 0 : share;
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

  visits(x, y) { return this.values[this.cellSlots.get(keyOf(x, y))] ?? 0; }

  get goals() { return this.facts.goals.filter(([x, y]) => !this.facts.findsGoals || this.visits(x + 0.5, y + 0.5)); }

  /** The incidents up to now are the first so many. */
  get incidentsSoFar() { return leading(this.incidents, (incident) => incident.step <= this.index); }

  /** Where the robot is: truly, if its trajectory is known, with the samples `driven` so far. */
  get pose() {
    const { step, share, samples } = this, next = this.steps[this.index + 1] ?? step;
    if (samples.length) {
      const at = Math.max(0, step.samples - 1 + (next.samples - step.samples) * share);
      const from = samples[Math.floor(at)], to = samples[Math.ceil(at)];
      return { ...between(from, to, next.kind === "placed" ? 0 : at % 1), beams: from.beams, driven: Math.floor(at) + 1 };
    }
    if (next.kind === "placed") return step;
    if (next.x === step.x && next.y === step.y) return between(step, next, share);
    if (Math.abs(between(step, next, 1).degrees - step.degrees) < 60) return between(step, next, share);
    // At a sharp corner it turns first.
    return between(step, next, Math.max(0, share - 0.2) / 0.8, Math.min(1, share / 0.35));
  }

  /** The next step, going round, at which the robot enters a cell; or -1. */
  nextVisit(x, y) {
    const inside = (step) => step && Math.floor(step.x) === x && Math.floor(step.y) === y;
    for (let n = 1; n <= this.steps.length; n++) {
      const index = (this.index + n) % this.steps.length;
      if (inside(this.steps[index]) && !inside(this.steps[index - 1])) return index;
    }
    return -1;
  }
}

