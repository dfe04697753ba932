// The cards that list a run's incidents, a race's runs and a program's warnings.

const INCIDENTS_A_PAGE = 100;

const signOfAttempt = ({ scored, ended, reached_goal: arrived }) =>
  scored ? "goal" : arrived ? "untimed" : ended ? "crash" : "placed";
const colourOfAttempt = (attempt) => (attempt.ended ? STYLE.signs[signOfAttempt(attempt)].colour : "mouse");
const toneOfAttempt = ({ scored, reached_goal: arrived }) => (scored ? "good" : arrived ? "" : "bad");

function listRow(onclick, kind, colour, text, aside, remark = "") {
  const shape = svgElement("polygon", { points: STYLE.signs[kind].points.join(" "), fill: `var(--${colour})` });
  return element(
    "li",
    {},
    element(
      "button",
      { onclick },
      svgElement("svg", { viewBox: "-1 -1 2 2" }, shape),
      element("span", { className: "grow" }, unbroken(text)),
      element("span", { className: "aside soft" }, aside),
      element("small", { className: "soft", hidden: !remark }, remark),
    ),
  );
}

function scrollToRow(list, row) {
  if (!row) return;
  list.scrollTop = clamp(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight, row.offsetTop);
}

/** A long list comes in pages. It turns to the latest incident whenever that changes. */
class IncidentList {
  page = 0;

  constructor(card, run, player) {
    Object.assign(this, { card, run, player, list: $("ol", card) });
    $(".earlier", card).onclick = () => this.turnPage(-1);
    $(".later", card).onclick = () => this.turnPage(1);
    // The list's height is known only once the cards round it are filled.
    new ResizeObserver(() => scrollToRow(this.list, $(".current", this.list))).observe(this.list);
  }

  turnPage(by) {
    this.page += by;
    this.draw();
    this.list.scrollTop = 0;
  }
  draw() {
    const { card, list, run, player } = this;
    const total = run.incidents.length;
    const current = run.incidentsSoFar - 1;
    const moved = current !== this.current;
    if (moved) this.page = Math.floor(Math.max(0, current) / INCIDENTS_A_PAGE);
    const first = this.page * INCIDENTS_A_PAGE;
    const last = Math.min(total, first + INCIDENTS_A_PAGE);
    const state = [first, total, current].join();
    if (state === this.state) return;
    card.hidden = !total;
    $("h3", card).textContent =
      total > INCIDENTS_A_PAGE
        ? `Events ${formatNumber(first + 1)}–${formatNumber(last)} of ${formatNumber(total)}`
        : plural(total, "event");
    Object.assign($(".earlier", card), { hidden: total <= INCIDENTS_A_PAGE, disabled: !first });
    Object.assign($(".later", card), { hidden: total <= INCIDENTS_A_PAGE, disabled: last === total });
    if (first !== this.first || last - first !== list.children.length) {
      list.replaceChildren(
        ...run.incidents
          .slice(first, last)
          .map((incident) =>
            listRow(
              () => player.show(run, incident),
              incident.kind,
              STYLE.signs[incident.kind].colour,
              incident.text,
              player.timed
                ? `${player.positionOf(run, incident).toFixed(1)} s`
                : formatNumber(run.steps[incident.step].moves),
            ),
          ),
      );
    }
    [...list.children].forEach((row, n) => {
      row.className = first + n === current ? "current" : first + n > current ? "ahead" : "";
    });
    if (moved && total) scrollToRow(list, list.children[Math.max(0, current - first)]);
    Object.assign(this, { current, first, state });
  }
}

class AttemptList {
  constructor(card, run, player) {
    Object.assign(this, { card, run, player, list: $("ol", card) });
    new ResizeObserver(() => scrollToRow(this.list, this.list.children[this.begun])).observe(this.list);
  }

  draw() {
    const { card, list, run, player } = this;
    const { attempts } = run.facts;
    const current = attempts.indexOf(run.underWay);
    const content = attempts.map(({ result }) => result).join();
    const begun = attempts.indexOf(run.attempt);
    if (content !== this.content) {
      card.hidden = !attempts.length;
      list.replaceChildren(
        ...attempts.map((attempt) =>
          listRow(
            () => player.show(run, attempt.began),
            signOfAttempt(attempt),
            colourOfAttempt(attempt),
            attempt.title,
            attempt.result,
            attempt.reason && sentence(attempt.reason),
          ),
        ),
      );
    }
    [...list.children].forEach((row, n) => {
      row.className = n === current ? "current" : n > begun ? "ahead" : "";
    });
    if (begun !== this.begun) scrollToRow(list, list.children[begun]);
    Object.assign(this, { content, begun });
  }
}

class WarningList {
  constructor(card, run) {
    Object.assign(this, { card, run });
  }

  /** They all come together, as the run ends. */
  draw() {
    const { card } = this;
    const { warnings } = this.run.facts;
    if (!card.hidden || !warnings?.length) return;
    card.hidden = false;
    $("h3", card).textContent = plural(warnings.length, "warning");
    $("ol", card).append(...warnings.map((text) => element("li", {}, text)));
  }
}
