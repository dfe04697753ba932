// The editor's file card: name, format, Save and Download.

const sentence = (text) => text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/([^.])$/, "$1.");

function toast(text) {
  Object.assign($("#toast"), { textContent: text, hidden: false });
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => { $("#toast").hidden = true; }, 2000 + 60 * text.length);
}

const report = (error) => toast(sentence(error.message) + (error.offline ? " Download still keeps your work." : ""));

/** An action whose failure is told to the user. */
const guarded = (action) => (event) => {
  event?.preventDefault();
  return action().catch(report);
};

function ask(verb, question) {
  const dialog = $("#confirm");
  $("h2", dialog).textContent = `${verb}?`;
  $("#sure").textContent = verb;
  $("#question").textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === "yes"); });
}

/** The maze as contest text, or as CSV if it has blocks, for when Tremaux cannot write it. */
function plainFile(draft) {
  const { maze } = draft, xs = [...Array(maze.width).keys()], ys = [...Array(maze.height).keys()].reverse();
  const marks = (x, y) => (sameCell(maze.start, [x, y]) ? "S" : "") + (draft.isGoal(x, y) ? "G" : "");
  const posts = (y) => `o${xs.map((x) => (hasWall(maze, x + 0.5, y) ? "---o" : "   o")).join("")}`;
  const cells = (y) => `${xs.map((x) => (hasWall(maze, x, y + 0.5) ? "|" : " ") + marks(x, y).padStart(2).padEnd(3)).join("")}|`;
  const lines = maze.solid
    ? ys.map((y) => xs.map((x) => marks(x, y)[0] ?? Number(draft.isBlock(x, y))).join(","))
    : [posts(maze.height), ...ys.flatMap((y) => [cells(y), posts(y)])];
  return [new Blob([`${lines.join("\n")}\n`], { type: "text/plain" }), maze.solid ? ".csv" : ".txt"];
}

class Saving {
  /** `version` is the file as this page last saw it. With a `problem`, it no longer holds this maze. */
  constructor(draft, { name, version, problem, folder, formats }) {
    Object.assign(this, { draft, formats, version, name, saved: problem ? null : draft.text });
    if (problem) toast(problem);
    $("#format").append(...formats.map(([value, title]) => element("option", { value }, title)));
    $("#folder").textContent = $("#folder").title = `Saves in ${folder}`;
    $("#name").value = name;
    $("#name").oninput = () => this.matchFormat();
    $("#format").onchange = () => this.matchName();
    $("#file").onsubmit = guarded(() => this.save().catch((error) => this.rescue(error)));
    $("#download").onclick = guarded(() => this.download().catch((error) => this.rescue(error)));
    addEventListener("beforeunload", (event) => this.isDirty && event.preventDefault());
    // A file of a kind that we only read is saved under a new name, unless the user insists.
    if (!this.matchFormat() && version) this.matchName();
  }

  get isDirty() { return this.draft.settled.text !== this.saved; }
  get request() { return { maze: this.draft.stored, name: $("#name").value, format: $("#format").value }; }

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
    const { draft, version } = this, { text, cutOff } = draft;
    const request = { ...this.request, version, cutOff: cutOff && `The smaller size cuts off ${cutOff}.` };
    let answer = await (await post("save", request)).json();
    if (answer.question) {
      if (!(await ask("Save", answer.question))) return;
      answer = await (await post("save", { ...request, sure: true })).json();
    }
    $("#name").value = answer.name;
    const [, , , opensAgain] = this.formats.find(([value]) => value === request.format);
    if (!opensAgain) return toast(`Wrote ${answer.name}. To keep the maze, save it in another format too.`);
    Object.assign(this, answer, { saved: text });
    draft.uncut = null;
    draft.commit();
    toast(`Saved ${answer.name}`);
  }

  async download() {
    const { request } = this, { name, question } = await (await post("preview", request)).json();
    if (question && !(await ask("Download", question))) return;
    download(await (await post("download", request)).blob(), name);
  }

  async rescue(error) {
    if (!error.offline) throw error;
    const [blob, suffix] = plainFile(this.draft), name = $("#name").value.replace(/\.[^.]*$/, "") + suffix;
    const turned = this.draft.maze.heading === "north" ? "" : " It cannot hold the start's heading.";
    if (await ask("Download", `${error.message} The page can still give you the maze as ${name}.${turned}`)) download(blob, name);
  }

  show() {
    $("#title").textContent = this.name;
    document.title = `${this.name} · Tremaux`;
    setBadge($("#dirty"), this.isDirty ? "edited" : this.version ? "saved" : "new");
  }
}

