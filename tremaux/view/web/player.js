// The clock. Its position is in seconds if every run has a trajectory, and otherwise in steps.
// Each step of each run is given its place on that axis, as `at`.

const STEP_SPEEDS = [1, 2, 5, 10, 20, 50, 200, 1000, 10_000];
const TIME_SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100];
const INSTANT_S = 1e-6; // keeps apart the steps that take no time
const MAX_RECOVERY_S = 0.8; // the longest that we watch a crashed robot wait to be put back

/** Places two runs' steps on the axis so that both always show the same move number. */
function alignByMove(runs) {
  const shown = runs.map(() => 0);
  for (const run of runs) run.steps[0].at = 0;
  for (let at = 1; ; at++) {
    const coming = runs.map((run, n) => run.steps[shown[n] + 1]?.moves ?? Infinity);
    const soonest = Math.min(...coming);
    if (soonest === Infinity) return;
    for (const [n, run] of runs.entries()) if (coming[n] === soonest) run.steps[++shown[n]].at = at;
  }
}

class Player {
  position = 0;
  playing = false;
  /** A live run is still growing, and playing it means keeping up with the robot. */
  growing = false;
  redraw = oncePerFrame((now) => this.frame(now));

  constructor(runs) {
    this.runs = runs;
    this.timed = runs.every((run) => run.traced);
    if (runs.length > 1 && !this.timed) alignByMove(runs);
    this.placeSteps();
    this.panels = runs.map((run) => new Panel(run, this));
    this.scrubber = new Scrubber(this);
    theme.onchange = this.redraw;
  }

  /** Puts the steps that are new on the axis. */
  placeSteps() {
    for (const { steps } of this.runs) {
      for (let n = bisect(steps, (step) => ("at" in step)); n < steps.length; n++) {
        steps[n].at = this.timed && n ? Math.max(steps[n].seconds ?? 0, steps[n - 1].at + INSTANT_S) : n;
      }
    }
    this.last = Math.max(...this.runs.flatMap((run) => [run.steps.at(-1).at, this.timed ? run.trajectory.seconds : 0]));
  }

  get speed() {
    return Number($("#speed").value);
  }

  /** Of an incident, or of the beginning or end of a race's run. */
  positionOf(run, { step, seconds }) {
    return Math.max(run.steps[step].at, this.timed ? (seconds ?? 0) : 0);
  }
  movesAt(position) {
    return Math.max(...this.runs.map((run) => run.steps[run.indexAt(position)].moves));
  }
  textOf(position) {
    return this.timed ? `${position.toFixed(2)} s` : `Move ${formatNumber(this.movesAt(position))}`;
  }

  jump(position) {
    this.playing = this.following = false;
    this.position = clamp(position, 0, this.last);
    this.draw();
  }

  show(run, instant) {
    this.jump(this.positionOf(run, instant));
  }

  showTime(run, seconds) {
    this.show(run, { step: Math.max(0, bisect(run.steps, (step) => step.seconds <= seconds) - 1), seconds });
  }

  showMove(move) {
    const lastOf = ({ steps }) => {
      const after = bisect(steps, (step) => step.moves <= move);
      return after < steps.length ? steps[after - 1].at : -1;
    };
    const position = Math.max(...this.runs.map(lastOf));
    this.jump(position < 0 ? this.last : position);
  }

  stepBy(steps) {
    let { position } = this;
    for (let n = 0; n < Math.abs(steps); n++) {
      position =
        steps > 0
          ? Math.min(...this.runs.map((run) => run.steps[run.indexAt(position) + 1]?.at ?? this.last))
          : Math.max(
              ...this.runs.map((run) => run.steps[bisect(run.steps, (step) => step.at < position) - 1]?.at ?? 0),
            );
    }
    this.jump(position);
  }

  toIncident(direction) {
    const all = this.runs.flatMap((run) =>
      [...run.incidents, ...run.facts.attempts.map(({ began }) => began)].map((instant) =>
        this.positionOf(run, instant),
      ),
    );
    const beyond = all.filter((at) => (at - this.position) * direction > 0).sort((a, b) => (a - b) * direction);
    this.jump(beyond[0] ?? (direction > 0 ? this.last : 0));
  }

  toEnd() {
    this.jump(this.last);
    if (this.growing) this.play();
  }

  toggle() {
    if (this.playing) this.jump(this.timed ? this.position : Math.round(this.position));
    else this.play();
  }

  play() {
    this.following = this.growing && this.position >= this.last;
    if (this.position >= this.last && !this.growing) this.position = 0;
    this.playing = true;
    this.redraw();
  }

  /** How fast the position changes. */
  get rate() {
    const behind = this.last - this.position;
    const [{ step, next, steps }, other] = this.runs;
    if (this.following) return this.timed ? Math.max(0.3, behind * 4) : Math.max(3, behind * 8);
    if (other || this.timed) return this.speed;
    // A step that took the robot longer than most takes longer to watch.
    const total = steps.at(-1).seconds;
    const seconds = next.seconds - step.seconds;
    return (
      this.speed * (total > 0 && seconds > 0 && this.speed <= 20 ? clamp(total / steps.length / seconds, 0.2, 5) : 1)
    );
  }

  frame(now) {
    const seconds = clamp((now - (this.lastFrameAt ?? now)) / 1000, 0, 0.25);
    if (this.playing) {
      const gap = this.timed && this.runs.length === 1 && this.runs[0].trajectory.gapAt(this.position);
      const rate = Math.max(this.rate, gap ? (gap[1] - gap[0]) / MAX_RECOVERY_S : 0);
      this.position = Math.min(gap ? gap[1] : this.last, this.position + rate * seconds);
      if (this.position === this.last) this.playing = this.following = this.growing;
    }
    const moving = this.playing && this.position < this.last;
    this.lastFrameAt = moving ? now : null;
    if (moving) this.redraw();
    this.draw();
  }

  draw() {
    for (const run of this.runs) run.seek(this.position, this.timed);
    for (const panel of this.panels) panel.draw();
    this.scrubber.draw();
    $("#rejoin").hidden = !this.growing || this.following;
    setIcon($("#play"), this.playing ? "pause" : "play");
    $("#play").ariaLabel = this.playing ? "Pause" : "Play";
  }
}
