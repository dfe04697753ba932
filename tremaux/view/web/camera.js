// Maps cells (x east, y north) to a canvas's pixels, and lets the user zoom and pan.

const MAX_CELL_PX = 150;

class Camera {
  /** `onchange` redraws. A drag pans unless `isDrawing(event)` claims it. */
  constructor(canvas, onchange, isDrawing = () => false) {
    Object.assign(this, { canvas, onchange, isDrawing, zoom: 1, pointers: new Map() });
    new ResizeObserver(onchange).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    for (const name of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(name, (event) => this.pointers.delete(event.pointerId));
    }
    $(".zoom .in", canvas.parentNode).onclick = () => this.zoomBy(1.5);
    $(".zoom .out", canvas.parentNode).onclick = () => this.zoomBy(1 / 1.5);
  }

  /** Sizes the canvas, and fits the view to `bounds`, which is {x0, y0, x1, y1} in cells. */
  frame(bounds) {
    const context = fitCanvas(this.canvas);
    const { width, height } = this.canvas;
    const margin = STYLE.margin_px * devicePixelRatio;
    const largest = MAX_CELL_PX * devicePixelRatio;
    const [roomX, roomY] = [width, height].map((length) => Math.max(1, length - 2 * margin));
    const fit = Math.min(roomX / (bounds.x1 - bounds.x0), roomY / (bounds.y1 - bounds.y0), largest * 0.7);
    this.maxZoom = largest / fit;
    this.scale = fit * this.zoom;
    if (this.scale > 12) this.scale = Math.floor(this.scale); // whole pixels keep walls crisp
    const within = (centre, low, high, reach) =>
      high - low <= 2 * reach + 1e-6 ? (low + high) / 2 : clamp(centre ?? 0, low + reach, high - reach);
    this.x = within(this.x, bounds.x0, bounds.x1, roomX / 2 / this.scale);
    this.y = within(this.y, bounds.y0, bounds.y1, roomY / 2 / this.scale);
    this.left = Math.round(width / 2 - this.x * this.scale);
    this.bottom = Math.round(height / 2 + this.y * this.scale);
    this.cellPx = this.scale / devicePixelRatio;
    this.view = {
      x0: Math.floor(-this.left / this.scale),
      x1: Math.ceil((width - this.left) / this.scale),
      y0: Math.floor((this.bottom - height) / this.scale),
      y1: Math.ceil(this.bottom / this.scale),
    };
    this.canvas.style.touchAction = this.zoom > 1 || this.isDrawing({ button: 0 }) ? "none" : "pan-y";
    return context;
  }

  px(x) {
    return this.left + x * this.scale;
  }
  py(y) {
    return this.bottom - y * this.scale;
  }

  sees(x, y) {
    return x >= this.view.x0 && x <= this.view.x1 && y >= this.view.y0 && y <= this.view.y1;
  }

  /** The part of `bounds` that is in view. */
  visible({ x0, y0, x1, y1 }) {
    const { view } = this;
    return {
      x0: Math.max(x0, view.x0),
      y0: Math.max(y0, view.y0),
      x1: Math.min(x1, view.x1),
      y1: Math.min(y1, view.y1),
    };
  }

  /** Where a pointer is, in cells. */
  pointOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return [
      ((clientX - box.left) * devicePixelRatio - this.left) / this.scale,
      (this.bottom - (clientY - box.top) * devicePixelRatio) / this.scale,
    ];
  }

  /** Pans no more than it must to keep a point away from the edges. */
  follow(x, y) {
    if (this.zoom === 1) return;
    const [reachX, reachY] = [this.canvas.width, this.canvas.height].map((px) => (0.3 * px) / this.scale);
    this.x = clamp(this.x, x - reachX, x + reachX);
    this.y = clamp(this.y, y - reachY, y + reachY);
  }

  /** Zooms about a point, or else towards `focus`. */
  zoomBy(factor, point) {
    const [x, y] = point ?? this.focus ?? [this.x, this.y];
    const zoom = clamp(this.zoom * factor, 1, this.maxZoom);
    const shrink = this.zoom / zoom;
    Object.assign(this, { zoom, x: x + (this.x - x) * shrink, y: y + (this.y - y) * shrink });
    if (!point) Object.assign(this, { x, y });
    this.onchange();
  }

  wheel(event) {
    const scrolls = window !== top || document.documentElement.scrollHeight > innerHeight + 1;
    if (scrolls && !event.ctrlKey) return; // a notebook must still scroll past the maze
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoomBy(Math.exp(-clamp(pixels * (event.ctrlKey ? 5 : 1), -150, 150) / 400), this.pointOf(event));
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event);
    this.panning = !this.isDrawing(event);
    this.travelPx = 0;
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((each) => each !== event);
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.travelPx += apart(event, before);
    if (!other && !this.panning) return;
    if (other) this.zoomBy(apart(event, other) / (apart(before, other) || 1), this.pointOf(other));
    else {
      this.x -= (event.clientX - before.clientX) / this.cellPx;
      this.y += (event.clientY - before.clientY) / this.cellPx;
    }
    this.onchange();
  }
}

function zoomKeys(cameras) {
  const by = (factor) => () => {
    for (const camera of cameras()) camera.zoomBy(factor);
  };
  return { "+": by(1.5), "=": by(1.5), "-": by(1 / 1.5), 0: by(0) };
}
