// Notes as the text that fits a cell. labels.py does the same for pictures.
// Every digit that is drawn is true: a number is rounded to fit, and is never split between lines.

const MAX_NOTE_LENGTH = 200;
const MAX_EXACT_DECIMALS = 6;
const NUMBER_OR_CHARACTER = /-?\d+(?:\.\d+)?(?:e-?\d+|[kMG]$)?|./gsu;

const lengthOf = (text) => [...text].length;
const cut = (text, room) =>
  text.length <= room || lengthOf(text) <= room ? text : `${[...text].slice(0, room - 1).join("")}…`;

/** The most exact way to write `value` in at most `room` characters. */
function numberText(value, room) {
  if (!value) return "0";
  for (const text of numberForms(value)) if (text.length <= room) return text;
  return "…";
}

function* numberForms(value) {
  const power = Number(value.toExponential().split("e")[1]);
  const thousands = Math.floor(power / 3);
  if (power > -5 && power < 16) {
    for (let decimals = 0; decimals <= MAX_EXACT_DECIMALS; decimals++) {
      if (Math.abs(value.toFixed(decimals) - value) > 1e-15 * Math.abs(value)) continue;
      yield value.toFixed(decimals);
      break;
    }
    for (let decimals = Math.max(1, 2 - power); decimals >= Math.max(0, -power); decimals--)
      yield value.toFixed(decimals);
  }
  if (power >= 3 && power < 12) {
    for (let decimals = 2 - (power % 3); decimals >= 0; decimals--)
      yield (value / 1000 ** thousands).toFixed(decimals) + "kMG"[thousands - 1];
  }
  for (const decimals of [2, 1, 0]) yield value.toExponential(decimals).replace("+", "");
}

/** Notes wrapped and cut to fit a cell, and the size to write them in. The pointer shows them in full. */
function fitLabel(notes, cellPx, onCell) {
  const rule = STYLE.label;
  const minSize = rule.min_px / cellPx;
  const maxSize = Math.min(rule.size, rule.max_px / cellPx) * (onCell ? 1 : 0.75);
  const across = Math.max(3, Math.ceil(rule.width / minSize));
  const down = Math.max(1, Math.floor(rule.height / minSize));
  const texts = notes.map((note) => (typeof note === "string" ? cut(note, MAX_NOTE_LENGTH) : numberText(note, across)));
  const perLine = Math.min(across, Math.max(5, Math.ceil(Math.sqrt(2 * lengthOf(texts.join(""))))));
  const all = texts.flatMap((text) => wrapped(text, perLine));
  const shown = all.slice(0, down);
  if (all.length > down) shown[down - 1] = `${wrapped(shown[down - 1], perLine - 1)[0]}…`;
  const lines = shown.map((line) => cut(line, across));
  const longest = Math.max(1, ...lines.map(lengthOf));
  return [lines, Math.max(minSize, Math.min(maxSize, rule.width / longest, rule.height / lines.length))];
}

function wrapped(text, perLine) {
  const lines = [];
  for (const piece of text.match(NUMBER_OR_CHARACTER) ?? []) {
    if (lines.length && lengthOf(lines.at(-1) + piece) <= perLine) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines;
}
