// The timeline: a lane for each run, with its incidents above a graph of the cells seen.

const INSET_PX = 8;

class Scrubber {
  constructor(player) {
    Object.assign(this, { player, canvas: $("#scrubber canvas"), input: $("#seek"), tip: $("#scrubber .tip") });
    new ResizeObserver(player.redraw).observe(this.canvas);
    this.input.oninput = () => player.jump(this.input.valueAsNumber);
    this.input.onpointermove = (event) => this.hover(event);
    this.input.onpointerleave = () => { this.tip.hidden = true; };
    // In a long run a pixel spans many steps, so a click on a sign goes exactly there.
    this.input.onclick = (event) => {
      const found = this.incidentAt(event);
      if (found) player.showStep(found.run, found.incident.step);
    };
  }

  get span() { return this.canvas.clientWidth - 2 * INSET_PX; }
  xOf(tick) { return INSET_PX + (this.span * tick) / (this.player.last || 1); }
  tickAt(x) { return Math.round(clamp((x - INSET_PX) / this.span, 0, 1) * this.player.last); }

  incidentAt({ offsetX, offsetY }) {
    const distance = (sign) => Math.hypot(sign.x - offsetX, sign.y - offsetY);
    return this.signs.filter((sign) => distance(sign) < 8).sort((a, b) => distance(a) - distance(b))[0];
  }

  hover(event) {
    const { player, tip } = this, found = this.incidentAt(event);
    const moves = found ? found.run.steps[found.incident.step].moves : player.movesAt(this.tickAt(event.offsetX));
    tip.textContent = `Move ${count(moves)}${found ? `\n${found.incident.text}` : ""}`;
    tip.hidden = event.pointerType !== "mouse";
    tip.style.left = `${clamp(event.offsetX - tip.offsetWidth / 2, 0, this.canvas.clientWidth - tip.offsetWidth)}px`;
  }

  /** The graphs and signs, which change only with the size of the canvas or the run. */
  layOut() {
    const { player } = this, height = (this.canvas.clientHeight - 6) / player.runs.length;
    const most = Math.max(1, ...player.runs.map((run) => run.steps.at(-1).seen));
    this.signs = [];
    this.graphs = player.runs.map((run, lane) => {
      const top = lane * height + 2, base = top + height, rise = height - (player.runs.length > 1 ? 8 : 18);
      const end = this.xOf(player.tickOf(run, run.steps.length - 1)), graph = new Path2D();
      graph.moveTo(INSET_PX, base);
      for (let x = INSET_PX; x <= end; x++) {
        graph.lineTo(x, base - 2 - (rise * run.steps[player.stepOf(run, this.tickAt(x))].seen) / most);
      }
      graph.lineTo(end, base);
      const taken = new Set();
      for (const incident of run.incidents) {
        const x = this.xOf(player.tickOf(run, incident.step)), key = incident.kind + Math.round(x / 7);
        if (!taken.has(key)) this.signs.push({ run, incident, x, y: top + 6, base });
        taken.add(key);
      }
      return graph;
    });
    const rank = ["link", "placed", "restart", "misread", "crash", "goal", "fault"];
    this.signs.sort((a, b) => rank.indexOf(a.incident.kind) - rank.indexOf(b.incident.kind));
  }

  draw() {
    const { player, canvas, input } = this, context = fitCanvas(canvas), now = this.xOf(player.position);
    const layout = [canvas.width, canvas.height, player.runs[0].cursor].join();
    if (layout !== this.layout) this.layOut();
    this.layout = layout;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const [colour, width] of [[theme.edge, canvas.width], [mix(theme.card, theme.mouse, 0.4), now]]) {
      context.save();
      context.beginPath();
      context.rect(0, 0, width, canvas.height);
      context.clip();
      context.fillStyle = colour;
      for (const graph of this.graphs) context.fill(graph);
      context.restore();
    }
    context.fillStyle = theme.mouse;
    context.beginPath();
    context.roundRect(now - 1.5, 0, 3, canvas.clientHeight, 2);
    context.fill();
    for (const { incident, x, y, base } of this.signs) {
      context.fillStyle = theme[SIGNS[incident.kind].colour] + "40";
      if (this.signs.length < 40) context.fillRect(x - 0.5, y, 1, base - y);
      paintSign(context, incident.kind, x, y, 5, theme.card);
    }
    input.max = player.last;
    input.value = Math.floor(player.position);
    input.ariaValueText = `Move ${player.movesAt(Math.floor(player.position))}`;
  }
}

