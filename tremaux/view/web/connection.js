// Whether the editor's command still answers. The page says so for as long as it does not.

const CHECK_EVERY_MS = 1500;
const CHECK_DUE_MS = 8000;

class Connection {
  /** Why Tremaux cannot be asked, as an error, or null. */
  trouble = null;

  /** `check()` makes some request of Tremaux. */
  constructor(check, onchange) {
    Object.assign(this, { check, onchange });
    setTimeout(() => this.watch(), CHECK_EVERY_MS);
  }

  async watch() {
    const silence = Object.assign(new Error("Tremaux is not answering. Is the command suspended?"), { offline: true });
    const overdue = setTimeout(() => this.note(silence), CHECK_DUE_MS);
    await this.check().then(
      () => this.note(null),
      (error) => this.note(error),
    );
    clearTimeout(overdue);
    setTimeout(() => this.watch(), CHECK_EVERY_MS);
  }

  /** Takes what a request ended with. A refusal is an answer too. */
  note(error) {
    const trouble = error?.offline ? error : null;
    if (trouble?.message === this.trouble?.message) return;
    this.trouble = trouble;
    $("#offline").hidden = !trouble;
    $("#trouble").textContent = trouble
      ? `${trouble.message} This page cannot find the route, check the rules or save. Download still keeps your work.`
      : "";
    this.onchange();
  }
}
