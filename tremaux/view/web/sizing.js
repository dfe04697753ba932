// The editor's fields for the maze's width and height.

class Sizing {
  constructor(draft, maxSide) {
    Object.assign(this, { draft, maxSide, fields: [$("#width"), $("#height")] });
    for (const field of this.fields) Object.assign(field, { max: maxSide, onchange: () => this.take() });
    // A new size shifts the cards. If that came as a button was pressed, the click would miss it.
    // So the field keeps the focus until the click is whole, and the size is taken just before it.
    const leavesField = ({ target }) =>
      this.fields.includes(document.activeElement) && target.closest("button, summary");
    addEventListener("mousedown", (event) => leavesField(event) && event.preventDefault());
    addEventListener(
      "click",
      (event) => {
        if (!leavesField(event)) return;
        this.take();
        document.activeElement.blur();
      },
      true,
    );
  }

  get size() {
    return [this.draft.maze.width, this.draft.maze.height];
  }

  /** Applies the size in the fields. */
  take() {
    const typed = this.fields.map((field, n) => Math.round(field.valueAsNumber) || this.size[n]);
    const size = typed.map((cells) => clamp(cells, 1, this.maxSide));
    if (!sameCell(size, typed)) toast(`A side has from 1 to ${this.maxSide} cells.`);
    if (!sameCell(size, this.size)) this.draft.resize(...size);
    this.shown = null;
    this.draft.commit();
  }

  /** What is being typed stays, unless the maze has changed its size. */
  show() {
    const {
      size,
      draft: { cutOff },
    } = this;
    if (String(size) !== this.shown)
      this.fields.forEach((field, n) => {
        field.value = size[n];
      });
    this.shown = String(size);
    $("#cut").textContent = cutOff && `This size cuts off ${cutOff}. Until you save, a larger size brings that back.`;
  }
}
