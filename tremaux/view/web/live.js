// Follows a run as it happens, and passes the robot's buttons on to live.py.

const STATES = {
  waiting: ["waiting for the robot", ""],
  running: ["● live", "good"],
  paused: ["paused", ""],
  stopping: ["stopping", "bad"],
  ended: ["ended", ""],
  lost: ["connection lost", "bad"],
};

function showState(state) {
  setBadge($("#state"), ...STATES[state]);
  $("#robot").hidden = state === "ended";
  $("#hold").dataset.command = state === "paused" ? "resume" : "pause";
  $("#hold span").textContent = state === "paused" ? "Resume" : "Pause robot";
  setIcon($("#hold"), state === "paused" ? "play" : "pause");
}

/** `begin(runs)` builds the page and returns its player, once the run has a first step. */
async function followLive(begin, pace) {
  const run = new Run();
  let player, seen = -1, state = "waiting";
  const command = (name, more) => {
    if (state !== "ended") post("command", { name, ...more }).catch(() => showState("lost"));
  };
  const andWatch = (name) => {
    command(name);
    if (player && !player.following) player.toEnd();
  };
  $("#hold").onclick = () => andWatch($("#hold").dataset.command);
  $("#step").onclick = () => andWatch("step");
  $("#stop").onclick = () => andWatch("stop");
  bindKeys({ h: () => $("#hold").click(), m: () => $("#step").click(), escape: () => $("#stop").click() });
  if (pace) $("#speed").addEventListener("change", () => command("pace", { pace: player?.speed }));
  showState(state);

  while (state !== "ended") {
    try {
      // The server answers when there is news. No timer paces this, as a hidden tab's would stall.
      const news = await (await post("feed", { cursor: run.cursor, seen })).json();
      ({ seen, state } = news);
      if (news.payload) run.add(news.payload);
    } catch {
      showState("lost");
      await new Promise((resolve) => setTimeout(resolve, 1000));
      continue;
    }
    showState(state);
    if (!run.steps.length) continue;
    const isNew = !player;
    player ??= begin([run], pace);
    player.growing = state !== "ended";
    if (isNew) player.toEnd();
    player.redraw();
  }
}

