// The clock. A position counts ticks: one run's steps, or two runs' steps kept level by move.

const SPEEDS = [1, 2, 5, 10, 20, 50, 200, 1000, 10_000];

/** For each run, the step that it shows at each tick. Neither gets a move ahead of the other. */
function align(runs) {
  const tracks = runs.map(() => [0]);
  for (;;) {
    const coming = runs.map((run, n) => run.steps[tracks[n].at(-1) + 1]?.moves ?? Infinity);
    const soonest = Math.min(...coming);
    if (soonest === Infinity) return new Map(runs.map((run, n) => [run, tracks[n]]));
    tracks.forEach((track, n) => track.push(track.at(-1) + (coming[n] === soonest)));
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
    this.tracks = runs.length > 1 ? align(runs) : null;
    this.panels = runs.map((run) => new Panel(run, this));
    this.scrubber = new Scrubber(this);
    theme.onchange = this.redraw;
  }

  get last() { return (this.tracks?.get(this.runs[0]) ?? this.runs[0].steps).length - 1; }
  get speed() { return Number($("#speed").value); }

  stepOf(run, tick) { return this.tracks ? this.tracks.get(run)[Math.min(tick, this.last)] : Math.min(tick, this.last); }
  tickOf(run, index) { return this.tracks ? leading(this.tracks.get(run), (step) => step < index) : index; }
  movesAt(tick) { return Math.max(...this.runs.map((run) => run.steps[this.stepOf(run, tick)].moves)); }

  jump(tick) {
    this.playing = this.following = false;
    this.position = clamp(tick, 0, this.last);
    this.draw();
  }

  stepBy(ticks) { this.jump((ticks > 0 ? Math.floor(this.position) : Math.ceil(this.position)) + ticks); }
  showStep(run, index) { this.jump(this.tickOf(run, index)); }

  showMove(move) {
    this.jump(Math.max(...this.runs.map((run) => this.tickOf(run, leading(run.steps, (step) => step.moves <= move) - 1))));
  }

  toIncident(direction) {
    const ticks = this.runs.flatMap((run) => run.incidents.map(({ step }) => this.tickOf(run, step)));
    const beyond = ticks.filter((tick) => (tick - this.position) * direction > 0).sort((a, b) => (a - b) * direction);
    this.jump(beyond[0] ?? (direction > 0 ? this.last : 0));
  }

  toEnd() {
    this.jump(this.last);
    if (this.growing) this.play();
  }

  toggle() {
    if (this.playing) this.jump(Math.round(this.position));
    else this.play();
  }

  play() {
    this.following = this.growing && this.position >= this.last;
    if (this.position >= this.last && !this.growing) this.position = 0;
    this.playing = true;
    this.redraw();
  }

  /** A step that took the robot longer than most takes longer to watch. */
  get ticksPerSecond() {
    const [{ steps, index }] = this.runs, total = steps.at(-1).seconds;
    const seconds = steps[index + 1]?.seconds - steps[index].seconds;
    if (this.tracks || !(total > 0 && seconds > 0) || this.speed > 20) return this.speed;
    return this.speed * clamp(total / steps.length / seconds, 0.2, 5);
  }

  frame(now) {
    const seconds = clamp((now - (this.then ?? now)) / 1000, 0, 0.25);
    if (this.playing) {
      const behind = this.last - this.position;
      const rate = this.following ? Math.max(3, behind * 8) : this.ticksPerSecond;
      this.position = Math.min(this.last, this.position + rate * seconds);
      if (this.position === this.last) this.playing = this.following = this.growing;
    }
    const moving = this.playing && this.position < this.last;
    this.then = moving ? now : null;
    if (moving) this.redraw();
    this.draw();
  }

  draw() {
    const tick = Math.floor(this.position);
    for (const run of this.runs) {
      const index = this.stepOf(run, tick);
      run.seek(index, this.stepOf(run, tick + 1) > index ? this.position - tick : 0);
    }
    for (const panel of this.panels) panel.draw();
    this.scrubber.draw();
    $("#rejoin").hidden = !this.growing || this.following;
    setIcon($("#play"), this.playing ? "pause" : "play");
    $("#play").ariaLabel = this.playing ? "Pause" : "Play";
  }
}

