// The seek bar: a lane for each run, with its incidents above a graph of the speed or of the
// cells seen, and a band behind each run of a race.

const INSET_PX = 8;
const SNAP_PX = { mouse: 8, finger: 24 };
const MAX_CLICK_TRAVEL_PX = 8;

class Scrubber {
  constructor(player) {
    Object.assign(this, { player, canvas: $("#scrubber canvas"), input: $("#seek"), tip: $("#scrubber .tip") });
    new ResizeObserver(player.redraw).observe(this.canvas);
    this.input.step = player.timed ? "any" : 1;
    this.input.oninput = () => player.jump(this.input.valueAsNumber);
    this.input.onpointermove = (event) => this.hover(event);
    this.input.onpointerleave = () => {
      this.tip.hidden = true;
    };
    this.input.onpointerdown = (event) => {
      this.pressed = event;
    };
    // Some browsers give a slider no click for a tap, and others move it only after the finger lifts.
    this.input.onpointerup = this.input.onclick = (event) => this.release(event);
  }

  /** In a long run a pixel spans many steps, so a click or a tap near a sign goes exactly there. */
  release(event) {
    const { pressed } = this;
    if (!pressed || pressed.button || Math.abs(event.clientX - pressed.clientX) > MAX_CLICK_TRAVEL_PX) return;
    const sign = this.signAt(event, pressed.pointerType === "mouse" ? SNAP_PX.mouse : SNAP_PX.finger);
    if (sign) this.player.jump(sign.position);
  }

  get span() {
    return this.canvas.clientWidth - 2 * INSET_PX;
  }
  xOf(position) {
    return INSET_PX + (this.span * position) / (this.player.last || 1);
  }
  positionAt(x) {
    return clamp((x - INSET_PX) / this.span, 0, 1) * this.player.last;
  }

  signAt({ offsetX, offsetY }, reachPx = SNAP_PX.mouse) {
    const distance = (sign) => Math.hypot(sign.x - offsetX, sign.y - offsetY);
    return this.signs.filter((sign) => distance(sign) < reachPx).sort((a, b) => distance(a) - distance(b))[0];
  }

  hover(event) {
    const { player, tip } = this;
    const sign = this.signAt(event);
    const x = event.offsetX;
    const band = this.bands.find(
      (band) => x >= band.left && x <= band.right && event.offsetY <= band.base && event.offsetY >= band.top,
    );
    tip.textContent = [player.textOf(sign?.position ?? this.positionAt(x)), sign?.text ?? band?.text]
      .filter(Boolean)
      .join("\n");
    tip.hidden = event.pointerType !== "mouse";
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 0, this.canvas.clientWidth - tip.offsetWidth)}px`;
  }

  /** What to graph for a run at each pixel, as far as the run goes. */
  heightsOf(run) {
    const { player } = this;
    const { trajectory } = run;
    const heights = [];
    const end = this.xOf(player.timed ? trajectory.seconds : run.steps.at(-1).at);
    for (let x = INSET_PX, sample = 0; x <= end; x++) {
      const position = this.positionAt(x);
      let height = player.timed ? trajectory.at(position).speed : run.steps[run.indexAt(position)].seen;
      for (; player.timed && trajectory.samples[sample]?.[0] <= position; sample++)
        height = Math.max(height, trajectory.speedAt(sample));
      heights.push(height);
    }
    return heights;
  }

  /** The graphs, bands and signs, which change only with the size of the canvas or the run. */
  layOut() {
    const { player } = this;
    const height = (this.canvas.clientHeight - 6) / player.runs.length;
    const lanes = player.runs.map((run) => this.heightsOf(run));
    const peak = Math.max(1, ...lanes.flat());
    Object.assign(this, { signs: [], bands: [] });
    this.graphs = player.runs.map((run, lane) => {
      const top = lane * height + 2;
      const base = top + height;
      const rise = height - (player.runs.length > 1 ? 8 : 18);
      const graph = new Path2D();
      const taken = new Set();
      const xOf = (instant) => this.xOf(player.positionOf(run, instant));
      graph.moveTo(INSET_PX, base);
      for (const [n, value] of lanes[lane].entries()) graph.lineTo(INSET_PX + n, base - 2 - (rise * value) / peak);
      graph.lineTo(INSET_PX + lanes[lane].length - 1, base);
      for (const { kind, text, ...instant } of run.incidents) {
        const position = player.positionOf(run, instant);
        const x = this.xOf(position);
        const key = kind + Math.round(x / 7);
        if (!taken.has(key)) this.signs.push({ kind, text, position, x, y: top + 6, base });
        taken.add(key);
      }
      for (const attempt of run.facts.attempts) {
        const left = xOf(attempt.began);
        const right = Math.max(left + 2, attempt.ended ? xOf(attempt.ended) : this.xOf(player.last));
        this.bands.push({ left, right, top, base, attempt, text: `${attempt.title}: ${attempt.result}` });
      }
      return graph;
    });
    const rank = Object.keys(STYLE.signs);
    this.signs.sort((a, b) => rank.indexOf(a.kind) - rank.indexOf(b.kind));
  }

  draw() {
    const { player, canvas, input } = this;
    const context = clearCanvas(canvas);
    const now = this.xOf(player.position);
    const layout = [canvas.width, canvas.height, player.runs[0].revision].join();
    if (layout !== this.layout) this.layOut();
    this.layout = layout;
    context.font = `600 10px ${FONT}`;
    for (const { left, right, top, base, attempt } of this.bands) {
      context.fillStyle = `${theme[colourOfAttempt(attempt)]}24`;
      context.fillRect(left, top, right - left - 1, base - top);
    }
    context.fillStyle = context.createLinearGradient(now - 1, 0, now, 0);
    context.fillStyle.addColorStop(0, theme.played);
    context.fillStyle.addColorStop(1, theme.unplayed);
    for (const graph of this.graphs) context.fill(graph);
    context.fillStyle = theme.soft;
    for (const { left, right, top, attempt } of this.bands) {
      const { number } = attempt;
      if (right - left > 14) context.fillText(right - left > 44 ? `Run ${number}` : number, left + 4, top + 22);
    }
    context.fillStyle = theme.mouse;
    context.beginPath();
    context.roundRect(now - 1.5, 0, 3, canvas.clientHeight, 2);
    context.fill();
    for (const { kind, x, y, base } of this.signs) {
      context.fillStyle = `${theme[STYLE.signs[kind].colour]}40`;
      if (this.signs.length < 40) context.fillRect(x - 0.5, y, 1, base - y);
      paintSign(context, kind, x, y, 5, theme.card);
    }
    input.max = player.last;
    input.value = player.timed ? player.position : Math.floor(player.position);
    input.ariaValueText = player.textOf(player.position);
  }
}
