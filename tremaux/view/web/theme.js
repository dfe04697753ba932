// The colours of theme.css, for drawing on a canvas.

const FONT = getComputedStyle(document.body).fontFamily;
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** The colour that is `share` of the way from `from` to `to`. */
function mix(from, to, share) {
  const ends = channels(to);
  const blend = channels(from).map((value, n) => Math.round(value + (ends[n] - value) * share));
  return "#" + blend.map((value) => value.toString(16).padStart(2, "0")).join("");
}

/** A user's colour as a floor: the more it is like the ink, the more it is softened. */
function softened(colour) {
  const brightness = (hex) => channels(hex).reduce((sum, value, n) => sum + value * [0.3, 0.59, 0.11][n], 0) / 255;
  return mix(theme.floor, colour, 0.9 - 0.65 * Math.abs(brightness(colour) - brightness(theme.floor)));
}

const theme = {
  system: matchMedia("(prefers-color-scheme: dark)"),
  onchange() {},

  use(dark) {
    this.dark = dark;
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
    const style = document.styleSheets[0].cssRules[0].style;
    for (const name of Array.from(style).filter((name) => name.startsWith("--"))) {
      this[name.slice(2)] = style.getPropertyValue(name).match(/#\w{6}/g)[dark ? 1 : 0];
    }
    this.ramp = Array.from({ length: 48 }, (_, n) => mix(this.low, this.high, n / 47));
    this.foggyRamp = this.ramp.map((colour) => mix(this.fog, colour, 0.38));
    this.onchange();
  },

  toggle() {
    this.use(!this.dark);
  },
};
theme.use(theme.system.matches);
theme.system.addEventListener("change", () => theme.use(theme.system.matches));

