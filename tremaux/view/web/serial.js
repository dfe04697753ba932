// What the program has printed up to the player's time.

const SERIAL_LINES_SHOWN = 200;
const SERIAL_LINE_LENGTH = 2000;

class SerialMonitor {
  constructor(card, run, player) {
    Object.assign(this, { card, run, player, list: $("ol", card), rows: new Map() });
    $(".save", card).onclick = () =>
      download(new Blob([run.trajectory.serial.text], { type: "text/plain" }), "serial.txt");
    new ResizeObserver(() => {
      this.list.scrollTop = this.list.scrollHeight;
    }).observe(this.list);
  }

  draw() {
    const { run, list } = this;
    const { text, pieces, lines } = run.trajectory.serial;
    const end = pieces[run.isOver ? pieces.length - 1 : countUntil(pieces, run.seconds) - 1]?.[1] ?? 0;
    this.card.hidden = !text;
    if (end === this.end) return;
    this.end = end;
    const last = bisect(lines, ([, start]) => start < end);
    const first = Math.max(0, last - SERIAL_LINES_SHOWN);
    const rows = new Map();
    for (let n = first; n < last; n++) {
      const [seconds, start] = lines[n];
      const stop = Math.min(end, lines[n + 1]?.[1] ?? end);
      const key = `${start} ${stop}`;
      const shown =
        (stop - start > SERIAL_LINE_LENGTH ? "…" : "") + text.slice(Math.max(start, stop - SERIAL_LINE_LENGTH), stop);
      rows.set(key, this.rows.get(key) ?? this.row(seconds, shown));
    }
    this.rows = rows;
    $("h3", this.card).textContent = first
      ? `Serial, the last ${last - first} of ${formatNumber(last)} lines`
      : "Serial";
    list.replaceChildren(...rows.values());
    list.scrollTop = list.scrollHeight;
  }

  row(seconds, text) {
    const time = element(
      "button",
      { title: "Go to this line", tabIndex: -1, onclick: () => this.player.showTime(this.run, seconds) },
      seconds.toFixed(2),
    );
    return element("li", {}, time, element("span", {}, text.replace(/\n$/, "")));
  }
}
