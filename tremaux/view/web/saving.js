// The editor's file card: name, format, Save and Download.

function toast(text) {
  Object.assign($("#toast"), { textContent: text, hidden: false });
  clearTimeout(toast.timer);
  toast.timer = setTimeout(
    () => {
      $("#toast").hidden = true;
    },
    2000 + 60 * text.length,
  );
}

const report = (error) => toast(sentence(error.message) + (error.offline ? " Download still keeps your work." : ""));

/** An action whose failure is told to the user. */
const reportingErrors = (action) => (event) => {
  event?.preventDefault();
  return action().catch(report);
};

function ask(verb, question) {
  const dialog = $("#confirm");
  $("h2", dialog).textContent = `${verb}?`;
  $("#sure").textContent = verb;
  // The second half of a double click must not answer a question that the first half brought up.
  $("#sure").onclick = (event) => event.detail < 2;
  $("#question").textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

/** The maze as contest text, or as CSV if it has blocks, for when Tremaux cannot write it. */
function plainFile(draft) {
  const { maze } = draft;
  const xs = [...Array(maze.width).keys()];
  const ys = [...Array(maze.height).keys()].reverse();
  const marks = (x, y) => (sameCell(maze.start, [x, y]) ? "S" : "") + (draft.isGoal(x, y) ? "G" : "");
  const posts = (y) => `o${xs.map((x) => (hasWall(maze, x + 0.5, y) ? "---o" : "   o")).join("")}`;
  const cells = (y) =>
    `${xs.map((x) => (hasWall(maze, x, y + 0.5) ? "|" : " ") + marks(x, y).padStart(2).padEnd(3)).join("")}|`;
  const squares = (y) => xs.map((x) => marks(x, y)[0] ?? Number(draft.isBlock(x, y))).join(",");
  const lines = maze.solid
    ? [`# rows=${maze.height} columns=${maze.width} wall=1`, ...ys.map(squares)]
    : [posts(maze.height), ...ys.flatMap((y) => [cells(y), posts(y)])];
  return [new Blob([`${lines.join("\n")}\n`], { type: "text/plain" }), maze.solid ? ".csv" : ".txt"];
}

class Saving {
  /** The drawing that was last saved in a format that holds only part of it. */
  partlySaved = null;
  changedOnDisk = false;
  /** Once the file is written, its unknown walls are settled. */
  hasWritten = false;
  /** Each save or download waits for the one before, so that only one question is ever open. */
  queue = [];

  /** `version` is the file as this page last saw it. With a `problem`, it no longer holds this maze. */
  constructor(draft, connection, { name, version, problem, folder, formats, assumptions }) {
    Object.assign(this, { draft, connection, formats, version, name, saved: problem ? null : draft.text });
    if (problem) toast(problem);
    $("#format").append(...formats.map(([value, title]) => element("option", { value }, title)));
    $("#folder").textContent = $("#folder").title = `Saves in ${folder}`;
    $("#assumptions").hidden = !assumptions.length;
    $("#assumptions ol").append(...assumptions.map((text) => element("li", {}, unbroken(sentence(text)))));
    $("#name").value = name;
    $("#name").oninput = () => this.matchFormat();
    $("#format").onchange = () => this.matchName();
    $("#file").onsubmit = reportingErrors(() => this.enqueue(this.save));
    $("#download").onclick = reportingErrors(() => this.enqueue(this.download));
    addEventListener("beforeunload", (event) => this.isDirty && event.preventDefault());
    // A file of a kind that we only read is saved under a new name, unless the user insists.
    if (!this.matchFormat() && version) this.matchName();
  }

  get isDirty() {
    return this.draft.settled.text !== this.saved;
  }

  get request() {
    const maze = this.draft.stored;
    if (this.hasWritten) maze.unknownWalls = 0;
    return { maze, name: $("#name").value, format: $("#format").value };
  }

  /** A second press, with nothing changed since the first, is dropped. */
  async enqueue(action) {
    const { queue } = this;
    const key = JSON.stringify([action.name, this.request]);
    if (queue.some((turn) => turn.key === key)) return;
    const run = async () => {
      if (this.connection.trouble) return this.downloadOffline(this.connection.trouble);
      return action.call(this).catch((error) => this.downloadOffline(error));
    };
    const done = queue.length ? queue.at(-1).done.then(run, run) : run();
    queue.push({ key, done });
    return done.finally(() => queue.shift());
  }

  async checkFile() {
    const { version } = this;
    const { changed } = await (await post("status", { version })).json();
    if (version !== this.version || this.queue.length) return;
    this.changedOnDisk = changed;
    this.show();
  }

  matchFormat() {
    const name = $("#name").value.toLowerCase();
    const format = this.formats.find(([, , suffixes]) => suffixes.some((suffix) => name.endsWith(suffix)));
    if (format) $("#format").value = format[0];
    return format;
  }

  matchName() {
    const [, , suffixes] = this.formats.find(([value]) => value === $("#format").value);
    $("#name").value = $("#name").value.replace(/\.[^.]*$/, "") + suffixes[0];
  }

  async save() {
    const { draft, version } = this;
    const { text, cutOff } = draft;
    const request = { ...this.request, version, cutOff: cutOff && `The smaller size cuts off ${cutOff}.` };
    let answer = await (await post("save", request)).json();
    for (let again = ""; answer.question; again = "The file changed while you were asked.\n\n") {
      if (!(await ask("Save", again + answer.question))) return;
      answer = await (await post("save", { ...request, sure: answer.token })).json();
    }
    const { name, holds } = answer;
    $("#name").value = name;
    if (holds !== "nothing" || name === this.name) {
      Object.assign(this, { name, version: answer.version, changedOnDisk: false, hasWritten: true });
      Object.assign(this, { saved: holds === "all" ? text : null, partlySaved: holds === "part" ? text : null });
      $("#assumptions").hidden = true;
    }
    if (holds === "all" && draft.text === text) draft.uncut = null;
    draft.commit();
    toast(holds === "all" ? `Saved ${name}` : `Wrote ${name}. To keep the whole maze, save it in another format too.`);
  }

  async download() {
    const { request } = this;
    const { name, question } = await (await post("preview", request)).json();
    if (question && !(await ask("Download", question))) return;
    download(await (await post("download", request)).blob(), name);
  }

  async downloadOffline(error) {
    if (!error.offline) throw error;
    const [blob, suffix] = plainFile(this.draft);
    const name = $("#name").value.replace(/\.[^.]*$/, "") + suffix;
    const { heading, goals, start, solid } = this.draft.maze;
    const lost = [
      heading !== "north" && "the start's heading",
      !goals.length && "a maze without a goal",
      solid && this.draft.isGoal(...start) && "a goal on the start",
      this.request.maze.unknownWalls && "unknown walls",
      this.draft.cutOff && "what the smaller size cuts off",
    ].filter(Boolean);
    const loss = lost.length
      ? ` It cannot hold ${new Intl.ListFormat("en", { type: "disjunction" }).format(lost)}.`
      : "";
    if (await ask("Download", `${error.message} The page can still give you the maze as ${name}.${loss}`))
      download(blob, name);
  }

  show() {
    $("#title").textContent = this.name;
    document.title = `${this.name} · Tremaux`;
    if (this.changedOnDisk) setBadge($("#dirty"), "changed on disk", "bad");
    else if (this.draft.settled.text === this.partlySaved) setBadge($("#dirty"), "partly saved", "bad");
    else setBadge($("#dirty"), this.isDirty ? "edited" : this.version ? "saved" : "new");
  }
}
