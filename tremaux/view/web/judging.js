// The route and the breaches of the rules. editor.py finds them, so the rules are written once.

const NO_VERDICT = { route: [], breaches: [] };
const VERDICT_DUE_MS = 500; // the last verdict stays this long, or it would flicker as one draws

class Judging {
  verdict = NO_VERDICT;
  /** The request that `verdict` answers. */
  judged = null;

  constructor(draft, connection, redraw) {
    Object.assign(this, { draft, connection, redraw });
    $("#contest").onchange = () => this.update();
  }

  get request() {
    return JSON.stringify({ maze: this.draft.stored, contest: $("#contest").value });
  }

  /** One request at a time, and always one more for the latest drawing. */
  async update() {
    if (this.connection.trouble) return this.dropIfStale();
    if (this.asking) return;
    this.asking = true;
    for (let { request } = this; request !== this.judged; { request } = this) {
      const overdue = setTimeout(() => this.dropIfStale(), VERDICT_DUE_MS);
      try {
        this.show(await (await post("judge", JSON.parse(request))).json(), request);
      } catch (error) {
        this.dropIfStale();
        this.connection.note(error);
        report(error);
        break;
      } finally {
        clearTimeout(overdue);
      }
    }
    this.asking = false;
  }

  dropIfStale() {
    if (this.request === this.judged) return;
    Object.assign(this, { verdict: NO_VERDICT, judged: null });
    setFigures($("#figures"), [["Shortest", "unknown"]]);
    setBadge($("#legal"), "not checked");
    $("#contest option").textContent = "auto";
    $("#breaches").replaceChildren();
    this.redraw();
  }

  show(verdict, judged) {
    Object.assign(this, { verdict, judged });
    const { route, breaches, contest } = verdict;
    const { maze } = this.draft;
    const turns = route.slice(1, -2).filter(([x], n) => (x % 1 === 0) !== (route[n + 2][0] % 1 === 0)).length;
    setFigures(
      $("#figures"),
      route.length
        ? [routeFigure("Shortest", route), ["Turns", formatNumber(turns)]]
        : [["Shortest", maze.goals.length ? "no route" : "no goal"]],
    );
    $("#contest option").textContent = $("#contest").value ? "auto" : `auto: ${contest}`;
    setBadge($("#legal"), breaches.length ? `${breaches.length} broken` : "all kept", breaches.length ? "bad" : "good");
    $("#breaches").replaceChildren(
      ...breaches.map(({ message }, n) =>
        element("li", {}, element("b", {}, String(n + 1)), unbroken(sentence(message))),
      ),
    );
    this.redraw();
  }
}
