// The robot's signals, one plot for each unit, over a window of time that follows the player.

const PLOT_WINDOWS_S = [0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600, 3600];
const PLOT_GUTTER_PX = 34;
const PLOT_GUTTER_LENGTH = 5; // the characters that fit in it
const PLOT_AHEAD = 0.25; // the share of the window that lies after the present

/** The least of 1, 2 and 5 times a power of ten that is no less than `value`. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= value * 0.999);
}

const signalText = (value) =>
  value == null
    ? "–"
    : Math.abs(value) >= 100 || !(value % 1)
      ? formatNumber(Math.round(value))
      : value.toFixed(Math.abs(value) < 10 ? 2 : 1);

class Plots {
  windowS = 8;

  constructor(card, run, player) {
    Object.assign(this, { card, run, player, axis: $(".axis", card), rowsScanned: 0 });
    this.rows = run.trajectory.signals;
    let { channels } = run.facts;
    if (!this.rows.length) {
      // a log of release 0.1 has only the poses
      channels = [{ name: "speed", unit: "mm/s", colour: "mouse" }];
      this.rows = run.trajectory.samples.map(([seconds], n) => [
        seconds,
        Math.round(run.trajectory.speedAt(n) * run.facts.cellMm),
      ]);
    }
    const byUnit = new Map();
    for (const [n, channel] of channels.entries()) {
      byUnit.set(channel.unit, [...(byUnit.get(channel.unit) ?? []), { ...channel, column: n + 1 }]);
    }
    this.plots = [...byUnit].map(([unit, series]) => this.addPlot(unit, series));
    for (const [name, by] of [
      ["in", -1],
      ["out", 1],
    ])
      $(`.${name}`, card).onclick = () => this.zoom(by);
    new ResizeObserver(player.redraw).observe(card);
    card.hidden = false;
  }

  addPlot(unit, series) {
    const canvas = element("canvas", { role: "img", ariaLabel: `Plot of ${unit || "readings"}` });
    const legend = series.map((line) => {
      line.value = element("b");
      const key = element("span", { className: "key" }, element("span", { className: "clip" }, line.name), line.value);
      key.style.setProperty("--hue", `var(--${line.colour})`);
      return key;
    });
    const root = element(
      "div",
      { className: "plot" },
      element("p", {}, element("span", { className: "unit" }, unit), ...legend),
      canvas,
    );
    canvas.onclick = ({ offsetX }) =>
      this.player.showTime(this.run, this.first + (offsetX - PLOT_GUTTER_PX) / this.pxPerS);
    this.axis.before(root);
    return { root, canvas, series, low: 0, high: 0, hasData: false };
  }

  zoom(by) {
    const index = PLOT_WINDOWS_S.findIndex((seconds) => seconds >= this.shownS);
    this.windowS = PLOT_WINDOWS_S[clamp(index + by, 0, PLOT_WINDOWS_S.length - 1)];
    this.player.redraw();
  }

  /** A plot's range is that of the whole run, so that it holds still. */
  scan() {
    for (; this.rowsScanned < this.rows.length; this.rowsScanned++) {
      for (const plot of this.plots) {
        for (const { column } of plot.series) {
          const value = this.rows[this.rowsScanned][column];
          if (value != null)
            Object.assign(plot, { hasData: true, low: Math.min(plot.low, value), high: Math.max(plot.high, value) });
        }
      }
    }
  }

  draw() {
    const { run, rows } = this;
    const total = run.trajectory.seconds;
    const row = rows[countUntil(rows, run.seconds) - 1];
    this.scan();
    this.shownS = this.player.growing ? this.windowS : Math.min(this.windowS, Math.max(total, PLOT_WINDOWS_S[0]));
    this.first = Math.max(0, Math.min(run.seconds + PLOT_AHEAD * this.shownS, total) - this.shownS);
    this.pxPerS = (this.axis.clientWidth - PLOT_GUTTER_PX - 2) / this.shownS;
    for (const plot of this.plots) {
      plot.root.hidden = !plot.hasData;
      for (const line of plot.series) line.value.textContent = signalText(row?.[line.column]);
    }
    if (this.pxPerS <= 0) return;
    for (const plot of this.plots.filter(({ hasData }) => hasData)) this.drawPlot(plot);
    const context = this.begin(this.axis);
    for (const seconds of this.ticks) {
      const x = this.xOf(seconds);
      context.textAlign = x > this.axis.clientWidth - 16 ? "right" : "center";
      context.fillText(`${+seconds.toFixed(2)} s`, x, 11);
    }
  }

  xOf(seconds) {
    return PLOT_GUTTER_PX + (seconds - this.first) * this.pxPerS;
  }

  get ticks() {
    const every = roundUp(55 / this.pxPerS);
    const ticks = [];
    for (let n = Math.ceil(this.first / every); n * every <= this.first + this.shownS; n++) ticks.push(n * every);
    return ticks;
  }

  begin(canvas) {
    return Object.assign(clearCanvas(canvas), {
      font: `10px ${FONT}`,
      fillStyle: theme.soft,
      lineJoin: "round",
      lineWidth: 1.5,
    });
  }

  drawPlot({ canvas, series, low, high }) {
    const context = this.begin(canvas);
    const width = canvas.clientWidth;
    const height = canvas.clientHeight;
    const grain = roundUp((high - low || 1) / 10);
    const top = Math.ceil((high || +!low) / grain) * grain;
    const bottom = Math.floor(low / grain) * grain;
    const yOf = (value) => 5 + ((top - value) / (top - bottom)) * (height - 10);
    const now = this.xOf(this.run.seconds);
    context.textAlign = "right";
    for (const value of new Set([top, bottom, 0])) {
      const crowded = !value && top && bottom && Math.min(yOf(0) - yOf(top), yOf(bottom) - yOf(0)) < 11;
      if (!crowded)
        context.fillText(numberText(+value.toPrecision(4), PLOT_GUTTER_LENGTH), PLOT_GUTTER_PX - 5, yOf(value) + 3.5);
    }
    context.fillStyle = theme.edge;
    context.fillRect(PLOT_GUTTER_PX, Math.round(yOf(0)), width, 1);
    for (const seconds of this.ticks) context.fillRect(Math.round(this.xOf(seconds)), 0, 1, height);
    context.beginPath();
    context.rect(PLOT_GUTTER_PX, 0, width, height);
    context.clip();
    for (const { column, colour } of series) {
      context.strokeStyle = theme[colour];
      context.stroke(this.pathOf(column, yOf));
    }
    context.fillStyle = `${theme.card}a0`; // what is yet to come is dimmed
    context.fillRect(now, 0, width, height);
    context.fillStyle = theme.ink;
    context.fillRect(now - 0.5, 0, 1, height);
  }

  /** Where a pixel holds many rows, only their extremes are drawn, so that no spike is lost. */
  pathOf(column, yOf) {
    const { rows } = this;
    const path = new Path2D();
    const end = Math.min(rows.length, countUntil(rows, this.first + this.shownS) + 1);
    let joined = false;
    for (let n = Math.max(0, countUntil(rows, this.first) - 1); n < end; ) {
      const x = this.xOf(rows[n][0]);
      joined &&= rows[n][0] - rows[n - 1][0] <= MIN_GAP_S;
      let low = Infinity;
      let high = -Infinity;
      for (; n < end && this.xOf(rows[n][0]) < x + 0.5; n++) {
        if (rows[n][column] != null) [low, high] = [Math.min(low, rows[n][column]), Math.max(high, rows[n][column])];
      }
      if (low <= high) {
        if (!joined) path.moveTo(x - 1, yOf(low));
        path.lineTo(x, yOf(low));
        if (high > low) path.lineTo(x, yOf(high));
      }
      joined = low <= high;
    }
    return path;
  }
}
