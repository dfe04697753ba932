// One run on the page: its maze, and the cards beside it.

const INCIDENTS_LISTED = 100;

class Panel {
  constructor(run, player) {
    Object.assign(this, { run, player, off: new Set(["shortest"]) });
    this.root = $("#panel").content.firstElementChild.cloneNode(true);
    $("main").append(this.root);
    $(".name", this.root).textContent = $(".side", this.root).ariaLabel = run.facts.title;
    const canvas = $(".stage canvas", this.root);
    this.camera = new Camera(canvas, player.redraw);
    canvas.onpointermove = (event) => this.inspect(event.buttons ? null : event);
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && this.inspect(null);
    canvas.onclick = (event) => this.click(event);
  }

  click(event) {
    if (this.camera.travelPx > 5) return;
    // A finger cannot hover, so its first tap on a cell inspects it.
    const cellAt = (pointer) => this.camera.pointOf(pointer).map(Math.floor);
    const inspected = this.pointer && String(cellAt(this.pointer)) === String(cellAt(event));
    const index = inspected ? this.run.nextVisit(...cellAt(event)) : -1;
    this.inspect(event);
    if (index >= 0) this.player.showStep(this.run, index);
  }

  inspect(pointer) {
    this.pointer = pointer;
    this.drawTip();
  }

  draw() {
    const { run, camera } = this, { x, y } = run.pose;
    if (String(camera.focus) !== String([x, y])) camera.follow(x, y);
    camera.focus = [x, y];
    paintRun(camera, run, (key) => !this.off.has(key));
    const state = [run.index, run.cursor, theme.dark, run.facts.link?.commands, !run.facts.end].join();
    if (state === this.state) return;
    this.state = state;
    this.drawCards();
    this.drawReading();
    this.drawChips();
    this.drawIncidents();
    this.drawTip();
  }

  drawCards() {
    const { run, root } = this, { end, link } = run.facts;
    $(".doing", root).textContent = this.camera.canvas.ariaLabel = doingText(run.step);
    $(".reading", root).textContent = readingText(run.step);
    setFigures($(".figures", root), runFigures(run));
    const solved = ["goal", "explored"].includes(end?.outcome);
    setBadge($(".verdict .badge", root), end?.outcome.replace("_", " ") ?? "unfinished", end && (solved ? "good" : "bad"));
    $(".message", root).textContent = end?.message ?? "The record stops before the run's end.";
    $(".verdict", root).hidden = !end && this.player.growing;
    $(".link", root).hidden = !link;
    if (link) setFigures($(".link .figures", root), linkFigures(link));
  }

  /** The mouse's own cell, close up. */
  drawReading() {
    const canvas = $(".now canvas", this.root), { step, maze, facts } = this.run, context = fitCanvas(canvas);
    const x = Math.floor(step.x) + 0.5, y = Math.floor(step.y) + 0.5, scale = canvas.width / 1.36;
    const painter = new Painter({
      canvas, scale, cellPx: 44, frame: () => context,
      px: (east) => canvas.width / 2 + (east - x) * scale,
      py: (north) => canvas.height / 2 - (north - y) * scale,
    });
    context.clearRect(0, 0, canvas.width, canvas.height);
    painter.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, theme.fog);
    paintReading(painter, step, maze, 1);
    for (const part of facts.body) painter.polygon(placed(part, { x, y, degrees: step.degrees }, 0.85), theme.soft);
  }

  drawChips() {
    const { run } = this, { facts } = run, notes = run.layers.slice(TRAIL + 1);
    const ramp = "linear-gradient(135deg, var(--low), var(--high))";
    const hues = new Map([["wall", "var(--wall)"], ["text", "var(--soft)"]]);
    const chips = [
      run.maze && ["maze", "True maze", "var(--faint)"],
      run.layers[MAP].slots.length && ["map", "Mouse's map", "var(--wall)"],
      ["sensors", "Sensors", facts.beams.length ? "var(--route)" : "var(--mouse)"],
      ["trail", "Trail", run.samples.length ? "var(--mouse)" : "var(--trail)"],
      facts.route?.length && ["route", "Route", "var(--route)"],
      facts.shortest.length && ["shortest", "Shortest", "var(--goal)"],
      run.incidents.some(({ at }) => at) && ["incidents", "Mishaps", "var(--wrong)"],
      ...notes.map((layer) => [layer, layer.name, hues.get(layer.name) ?? (layer.onCells ? ramp : "var(--note)")]),
    ].filter(Boolean);
    const list = $(".chips", this.root);
    if (list.children.length === chips.length) return;
    list.replaceChildren(...chips.map(([key, label, hue]) => {
      const chip = element("button", { className: hue === ramp ? "area" : "" }, element("span", { className: "clip" }, label));
      chip.style.setProperty("--hue", hue);
      chip.ariaPressed = !this.off.has(key);
      chip.onclick = () => {
        chip.ariaPressed = this.off.delete(key) || !this.off.add(key);
        this.player.redraw();
      };
      return chip;
    }));
  }

  /** A long list is shown a page at a time: the page that holds the latest incident. */
  drawIncidents() {
    const { run, root } = this, list = $(".incidents ol", root), current = run.incidentsSoFar - 1;
    const first = Math.max(0, current - (current % INCIDENTS_LISTED) - 5);
    const listed = run.incidents.slice(first, first + INCIDENTS_LISTED + 10);
    $(".incidents", root).hidden = !listed.length;
    $(".incidents h3", root).textContent = plural(run.incidents.length, "event");
    if (first !== this.firstListed || listed.length !== list.children.length) {
      list.replaceChildren(...listed.map((incident) => this.incidentRow(incident)));
    }
    [...list.children].forEach((row, n) => {
      row.className = first + n === current ? "current" : first + n > current ? "ahead" : "";
    });
    const row = list.children[Math.max(0, current - first)];
    if (row && current !== this.current) {
      list.scrollTop = clamp(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight, row.offsetTop);
    }
    Object.assign(this, { current, firstListed: first });
  }

  incidentRow({ step, kind, text }) {
    const shape = svgElement("path", { d: SIGNS[kind].path, fill: `var(--${SIGNS[kind].colour})` });
    return element("li", {}, element("button", { onclick: () => this.player.showStep(this.run, step) },
      svgElement("svg", { viewBox: "-1 -1 2 2" }, shape),
      element("span", { className: "grow" }, unbroken(text)),
      element("span", { className: "soft", title: "Move" }, count(this.run.steps[step].moves))));
  }

  drawTip() {
    const tip = $(".stage .tip", this.root), { pointer, camera, run } = this, { bounds } = run;
    const [x, y] = pointer && camera.view ? camera.pointOf(pointer).map(Math.floor) : [];
    tip.hidden = !(x >= bounds.x0 && x < bounds.x1 && y >= bounds.y0 && y < bounds.y1);
    if (tip.hidden) return;
    tip.textContent = cellReport(run, x, y);
    const box = camera.canvas.getBoundingClientRect();
    const beside = (at, length, room) => `${Math.max(0, at + 16 + length > room ? at - 16 - length : at + 16)}px`;
    tip.style.left = "0";
    tip.style.top = beside(pointer.clientY - box.top, tip.offsetHeight, box.height);
    tip.style.left = beside(pointer.clientX - box.left, tip.offsetWidth, box.width);
  }
}

