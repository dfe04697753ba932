// The editor's Run: a dialog that shows the run's progress, and then its replay.

const PROGRESS_EVERY_MS = 250;

class Trial {
  /** Names the run that is under way, if there is one. */
  id = null;

  constructor(draft, explorers) {
    Object.assign(this, { draft, dialog: $("#trial"), frame: $("#trial iframe") });
    $("#explorer").append(...explorers.map((name) => element("option", { value: name }, name)));
    $("#explore").onclick = reportingErrors(() => this.run());
    addEventListener("pagehide", () => this.cancel());
    this.dialog.onclose = () => {
      if (this.dialog.open) return; // the event comes late, and another run may have begun
      this.cancel();
      Object.assign(this.frame, { onload: null, srcdoc: "" });
      $("#maze").focus();
    };
  }

  async run() {
    const id = Math.random();
    const explorer = $("#explorer").value;
    this.id = id;
    $("#running h2").textContent = `Running ${explorer}`;
    this.showReplay(false);
    this.dialog.showModal();
    this.follow(id);
    try {
      const page = await (await post("explore", { id, maze: this.draft.stored, explorer, dark: theme.dark })).text();
      if (id === this.id && this.dialog.open) this.play(page);
    } catch (error) {
      if (id !== this.id) return;
      this.dialog.close();
      throw error;
    }
  }

  async follow(id) {
    const began = performance.now();
    for (let progress = {}; id === this.id; ) {
      const { moves, seen } = progress;
      const seconds = Math.floor((performance.now() - began) / 1000);
      const done = seen ? `${plural(moves, "move")} · ${plural(seen, "cell")} seen` : "Starting";
      $("#progress").textContent = `${done} · ${seconds} s`;
      await sleep(PROGRESS_EVERY_MS);
      if (id === this.id)
        progress = await post("progress", { id }).then(
          (answer) => answer.json(),
          () => progress,
        );
    }
  }

  cancel() {
    const { id } = this;
    this.id = null;
    // If Tremaux has ended, so has the run.
    if (id !== null) post("cancel", { id }, { keepalive: true }).catch(() => {});
  }

  play(page) {
    const { frame, dialog } = this;
    this.id = null;
    this.showReplay(true);
    frame.srcdoc = page;
    frame.onload = () => {
      frame.contentWindow.focus();
      frame.contentWindow.addEventListener(
        "keydown",
        ({ key }) => key === "Escape" && !$("dialog[open]", frame.contentDocument) && dialog.close(),
      );
    };
  }

  showReplay(shown) {
    $("#running").hidden = shown;
    $("#leave").hidden = this.frame.hidden = !shown;
  }
}
