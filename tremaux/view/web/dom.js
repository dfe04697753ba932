// Small tools for both pages. Users' text enters a page only as text nodes.

const $ = (selector, root = document) => root.querySelector(selector);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const NUMBERS = new Intl.NumberFormat("en", { signDisplay: "negative" });
const formatNumber = (number) => NUMBERS.format(number);
const plural = (number, noun) => `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
const sentence = (text) =>
  text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/([^.])$/, "$1.");
/** Text in which no line breaks within a cell's coordinates. */
const unbroken = (text) => text.replace(/(\d,) (-?\d+\))/g, "$1\u00a0$2");

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS($("svg").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function setIcon(button, name) {
  if ($("use", button)) return $("use", button).setAttribute("href", `#i-${name}`);
  if (!button.textContent) button.ariaLabel = button.title;
  const use = svgElement("use", { href: `#i-${name}` });
  button.prepend(svgElement("svg", { class: "icon", "aria-hidden": true }, use));
}

function showIcons(root) {
  for (const button of root.querySelectorAll("[data-icon]")) setIcon(button, button.dataset.icon);
}

function setBadge(badge, text, tone = "") {
  if (badge.textContent !== text) badge.textContent = text;
  badge.className = `badge ${tone}`;
}

/** Each row is a label, a value, and perhaps a remark in small type. */
function setFigures(list, rows) {
  list.replaceChildren(
    ...rows.map(([label, value, remark = ""]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, value, " ", element("small", {}, remark))),
    ),
  );
}

/** A row for `setFigures`. A racing line has two points more than its route has moves. */
const routeFigure = (label, line) => [label, formatNumber(line.length - 2), line.length === 3 ? "move" : "moves"];

function download(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Throttles `draw` to one call for each animation frame. */
function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame((now) => {
      asked = false;
      draw(now);
    });
  };
}

/** Gives a canvas one pixel for each of the screen's, and returns its context. */
function fitCanvas(canvas) {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return canvas.getContext("2d");
}

/** Clears a canvas, and returns a context that draws in CSS pixels. */
function clearCanvas(canvas) {
  const context = fitCanvas(canvas);
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Keys are named as `event.key` in lower case, after "mod+" if Ctrl or Cmd is held. */
function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const name = (event.ctrlKey || event.metaKey ? "mod+" : "") + event.key?.toLowerCase();
    // A list or a field keeps its plain keys, and a text field its own undo too.
    const typing = event.target.matches(name.startsWith("mod+") ? "[type=text]" : "select, input:not([type=range])");
    // A dialog's button keeps the focus for a frame after the dialog has closed.
    const pressing = event.target.matches("button:not(dialog button), summary") && [" ", "enter"].includes(name);
    const taken = (typing && !["escape", "mod+s"].includes(name)) || pressing;
    if (!actions[name] || taken || event.altKey || $("dialog[open]")) return;
    event.preventDefault();
    actions[name](event);
  });
}

function bindButton(selector, key, action) {
  $(selector).onclick = action;
  bindKeys({ [key]: action });
}

/** `options` are those of `fetch`. */
async function post(route, request = {}, options = {}) {
  const response = await fetch(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    ...options,
  }).catch(() => {
    throw Object.assign(new Error("Tremaux is no longer running."), { offline: true });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Sets up the controls that both pages have, and returns the data that came with this one. */
async function openPage() {
  showIcons(document);
  // A clicked button lets go of the keyboard, so that Space stays play and pause.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur(), true);
  bindButton("#theme", "t", () => theme.toggle());
  bindButton("#help", "?", () => $("#keys").showModal());
  const text = atob($("#data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
