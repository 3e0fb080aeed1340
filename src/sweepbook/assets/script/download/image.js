// The figure as a PNG. Titles and legends are HTML, which Plotly's own export would leave out.

const MARGIN = 18;
const GAP = 22;
const LINE = 20;
const SWATCH = [28, 12];
const PANEL_PIXELS = 1200;
/** An SVG drawn as an image has none of the page's fonts, so the words around it do without them too. */
const FACE = "system-ui, sans-serif";

const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** @param {string} src */
async function picture(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

/** @param {SVGElement} svg */
function svgPicture(svg, width, height) {
  const copy = svg.cloneNode(true);
  copy.setAttribute("width", width);
  copy.setAttribute("height", height);
  const text = new XMLSerializer().serializeToString(copy).replace(/var\((--\w+)\)/g, (_, name) => color(name));
  return picture(`data:image/svg+xml,${encodeURIComponent(text)}`);
}

/** All that a panel shows. It reads the page before it waits for anything, so that no move gets in between. */
async function capture(panel, scale) {
  const { width, height } = panel.graph._fullLayout;
  const entries = [...panel.element.querySelectorAll(".legend li")].map(async (item) => ({
    label: item.textContent,
    swatch: item.firstElementChild && (await svgPicture(item.firstElementChild, ...SWATCH)),
  }));
  const layers = [Plotly.toImage(panel.graph, { width, height, scale }).then(picture)];
  if (panel.ghost) layers.push(svgPicture(panel.ghost.layer, width, height));
  const title = panel.element.querySelector(".panel-title").textContent;
  return { title, height, layers: await Promise.all(layers), entries: await Promise.all(entries) };
}

/** Lays words and pictures out downwards. Its height is known only at the end, so it paints afterwards. */
class Plate {
  constructor() {
    this.pen = document.createElement("canvas").getContext("2d");
    this.strokes = [];
  }

  /** @returns {number} Where the text ends. */
  words(text, x, y, width, font, ink = "--ink") {
    const { pen } = this;
    const lines = [];
    pen.font = `${font} ${FACE}`;
    for (const word of text.split(/(?<=[ \p{sc=Han}])/u).filter(Boolean)) {
      if (lines.length && pen.measureText((lines.at(-1) + word).trimEnd()).width <= width) lines[lines.length - 1] += word;
      else lines.push(word);
    }
    this.strokes.push(() => {
      Object.assign(pen, { font: `${font} ${FACE}`, fillStyle: color(ink), textBaseline: "middle" });
      lines.forEach((line, at) => pen.fillText(line, x, y + LINE * (at + 0.5), width));
    });
    return y + LINE * lines.length;
  }

  image(...placed) {
    this.strokes.push(() => this.pen.drawImage(...placed));
  }

  /** @returns {number} Where the legend ends. */
  legend(entries, left, top, width) {
    let [x, y, bottom] = [left, top, top];
    for (const { swatch, label } of entries) {
      this.pen.font = `13px ${FACE}`;
      const indent = swatch ? SWATCH[0] + 6 : 0;
      const length = indent + this.pen.measureText(label).width;
      if (x > left && x + length > left + width) [x, y] = [left, bottom];
      if (swatch) this.image(swatch, x, y + (LINE - SWATCH[1]) / 2, ...SWATCH);
      bottom = this.words(label, x + indent, y, left + width - x - indent, "13px");
      x += length + 14;
    }
    return bottom;
  }

  /** @returns {Promise<Blob>} */
  paint(width, height, scale) {
    const { pen } = this;
    Object.assign(pen.canvas, { width: width * scale, height: height * scale });
    pen.scale(scale, scale);
    pen.fillStyle = color("--paper");
    pen.fillRect(0, 0, width, height);
    for (const stroke of this.strokes) stroke();
    return new Promise((resolve) => pen.canvas.toBlob(resolve));
  }
}

/** @param {Illustration} ill */
export async function figureImage(ill) {
  const side = ill.figure.panels[0].graph._fullLayout.width;
  const scale = Math.ceil(PANEL_PIXELS / side);
  const notes = [ill.describe(ill.shown), ill.root.querySelector(".pinned-note")?.textContent ?? ""];
  const panels = await Promise.all(ill.figure.panels.map((panel) => capture(panel, scale)));
  const width = panels.length > 1 ? 2 * side + GAP : side;
  const plate = new Plate();
  const left = (column) => MARGIN + column * (side + GAP);
  let y = plate.words(titleOf(ill), MARGIN, MARGIN, width, "600 17px") + 10;
  for (let first = 0; first < panels.length; first += 2) {
    const row = panels.slice(first, first + 2);
    const top = Math.max(...row.map(({ title }, column) => plate.words(title, left(column), y, side, "600 14px")));
    const ends = row.map(({ layers, entries, height }, column) => {
      for (const layer of layers) plate.image(layer, left(column), top, side, height);
      return plate.legend(entries, left(column), top + height + 4, side);
    });
    y = Math.max(...ends) + 12;
  }
  for (const note of notes) y = plate.words(note, MARGIN, y, width, "13px", "--muted");
  return plate.paint(width + 2 * MARGIN, y + MARGIN, scale);
}

/** `Figure 13.1: One sine wave cools`, or as much of it as the illustration has. */
export function titleOf({ root }) {
  const pieces = [".figure-number", ":scope > header :is(h2, h3, h4, h5, h6)"].map((selector) => root.querySelector(selector));
  return pieces
    .filter(Boolean)
    .map((piece) => sweepbook.spoken(piece).trim())
    .join(": ");
}
