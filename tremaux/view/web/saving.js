// The editor's file card: name, format, Save and Download.

const sentence = (text) => text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/([^.])$/, "$1.");

function toast(text) {
  Object.assign($("#toast"), { textContent: text, hidden: false });
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => { $("#toast").hidden = true; }, 2000 + 60 * text.length);
}

/** An action whose failure is told to the user. */
const guarded = (action) => (event) => {
  event?.preventDefault();
  return action().catch((error) => toast(sentence(error.message)));
};

function ask(question) {
  const dialog = $("#confirm");
  $("#question").textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === "yes"); });
}

class Saving {
  constructor(draft, { name, exists, folder, formats }) {
    Object.assign(this, { draft, formats, exists, name, saved: draft.text });
    $("#format").append(...formats.map(([value, title]) => element("option", { value }, title)));
    $("#folder").textContent = $("#folder").title = `Saves in ${folder}`;
    $("#name").value = name;
    $("#name").oninput = () => this.matchFormat();
    $("#format").onchange = () => this.matchName();
    $("#file").onsubmit = guarded(() => this.save());
    $("#download").onclick = guarded(() => this.download());
    addEventListener("beforeunload", (event) => this.isDirty && event.preventDefault());
    // A file of a kind that we only read is saved under a new name, unless the user insists.
    if (!this.matchFormat() && exists) this.matchName();
  }

  get isDirty() { return this.draft.settled !== this.saved; }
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
    const { request } = this, text = this.draft.text;
    const { question } = await (await post("save", request)).json();
    if (question && !(await ask(question))) return;
    if (question) await post("save", { ...request, sure: true });
    if (request.format === "svg") return toast(`Drew ${request.name}. To keep the maze, save it in another format too.`);
    Object.assign(this, { saved: text, name: request.name, exists: true });
    this.show();
    toast(`Saved ${request.name}`);
  }

  async download() {
    const { request } = this;
    download(await (await post("download", request)).blob(), request.name);
  }

  show() {
    $("#title").textContent = this.name;
    document.title = `${this.name} · Tremaux`;
    setBadge($("#dirty"), this.isDirty ? "edited" : this.exists ? "saved" : "new");
  }
}

