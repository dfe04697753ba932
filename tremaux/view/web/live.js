// Follows a run as it happens, and passes the robot's buttons on to live.py.

const ANSWER_DUE_MS = 3000; // live.py answers at least once a second
const UNKNOWN_ROBOT = "This page cannot tell what the robot is doing, or stop it. If it is moving, switch it off.";
/** A state's badge and tone, and its alarm if the robot is real. */
const STATES = {
  waiting: ["waiting for the robot", ""],
  running: ["● live", "good"],
  pausing: ["pausing, still moving", "busy"],
  asking: ["waiting to be put back", "bad"],
  paused: ["paused", ""],
  stopping: ["stopping", "bad"],
  ended: ["ended", ""],
  silent: ["robot not answering", "bad"],
  suspended: ["Tremaux not answering", "bad", `Tremaux is not answering. Is the command suspended? ${UNKNOWN_ROBOT}`],
  lost: ["connection lost", "bad", `The connection to Tremaux is lost. ${UNKNOWN_ROBOT}`],
};

function showState(state, paused, alarm) {
  setBadge($("#state"), ...STATES[state]);
  if ($("#alarm").textContent !== alarm) $("#alarm").textContent = alarm;
  $("#robot").hidden = state === "ended";
  for (const control of $("#robot").children) control.disabled = ["lost", "suspended", "stopping"].includes(state);
  $("#stop").disabled = state === "lost"; // a suspended command gets it on waking
  $("#hold").dataset.command = paused ? "resume" : "pause";
  $("#hold span").textContent = paused ? "Resume" : "Pause robot";
  setIcon($("#hold"), paused ? "play" : "pause");
}

/** The simulation's pace belongs to the run, so every tab shows what live.py last said. */
function showPace(pace, timed) {
  const select = $("#pace");
  select.hidden = !pace;
  if (!pace || Number(select.dataset.pace) === pace) return;
  select.dataset.pace = pace;
  fillSpeeds(select, timed ? TIME_SPEEDS : STEP_SPEEDS, pace, (value) =>
    timed ? `Pace ${value}×` : `${plural(value, "move")}/s`,
  );
}

/** `begin(runs)` builds the page and returns its player. */
async function followLive(begin, { timed, real }) {
  const run = new Timeline();
  let player;
  let payload;
  let status = { state: "waiting", paused: false, alarm: "" };
  const showTrouble = (state) => showState(state, status.paused, status.alarm || (real ? STATES[state][2] : ""));
  const command = (name, more) => {
    if (status.state !== "ended")
      post("command", { name, ...more }).catch(() => status.state === "ended" || showTrouble("lost"));
  };
  const commandAndFollow = (name) => {
    command(name);
    if (player && !player.following) player.toEnd();
  };
  $("#hold").onclick = () => commandAndFollow($("#hold").dataset.command);
  $("#step").onclick = () => commandAndFollow("step");
  $("#stop").onclick = () => commandAndFollow("stop");
  $("#pace").onchange = () => command("pace", { pace: Number($("#pace").value) });
  bindKeys({ h: () => $("#hold").click(), m: () => $("#step").click(), escape: () => $("#stop").click() });
  showState(status.state, false, "");

  while (status.state !== "ended") {
    const overdue = setTimeout(() => showTrouble("suspended"), ANSWER_DUE_MS);
    try {
      // The server answers when there is news. No timer paces this, as a hidden tab's would stall.
      ({ status, payload } = await (await post("feed", { cursor: run.cursor, seen: status })).json());
    } catch {
      clearTimeout(overdue);
      showTrouble("lost");
      await sleep(1000);
      continue;
    }
    clearTimeout(overdue);
    showState(status.state, status.paused, status.alarm);
    showPace(status.pace, timed);
    if (payload) run.add(payload);
    // Only the robot's first report tells whether it has a trajectory, and so what the axis is.
    if (!(run.traced || run.steps[0]?.reading || run.steps.length > 1 || run.facts.end)) continue;
    const isNew = !player;
    player ??= begin([run]);
    player.placeSteps();
    player.growing = status.state !== "ended";
    // A real robot is already where its last report has it, so the page does not ease after it.
    if (isNew || (real && player.following)) player.toEnd();
    player.redraw();
  }
}
