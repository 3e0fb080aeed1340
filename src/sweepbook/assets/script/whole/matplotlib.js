// A matplotlib figure, joined from its parts. model/matplotlib_svg.py describes them.

const SVG = "http://www.w3.org/2000/svg";
const UNITS_PER_POINT = 10;

export class MatplotlibFigure {
  /** @param {string} prefix What makes this figure's ids unique in the page. */
  constructor(prefix) {
    this.prefix = prefix;
    this.element = Object.assign(document.createElement("div"), { className: "matplotlib-figure" });
    this.element.innerHTML = `<svg><rect width="100%" height="100%"/><defs/><g transform="scale(1 -1)" stroke-linejoin="round"/></svg>`;
    this.svg = this.element.querySelector("svg");
    /** Each part that is drawn, by its name. @type {Map<string, {markup: string, group: Element}>} */
    this.drawn = new Map();
  }

  /** Only the parts that have changed are parsed again. @param {Record<string, string>} parts @param {string} glyphs */
  show({ frame, ...parts }, glyphs) {
    const [background, defs, drawing] = this.svg.children;
    if (!defs.firstChild) defs.innerHTML = glyphs.replaceAll("~", this.prefix);
    if (frame !== this.frame) {
      this.frame = frame;
      const [, [left, bottom, right, top], fill] = JSON.parse(frame);
      this.svg.setAttribute("viewBox", `${left} ${-top} ${right - left} ${top - bottom}`);
      for (const [name, value] of Object.entries({ x: left, y: -top, fill })) background.setAttribute(name, value);
      this.element.style.setProperty("--points", String((right - left) / UNITS_PER_POINT));
      this.element.style.setProperty("--shape", String((right - left) / (top - bottom)));
    }
    const before = this.drawn;
    this.drawn = new Map();
    for (const [name, markup] of Object.entries(parts)) {
      const group = before.get(name)?.group ?? document.createElementNS(SVG, "g");
      if (before.get(name)?.markup !== markup) group.innerHTML = markup.replaceAll("~", this.prefix);
      this.drawn.set(name, { markup, group });
    }
    if (String([...before.keys()]) !== String(Object.keys(parts))) {
      drawing.replaceChildren(...[...this.drawn.values()].map(({ group }) => group));
    }
  }

  /** It looks the same in each theme, and scales by itself. */
  redraw() {}

  /** @param {number} scale */
  picture(scale) {
    const { width, height } = this.svg.getBoundingClientRect();
    const copy = /** @type {Element} */ (this.svg.cloneNode(true));
    copy.setAttribute("width", String(width * scale));
    copy.setAttribute("height", String(height * scale));
    return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  }

  remove() {
    this.element.remove();
  }
}
