// One moment of a run. picture.py draws the same for SVG, PNG and GIF.

const TAIL_STEPS = 10;
const LABELLED_CELL_PX = 18;
const MOST_SAMPLES_DRAWN = 20_000;
/** Each kind of incident has its own shape, within a square from -1 to 1, and a colour. */
const SIGNS = {
  misread: { colour: "wrong", path: "M0-1L1 0 0 1-1 0z" },
  crash: { colour: "wrong", path: "M-.6-1L0-.4.6-1 1-.6.4 0 1 .6.6 1 0 .4-.6 1-1 .6-.4 0-1-.6z" },
  fault: { colour: "wrong", path: "M-.85-.85H.85V.85H-.85z" },
  restart: { colour: "note", path: "M.8-.9V.9L-.9 0z" },
  link: { colour: "route", path: "M.4-1L-.8.2H-.1L-.4 1 .8-.2H.1z" },
  placed: { colour: "soft", path: "M-.9-.8H.9L0 .9z" },
  goal: { colour: "goal", path: "M0-1A1 1 0 100 1 1 1 0 100-1zM0-.45A.45.45 0 110 .45.45.45 0 110-.45z" },
};

function paintSign(context, kind, px, py, radiusPx, halo) {
  const sign = SIGNS[kind];
  sign.shape ??= new Path2D(sign.path);
  context.save();
  context.transform(radiusPx, 0, 0, radiusPx, px, py);
  Object.assign(context, { fillStyle: theme[sign.colour], strokeStyle: halo, lineWidth: 0.5, lineJoin: "round" });
  context.stroke(sign.shape);
  context.fill(sign.shape);
  context.restore();
}

/** `shows(key)` tells whether a feature, or the notes of a layer, are switched on. */
function paintRun(camera, run, shows) {
  const painter = new Painter(camera, run.bounds), { bounds, facts } = run, pose = run.pose;
  const notes = run.layers.slice(TRAIL + 1).filter(shows);
  const named = (name) => notes.find((layer) => layer.name === name);
  const written = notes.filter((layer) => !["wall", "color"].includes(layer.name));
  const labelled = camera.cellPx >= LABELLED_CELL_PX && written.some((layer) => layer.onCells && layer.name !== "doubts");
  const maps = [run.layers[MAP], named("wall")].filter((layer) => layer && shows("map"));

  painter.box(bounds.x0, bounds.y0, bounds.x1, bounds.y1, theme.fog);
  run.each(run.layers[VISITS], camera, (_, x, y) => painter.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, theme.floor));
  const ramped = written.find((layer) => layer.onCells && layer.name !== "text");
  if (ramped) paintRamp(painter, run, ramped);
  paintEndFloors(painter, facts.start, run.goals);
  if (named("color")) paintColours(painter, run, named("color"));
  const routed = run.atEnd && facts.route?.length && shows("route");
  const onRoute = routed && painter.fine ? spotsAlong(facts.route) : new Set();
  if (shows("trail") && !run.samples.length) paintTrail(painter, run, onRoute, labelled);
  if (painter.fine && !run.maze?.solid) paintPosts(painter, bounds);
  if (run.maze && shows("maze")) {
    const alone = !maps.some((layer) => layer.slots.length);
    paintWalls(painter, run.maze, alone ? theme.block : theme.faint, alone ? WALL : 0.07);
  }
  const errors = maps.flatMap((layer) => paintMap(painter, run, layer));
  painter.finishGround();

  for (const error of errors) paintError(painter, ...error);
  paintAxes(painter, bounds);
  paintGoals(painter, run.goals, labelled);
  if (shows("trail") && run.samples.length) paintTrajectory(painter, run, pose);
  if (shows("shortest")) painter.line(facts.shortest, 0.07, theme.goal, { dash: [0.1, 2.2], leastPx: 2 });
  if (routed) paintRoute(painter, facts.route);
  else if (shows("trail") && !run.samples.length && !labelled) paintTail(painter, run, pose);
  paintNotes(painter, run, written, onRoute);
  if (shows("sensors")) paintSensing(painter, run, pose);
  if (shows("incidents")) paintIncidents(painter, run);
  paintRobot(painter, run, pose);
}

/** The passages, and the centres of cells, that a racing line passes through. */
function spotsAlong(line) {
  const middles = line.slice(1).map(([x, y], n) => keyOf((x + line[n][0]) / 2, (y + line[n][1]) / 2));
  return new Set([...line.map((point) => keyOf(...point)), ...middles]);
}

function paintRamp(painter, run, layer) {
  let low = Infinity, high = -Infinity;
  run.each(layer, null, (value) => {
    if (typeof value === "number") [low, high] = [Math.min(low, value), Math.max(high, value)];
  });
  run.each(layer, painter.camera, (value, x, y) => {
    if (typeof value !== "number" || !isCell(x, y)) return;
    const ramp = run.visits(x, y) ? theme.ramp : theme.foggyRamp;
    const shade = Math.round(((value - low) / (high - low) || 0) * (ramp.length - 1));
    painter.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, ramp[shade]);
  });
}

function paintColours(painter, run, layer) {
  const floors = {};
  run.each(layer, painter.camera, (colour, x, y) => {
    floors[colour] ??= softened(colour);
    if (isCell(x, y)) painter.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, floors[colour]);
  });
}

/** A passage walked once is bold, until the route takes over; one walked again is faint.
 *  Among text, it is only a dash from cell to cell. */
function paintTrail(painter, run, onRoute, labelled) {
  for (const once of [false, true]) {
    let [thickness, colour] = once && !onRoute.size ? [0.3, theme.trail] : [0.16, theme.again];
    if (once && !painter.fine) colour = mix(theme.trail, theme.mouse, 0.6);
    if (labelled) [thickness, colour] = [0.08, mix(theme.trail, theme.mouse, once ? 0.7 : 0.2)];
    run.each(run.layers[TRAIL], painter.camera, (times, x, y) => {
      if ((times === 1) === once && !onRoute.has(keyOf(x, y))) painter.bar(x, y, x % 1 !== 0, thickness, colour, labelled ? 0.13 : 0.5);
    });
    painter.flush();
  }
}

/** Draws the walls that the mouse believes in, and returns where the true maze disagrees. */
function paintMap(painter, run, layer) {
  const errors = [], { maze } = run, wall = painter.camera.scale < 2.5 ? null : theme.wall;
  run.each(layer, painter.camera, (value, x, y) => {
    if (isCell(x, y)) return;
    const believed = Boolean(value), upright = x % 1 === 0;
    if (maze && believed !== hasWall(maze, x, y)) errors.push([x, y, upright, believed]);
    else if (believed && wall) painter.bar(x, y, upright, WALL, wall);
  });
  painter.flush();
  return errors;
}

/** A false wall is dotted, and a missed one is hollow. */
function paintError(painter, x, y, upright, believed) {
  const ends = upright ? [[x, y - 0.42], [x, y + 0.42]] : [[x - 0.42, y], [x + 0.42, y]];
  painter.line(ends, believed ? WALL : 0.15, theme.wrong, { dash: believed ? [0.1, 1.55] : [], leastPx: 2 });
  if (!believed) painter.line(ends, 0.07, theme.floor);
}

function paintTail(painter, run, pose) {
  let head = [pose.x, pose.y];
  for (let age = 0; age < TAIL_STEPS && age <= run.index; age++) {
    const step = run.steps[run.index - age], strength = 1 - (age + run.share) / TAIL_STEPS;
    painter.line([head, [step.x, step.y]], 0.03 + 0.09 * strength, mix(theme.trail, theme.mouse, strength));
    if (step.kind === "placed") break;
    head = [step.x, step.y];
  }
}

function paintTrajectory(painter, run, pose) {
  const points = [];
  for (let n = Math.max(0, pose.driven - MOST_SAMPLES_DRAWN); n < pose.driven; n++) {
    const { x, y } = run.samples[n], last = points.at(-1);
    if (last && Math.hypot(x - last[0], y - last[1]) > 0.9) points.push(null);  // it was carried
    points.push([x, y]);
  }
  painter.line([...points, [pose.x, pose.y]], 0.035, theme.mouse, { alpha: 0.85, leastPx: 1.2 });
}

function paintNotes(painter, run, layers, onRoute) {
  const { camera } = painter, labels = new Map(), once = [], twice = [];
  if (!painter.fine) return;
  for (const layer of layers) {
    run.each(layer, camera, (value, x, y) => {
      if (layer.name === "marks" && !isCell(x, y) && (value === 1 || value === 2)) {
        const [dx, dy] = x % 1 === 0 ? [0, 0.17] : [0.17, 0], arm = 0.085;
        if (onRoute.has(keyOf(x, y))) return;
        if (value === 1) once.push([x - dx, y - dy], [x + dx, y + dy], null);
        else twice.push([x - arm, y - arm], [x + arm, y + arm], null, [x - arm, y + arm], [x + arm, y - arm], null);
      } else if (camera.cellPx >= LABELLED_CELL_PX) {
        if (!labels.has(keyOf(x, y))) labels.set(keyOf(x, y), { x, y, lines: [] });
        labels.get(keyOf(x, y)).lines.push(noteText(value));
      }
    });
  }
  painter.line(once, 0.055, theme.note);
  painter.line(twice, 0.04, theme.soft);
  for (const [key, { x, y, lines }] of labels) {
    if (onRoute.has(key) && isCell(x, y)) {  // text on the route sits in a bead
      painter.disc(x, y, 0.35, theme.route);
      painter.disc(x, y, 0.31, theme.floor);
    } else if (run.samples.length && run.visits(x, y)) painter.disc(x, y, 0.25, theme.floor);  // or the trajectory strikes it out
    paintLabel(painter, run, x, y, lines);
  }
}

/** Text shrinks and wraps to fit its cell. What is cut short shows in full under the pointer. */
function paintLabel(painter, run, x, y, notes) {
  const least = 8 / painter.camera.cellPx, most = Math.min(0.36, 20 / painter.camera.cellPx);
  const across = Math.max(3, Math.floor(1.4 / least)), down = Math.max(1, Math.floor(0.8 / least));
  const perLine = Math.min(across, Math.max(5, Math.ceil(Math.sqrt(2 * notes.join("").length))));
  const wrapped = notes.flatMap((note) => note.slice(0, 200).match(new RegExp(`.{1,${perLine}}`, "gsu")) ?? []);
  const lines = wrapped.slice(0, down);
  if (wrapped.length > down) lines[down - 1] = [...lines[down - 1]].slice(0, perLine - 1).join("") + "…";
  const longest = Math.max(...lines.map((line) => line.length));
  const size = Math.max(least, Math.min(isCell(x, y) ? most : most * 0.75, 1.2 / longest, 0.76 / lines.length));
  const seen = run.visits(x, y) > 0, colour = !isCell(x, y) ? theme.note : seen ? theme.ink : theme.soft;
  const halo = isCell(x, y) ? null : theme.floor;
  lines.forEach((line, n) => painter.text(line, x, y + ((lines.length - 1) / 2 - n) * size * 1.05, size, colour, { halo }));
}

function paintSensing(painter, run, pose) {
  const { step } = run;
  run.facts.beams.forEach(([ahead, left, degrees], n) => {
    const length = pose.beams?.[n] ?? 0, angle = (degrees * Math.PI) / 180;
    const along = (turn) => [ahead + length * Math.cos(angle + turn), left + length * Math.sin(angle + turn)];
    const [from, tip, ...edges] = placed([[ahead, left], along(0), along(-0.07), along(0.07)], pose);
    painter.polygon([from, ...edges], theme.route, 0.3);
    painter.line([from, tip], 0.012, theme.route);
    painter.disc(...tip, 0.035, theme.route);
  });
  if (painter.fine) paintReading(painter, step, run.maze, 1 - run.share);
}

/** A wall that was just read lights up, and an opening gets a chevron. */
function paintReading(painter, step, maze, alpha) {
  const x = Math.floor(step.x) + 0.5, y = Math.floor(step.y) + 0.5;
  [...step.reading].forEach((mark, side) => {
    if (mark === "?") return;
    const [dx, dy] = STEPS[side], wall = mark === "1", facing = { x, y, degrees: 90 * side };
    const colour = maze && wall !== hasWall(maze, x + dx / 2, y + dy / 2) ? theme.wrong : theme.mouse;
    const shape = wall ? [[0.5, -0.5], [0.5, 0.5]] : [[0.5, -0.12], [0.6, 0], [0.5, 0.12]];
    if (wall) painter.line(placed(shape, facing), 0.26, colour, { alpha: 0.22 * alpha });
    painter.line(placed(shape, facing), wall ? 0.115 : 0.06, colour, { alpha });
  });
}

function paintIncidents(painter, run) {
  const { camera } = painter, radius = clamp(0.13 * camera.cellPx, 3, 9) * devicePixelRatio, drawn = new Set();
  for (let n = run.incidentsSoFar - 1; n >= 0 && drawn.size < 2000; n--) {
    const { kind, at } = run.incidents[n];
    if (!at || !camera.sees(...at) || drawn.has(keyOf(...at))) continue;
    drawn.add(keyOf(...at));
    paintSign(painter.context, kind, camera.px(at[0]), camera.py(at[1]), radius, theme.floor);
  }
}

function paintRobot(painter, run, pose) {
  const size = Math.max(1, 20 / painter.camera.cellPx), real = run.samples.length > 0;
  const parts = run.facts.body.map((part) => placed(part, pose, size)).filter((part) => part.length);
  if (size > 1) painter.disc(pose.x, pose.y, 0.6 * size, theme.mouse, 0.25);
  for (const part of parts) {
    painter.line([...part, part[0]], 0.04 * size, theme.floor);
    painter.polygon(part, theme.mouse);
  }
  if (real) painter.line(placed([[-0.03, -0.08], [0.08, 0], [-0.03, 0.08]], pose, size), 0.035 * size, theme.floor);
  else for (const eye of placed([[0.21, 0.04], [0.21, -0.04]], pose, size)) painter.disc(...eye, 0.02 * size, theme.floor);
}

