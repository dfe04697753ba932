// The editor's page. editor.py finds the route and the breaches, so the rules are written once.

let editor;

class Editor {
  tool = "walls";
  verdict = { route: [], breaches: [] };
  redraw = oncePerFrame(() => this.paint());

  constructor(data) {
    this.draft = new Draft(data.maze, () => this.changed());
    this.camera = new Camera($("#maze"), this.redraw, ({ button }) => this.tool !== "pan" && button !== 1);
    this.saving = new Saving(this.draft, data);
    theme.onchange = this.redraw;
    $("#explorer").append(...data.explorers.map((name) => element("option", { value: name }, name)));
    $("#kind").append(...data.generators.map((name) => element("option", {}, name)));
    $("#width").max = $("#height").max = data.mostSide;
    bindPointer(this);
    this.bindControls();
    this.use("walls");
    this.changed();
  }

  get usesCells() { return this.tool === "walls" ? Boolean(this.draft.maze.solid) : this.tool !== "pan"; }

  bindControls() {
    const { draft } = this, step = (change) => () => { change(); draft.commit(); };
    for (const button of $("#tools").children) button.onclick = () => this.use(button.dataset.tool);
    $("#clear").onclick = step(() => draft.setAll(false));
    $("#fill").onclick = step(() => draft.setAll(true));
    $("#width").onchange = $("#height").onchange = () => this.takeSize();
    $("#generate").onclick = guarded(() => this.generate());
    $("#contest").onchange = () => this.judge();
    $("#trial").onclose = () => {
      Object.assign($("#trial iframe"), { onload: null, srcdoc: "" });
      $("#maze").focus();
    };
    $("#undo").onclick = () => draft.undo();
    const pick = (tool) => () => { this.use(tool); $("#maze").focus(); };
    const letters = {
      w: pick("walls"),
      s: pick("start"),
      g: pick("goal"),
      p: pick("pan"),
      r: $("#explore").onclick = guarded(() => this.explore()),
      t: () => theme.toggle(),
    };
    // In a list these letters would choose another entry.
    for (const list of document.querySelectorAll("select")) {
      list.onkeydown = (event) => {
        const action = letters[event.key.toLowerCase()];
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action(event);
      };
    }
    bindKeys({
      ...letters,
      "?": () => $("#help").click(),
      "mod+z": (event) => (event.shiftKey ? draft.redo() : draft.undo()),
      "mod+y": $("#redo").onclick = () => draft.redo(),
      "mod+s": () => { this.takeSize(); $("#file").requestSubmit(); },
      ...cursorKeys(this),
      ...zoomKeys(() => [this.camera]),
    });
  }

  use(tool) {
    this.tool = $("#maze").className = tool;
    for (const button of $("#tools").children) button.ariaPressed = button.dataset.tool === tool;
    this.redraw();
  }

  /** Applies the size in the fields, and returns whether that changed the maze. */
  takeSize() {
    const { maze } = this.draft;
    const side = (input, old) => clamp(Math.round(input.valueAsNumber) || old, 1, Number(input.max));
    const width = side($("#width"), maze.width), height = side($("#height"), maze.height);
    const isNew = width !== maze.width || height !== maze.height;
    if (isNew) {
      this.draft.resize(width, height);
      this.cursor = null;
    }
    this.draft.commit();
    return isNew;
  }

  async generate() {
    const request = { maze: this.draft.stored, kind: $("#kind").value, seed: Math.floor(Math.random() * 1e6) };
    const made = await (await post("generate", request)).json();
    this.draft.maze = unpackMaze({ ...made, name: request.maze.name });
    this.draft.uncut = null;
    this.draft.commit();
  }

  async explore() {
    const request = { maze: this.draft.stored, explorer: $("#explorer").value, dark: theme.dark };
    const frame = $("#trial iframe");
    $("#explore").disabled = true;
    try {
      frame.srcdoc = await (await post("explore", request)).text();
    } finally {
      $("#explore").disabled = false;
    }
    frame.onload = () => {
      frame.contentWindow.focus();
      frame.contentWindow.addEventListener("keydown", ({ key }) => key === "Escape" && $("#trial").close());
    };
    $("#trial").showModal();
  }

  changed() {
    const { maze, past, future, cutOff } = this.draft;
    $("#undo").disabled = !past.length;
    $("#redo").disabled = !future.length;
    $("#width").value = maze.width;
    $("#height").value = maze.height;
    $("#cut").textContent = cutOff && `This size cuts off ${cutOff}. Until you save, a larger size brings that back.`;
    this.saving.show();
    this.redraw();
    this.judge();
  }

  /** One request at a time, and always one more for the latest drawing. */
  async judge() {
    if (this.judging) return;
    this.judging = true;
    const question = () => JSON.stringify({ maze: this.draft.stored, contest: $("#contest").value });
    try {
      for (let asking = question(); asking !== this.judged; asking = question()) {
        this.verdict = await (await post("judge", JSON.parse(asking))).json();
        this.judged = asking;
        this.showVerdict();
      }
    } catch (error) {
      report(error);
    }
    this.judging = false;
  }

  showVerdict() {
    const { route, breaches, contest } = this.verdict, { maze } = this.draft;
    const turns = route.slice(1, -2).filter(([x], n) => (x % 1 === 0) !== (route[n + 2][0] % 1 === 0)).length;
    setFigures($("#figures"), route.length
      ? [["Shortest", count(route.length - 2), route.length === 3 ? "move" : "moves"], ["Turns", count(turns)]]
      : [["Shortest", maze.goals.length ? "no route" : "no goal"]]);
    $("#contest option").textContent = $("#contest").value ? "auto" : `auto: ${contest}`;
    setBadge($("#legal"), breaches.length ? `${breaches.length} broken` : "all kept", breaches.length ? "bad" : "good");
    $("#breaches").replaceChildren(...breaches.map(({ message }, n) =>
      element("li", {}, element("b", {}, String(n + 1)), unbroken(sentence(message)))));
    this.redraw();
  }

  paint() {
    const { maze } = this.draft, bounds = { x0: 0, y0: 0, x1: maze.width, y1: maze.height };
    const painter = new Painter(this.camera, bounds);
    painter.box(0, 0, maze.width, maze.height, theme.floor);
    paintEndFloors(painter, maze.start, maze.goals);
    if (painter.fine) {
      for (let x = 1; x < maze.width; x++) painter.line([[x, 0], [x, maze.height]], 0, theme.faint, { alpha: 0.3 });
      for (let y = 1; y < maze.height; y++) painter.line([[0, y], [maze.width, y]], 0, theme.faint, { alpha: 0.3 });
      if (!maze.solid) paintPosts(painter, bounds);
    }
    paintWalls(painter, maze, theme.wall, WALL, theme.block);
    painter.finishGround();
    paintAxes(painter, bounds);
    paintGoals(painter, maze.goals);
    paintRoute(painter, this.verdict.route);
    const pose = { x: maze.start[0] + 0.5, y: maze.start[1] + 0.5, degrees: 90 * HEADINGS.indexOf(maze.heading) };
    const dart = placed([[0.3, 0], [-0.26, 0.25], [-0.14, 0], [-0.26, -0.25]], pose, Math.max(1, 20 / this.camera.cellPx));
    painter.line([...dart, dart[0]], 0.08, theme.floor);
    painter.polygon(dart, theme.mouse);
    this.paintBreaches(painter);
    this.paintCursor(painter);
  }

  /** A breach's number stands in a corner of each of its cells. Posts are many, so they get rings. */
  paintBreaches(painter) {
    const taken = new Map(), radius = Math.max(0.17, 7 / this.camera.cellPx);
    const number = (n, x, y) => {
      painter.disc(x, y, radius, theme.wrong);
      painter.text(String(n + 1), x, y, radius * 1.3, theme.page, { weight: 700 });
    };
    this.verdict.breaches.forEach(({ cells, posts }, n) => {
      for (const [x, y] of painter.fine ? posts.filter((post) => this.camera.sees(...post)) : []) {
        if (posts.length <= 12) number(n, x, y);
        else painter.disc(x, y, 0.06, theme.wrong, 0.75);
      }
      for (const [x, y] of cells.slice(0, 64)) {
        const corner = taken.get(`${x} ${y}`) ?? 0;
        taken.set(`${x} ${y}`, corner + 1);
        number(n, x + (corner & 1 ? 0.25 : 0.75), y + (corner & 2 ? 0.25 : 0.75));
      }
    });
  }

  paintCursor(painter) {
    const { hover, cursor, draft } = this;
    const frame = ([x, y], alpha) => painter.line([[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1], [x, y]]
      .map(([a, b]) => [a + (a === x ? 0.13 : -0.13), b + (b === y ? 0.13 : -0.13)]), 0.05, theme.mouse, { alpha });
    if (cursor) frame(cursor, 1);
    if (!hover || !draft.holds(...cellAt(hover)) || this.tool === "pan") return;
    if (this.usesCells) return frame(cellAt(hover), 0.6);
    const [x, y] = wallAt(hover), ends = x % 1 ? [[x - 0.5, y], [x + 0.5, y]] : [[x, y - 0.5], [x, y + 0.5]];
    painter.line(ends, 0.16, hasWall(draft.maze, x, y) ? theme.wrong : theme.mouse, { alpha: 0.6 });
  }
}

openPage().then((data) => { editor = new Editor(data); });
