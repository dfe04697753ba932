// Draws in cells. Boxes and bars come by the hundred thousand in a large maze, so there they are
// written straight into pixels, which is many times quicker than the canvas's own calls.

const STROKES = STYLE.strokes;

class Painter {
  constructor(camera, bounds) {
    this.camera = camera;
    this.context = camera.frame(bounds);
    this.fine = camera.cellPx >= STYLE.fine_cell_px;
    this.bars = new Map();
    const { width, height } = camera.canvas;
    if (this.fine) {
      this.context.fillStyle = theme.page;
      this.context.fillRect(0, 0, width, height);
    } else {
      if (camera.image?.width !== width || camera.image.height !== height) {
        camera.image = new ImageData(width, height);
      }
      this.width = width;
      this.words = new Map();
      this.pixels = new Uint32Array(camera.image.data.buffer).fill(this.word(theme.page));
    }
    this.context.lineCap = this.context.lineJoin = "round";
  }

  /** A colour as one 32-bit pixel. */
  word(colour) {
    if (!this.words.has(colour)) {
      this.words.set(colour, new Uint32Array(Uint8Array.of(...channels(colour), 255).buffer)[0]);
    }
    return this.words.get(colour);
  }

  box(x0, y0, x1, y1, colour) {
    const { camera } = this;
    const left = Math.round(camera.px(x0));
    const top = Math.round(camera.py(y1));
    this.fill(left, top, Math.round(camera.px(x1)), Math.round(camera.py(y0)), colour);
  }

  square(x, y, colour, reach = 0.5) {
    this.box(x - reach, y - reach, x + reach, y + reach, colour);
  }

  fill(left, top, right, bottom, colour) {
    if (this.fine) {
      this.context.fillStyle = colour;
      return this.context.fillRect(left, top, right - left, bottom - top);
    }
    if (colour !== this.lastColour) [this.lastColour, this.lastWord] = [colour, this.word(colour)];
    const { pixels, lastWord, width } = this;
    const start = Math.max(0, left);
    const end = Math.min(width, Math.max(right, left + 1));
    const last = Math.min(pixels.length / width, Math.max(bottom, top + 1));
    for (let row = Math.max(0, top); row < last; row++) {
      for (let at = row * width + start, stop = row * width + end; at < stop; at++) pixels[at] = lastWord;
    }
  }

  /** A line with its middle at (x, y). It shows at the next `flush`. */
  bar(x, y, upright, thickness, colour, reach = 0.5) {
    const { camera } = this;
    const dx = upright ? 0 : reach;
    const dy = reach - dx;
    const width = Math.max(1, Math.round(thickness * camera.scale));
    const half = width >> 1;
    const left = Math.round(camera.px(x - dx));
    const right = Math.round(camera.px(x + dx));
    const top = Math.round(camera.py(y + dy));
    const bottom = Math.round(camera.py(y - dy));
    if (!this.fine) return this.fill(left - half, top - half, right - half + width, bottom - half + width, colour);
    if (!this.bars.has(colour)) this.bars.set(colour, { path: new Path2D(), width });
    const { path } = this.bars.get(colour);
    const nudge = (width % 2) / 2;
    path.moveTo(left + nudge, top + nudge);
    path.lineTo(right + nudge, bottom + nudge);
  }

  flush() {
    for (const [colour, { path, width }] of this.bars) {
      Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).stroke(path);
    }
    this.bars.clear();
  }

  /** Puts the boxes and bars on the canvas. Call it before drawing anything else. */
  finishGround() {
    if (this.fine) this.flush();
    else this.context.putImageData(this.camera.image, 0, 0);
  }

  /** A point of null starts a new stroke. */
  trace(points) {
    const { context, camera } = this;
    let lifted = true;
    context.beginPath();
    for (const point of points) {
      if (point) context[lifted ? "moveTo" : "lineTo"](camera.px(point[0]), camera.py(point[1]));
      lifted = !point;
    }
    return context;
  }

  line(points, thickness, colour, { alpha = 1, dash = [], minPx = 1 } = {}) {
    const context = this.trace(points);
    const { scale } = this.camera;
    const lineWidth = Math.max(minPx * devicePixelRatio, thickness * scale);
    Object.assign(context, { strokeStyle: colour, lineWidth, globalAlpha: alpha });
    context.setLineDash(dash.map((length) => length * lineWidth));
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  /** A line or a dot as one of STROKES describes it, `size` times as wide. */
  stroke(points, { width, colour, alpha, dash, min_px: minPx }, size = 1, hex = theme[colour]) {
    this.line(points, width * size, hex, { alpha, dash, minPx });
  }

  dot(x, y, { width, colour, alpha, min_px: minPx = 1 }, size = 1, hex = theme[colour]) {
    this.disc(x, y, Math.max(width * size, minPx / this.camera.cellPx) / 2, hex, alpha);
  }

  polygon(points, colour, alpha = 1) {
    Object.assign(this.trace(points), { fillStyle: colour, globalAlpha: alpha }).fill();
    this.context.globalAlpha = 1;
  }

  disc(x, y, radius, colour, alpha = 1) {
    const { context, camera } = this;
    context.beginPath();
    context.arc(camera.px(x), camera.py(y), radius * camera.scale, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha }).fill();
    context.globalAlpha = 1;
  }

  text(words, x, y, size, colour, { halo, weight = 500 } = {}) {
    const { context, camera } = this;
    const px = Math.round(size * camera.scale);
    const font = `${weight} ${px}px ${FONT}`;
    const at = [camera.px(x), camera.py(y) + 0.36 * px];
    if (font !== this.font) context.font = this.font = font;
    Object.assign(context, { textAlign: "center", fillStyle: colour });
    if (halo) Object.assign(context, { strokeStyle: halo, lineWidth: px / 4 }).strokeText(words, ...at);
    context.fillText(words, ...at);
  }
}

/** Points given forward and to the left of a pose, as points in the maze. */
function toWorld(points, { x, y, degrees }, size = 1) {
  const sin = Math.sin((degrees * Math.PI) / 180) * size;
  const cos = Math.cos((degrees * Math.PI) / 180) * size;
  return points.map(([ahead, left]) => [x + ahead * sin - left * cos, y + ahead * cos + left * sin]);
}
