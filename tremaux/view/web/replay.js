// Starts the replay page, and wires its buttons and keys.

const NUDGE_S = 0.02;

let player;

function fillSpeeds(select, speeds, chosen, textOf) {
  const values = [...new Set([...speeds, chosen])].sort((a, b) => a - b);
  select.replaceChildren(...values.map((value) => element("option", { value }, textOf(value))));
  select.value = chosen;
}

function begin(runs) {
  const [{ facts, maze }] = runs;
  const isPair = runs.length > 1;
  const size = facts.size ? facts.size.join(" × ") : "size unknown";
  $("main").classList.toggle("pair", isPair);
  $("#title").textContent = isPair ? runs.map((run) => run.facts.explorer).join(" vs ") : facts.explorer;
  $("#subtitle").textContent = isPair
    ? ""
    : [maze?.name, size, facts.robot, facts.link && "serial link"].filter(Boolean).join("  ·  ");
  player = new Player(runs);
  // A whole replay should take about half a minute, but real time is worth two minutes.
  const [speeds, minSpeed] = player.timed
    ? [TIME_SPEEDS, Math.max(1, player.last / 120)]
    : [STEP_SPEEDS, Math.max(5, player.last / 40)];
  const textOf = (value) =>
    !player.timed ? `${plural(value, "step")}/s` : value === 1 ? "Real time" : `${value}× speed`;
  fillSpeeds($("#speed"), speeds, speeds.find((speed) => speed >= minSpeed) ?? speeds.at(-1), textOf);
  bindControls();
  return player;
}

function bindControls() {
  const changeSpeed = (by) => {
    const select = $("#speed");
    select.selectedIndex = clamp(select.selectedIndex + by, 0, select.length - 1);
  };
  const nudge = (by) => () => (player.timed ? player.jump(player.position + by * NUDGE_S) : player.stepBy(by));
  $("#snapshot").onclick = saveSnapshot;
  // A list in which a pointer has chosen lets go of the keyboard, so that Space stays play and pause.
  let byPointer = false;
  for (const list of document.querySelectorAll("select")) {
    list.onpointerdown = list.onkeydown = ({ type }) => {
      byPointer = type === "pointerdown";
    };
    list.addEventListener("change", () => byPointer && list.blur());
  }
  bindButton("#play", " ", () => player.toggle());
  bindButton("#first", "home", () => player.jump(0));
  bindButton("#last", "end", () => player.toEnd());
  bindButton("#back", "arrowleft", (event) => player.stepBy(event.shiftKey ? -10 : -1));
  bindButton("#next", "arrowright", (event) => player.stepBy(event.shiftKey ? 10 : 1));
  $("#rejoin").onclick = () => player.toEnd();
  bindKeys({
    ",": nudge(-1),
    ".": nudge(1),
    arrowup: () => changeSpeed(1),
    arrowdown: () => changeSpeed(-1),
    n: () => player.toIncident(1),
    p: () => player.toIncident(-1),
    ...zoomKeys(() => player.panels.map((panel) => panel.camera)),
  });
}

function saveSnapshot() {
  const views = player.panels.map((panel) => panel.camera.canvas);
  const width = views[0].width;
  const height = Math.max(...views.map((view) => view.height));
  const canvas = element("canvas", { width: width * views.length, height });
  for (const [n, view] of views.entries()) canvas.getContext("2d").drawImage(view, n * width, 0);
  canvas.toBlob((blob) => download(blob, `move-${player.movesAt(player.position)}.png`));
}

openPage().then((data) => {
  if (typeof data.dark === "boolean") theme.use(data.dark);
  if (data.live) return followLive(begin, data.live);
  begin(data.runs.map((payload) => new Timeline().add(payload))).showMove(data.move ?? Infinity);
  const [run] = player.runs;
  const attempt = run.facts.attempts.find(({ number }) => number === data.run);
  if (attempt) player.show(run, attempt.began);
  if (data.play) player.play();
});
