// The figure as a PNG. Its words are HTML, which no export of an SVG would hold, so the page's own elements are painted.

/** @import {Illustration} from "../types.js" */
/** @import {Figure} from "../figure/main.js" */
import { find, visibleText } from "../page/dom.js";

const MARGIN = 18;
const LINE = 20;
/** Room around an SVG for the symbols that stick out of it. */
const BLEED = 20;
const LEAST_PIXELS = 1600;
const UNSEEN = ".katex-mathml, .hovertext, .hover-dot, .handle, .enlarge";

/** @typedef {(pen: CanvasRenderingContext2D) => void} Stroke */

/** `Figure 13.1: One sine wave cools`, or as much of it as the illustration has. @param {Illustration} ill */
export function titleOf({ root }) {
  const pieces = [".figure-number", ":scope > header :is(h2, h3, h4, h5, h6)"].map((selector) => root.querySelector(selector));
  return pieces.flatMap((piece) => (piece ? [visibleText(piece).trim()] : [])).join(": ");
}

/** @param {string} name */
const variable = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** @param {CanvasImageSource | Promise<CanvasImageSource>} image @param {DOMRect} box @returns {Promise<Stroke>} */
async function imageStroke(image, { left, top, width, height }, bleed = 0) {
  const loaded = await image;
  return (pen) => pen.drawImage(loaded, left - bleed, top - bleed, width + 2 * bleed, height + 2 * bleed);
}

/** An SVG is copied into a larger one, with the colours that it has on the page. @param {SVGSVGElement} svg */
function svgStroke(svg) {
  const box = svg.getBoundingClientRect();
  const { colorScheme, fill, overflow, imageRendering } = getComputedStyle(svg);
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const [width, height] = [box.width, box.height];
  for (const [name, value] of Object.entries({ x: BLEED, y: BLEED, width, height, overflow })) copy.setAttribute(name, String(value));
  copy.style.cssText = `color-scheme:${colorScheme};fill:${fill};image-rendering:${imageRendering}`;
  const inner = new XMLSerializer().serializeToString(copy).replace(/var\((--\w+)\)/g, (_, name) => variable(name));
  const text = `<svg xmlns="http://www.w3.org/2000/svg" width="${width + 2 * BLEED}" height="${height + 2 * BLEED}">${inner}</svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  return imageStroke(
    image.decode().then(() => image),
    box,
    BLEED,
  );
}

/** Each word where the browser set it. @param {Text} node @returns {Stroke[]} */
function textStrokes(node) {
  const { fontStyle, fontWeight, fontSize, fontFamily, color } = getComputedStyle(node.parentElement);
  const range = document.createRange();
  return [...node.data.matchAll(/\p{sc=Han}|[^\s\p{sc=Han}-]+-?|-/gu)].map(({ 0: text, index }) => {
    range.setStart(node, index);
    range.setEnd(node, index + text.length);
    const { left, top, width, height } = range.getBoundingClientRect();
    return (pen) => {
      Object.assign(pen, { font: `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`, fillStyle: color, textAlign: "left" });
      const { width: natural, fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = pen.measureText(text);
      // A presentation shows the type larger than its style says.
      const scale = width / natural || 1;
      pen.save();
      pen.transform(scale, 0, 0, scale, left, top + (height * above) / (above + below));
      pen.fillText(text, 0, 0);
      pen.restore();
    };
  });
}

/** @param {Element} element */
function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

/**
 * What paints a node and all in it. It reads the page before it waits for anything, so that no move gets in between.
 * @param {Node} node @param {Map<Element, () => Promise<CanvasImageSource>>} pictures Elements that make their own.
 * @returns {(Stroke | Promise<Stroke>)[]}
 */
function strokesOf(node, pictures) {
  if (node instanceof Text) return textStrokes(node);
  if (!(node instanceof Element) || node.matches(UNSEEN) || !node.getClientRects().length) return [];
  const box = node.getBoundingClientRect();
  if (node instanceof SVGSVGElement) return [svgStroke(node)];
  if (node instanceof HTMLImageElement) return [imageStroke(node, box)];
  const style = getComputedStyle(node);
  const inside = () => [...node.childNodes].flatMap((child) => strokesOf(child, pictures));
  if (pictures.has(node)) return [imageStroke(pictures.get(node)(), box)];
  const degrees = Number.parseFloat(style.rotate);
  if (degrees && node instanceof HTMLElement) {
    // It is measured upright, and turned on the canvas.
    const [x, y] = centreOf(node);
    node.style.rotate = "none";
    const [[uprightX, uprightY], strokes] = [centreOf(node), inside()];
    node.style.rotate = "";
    const turn = new DOMMatrix().translate(x, y).rotate(degrees).translate(-uprightX, -uprightY);
    const begin = (pen) => {
      pen.save();
      pen.setTransform(pen.getTransform().multiply(turn));
    };
    return [begin, ...strokes, (pen) => pen.restore()];
  }
  // A label's backing, and the rule of a fraction.
  const [backing, ink, rule] = [style.backgroundColor, style.borderBottomColor, Number.parseFloat(style.borderBottomWidth)];
  const own = (pen) => {
    Object.assign(pen, { fillStyle: backing }).fillRect(box.left, box.top, box.width, box.height);
    Object.assign(pen, { fillStyle: ink }).fillRect(box.left, box.bottom - rule, box.width, rule);
  };
  return [own, ...inside()];
}

/** Text broken into lines, each with its font and colour. @param {CanvasRenderingContext2D} pen @param {string} text */
function linesOf(pen, text, width, font, ink) {
  const lines = [];
  pen.font = `${font} ${variable("--sans")}`;
  for (const word of text.split(/(?<=[ \p{sc=Han}])/u).filter(Boolean)) {
    if (lines.length && pen.measureText((lines.at(-1) + word).trimEnd()).width <= width) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.map((line) => ({ line, font: pen.font, fillStyle: variable(ink) }));
}

/** The panels as they stand on the page, under a title and over the state in words. @param {Illustration} ill @returns {Promise<Blob>} */
export async function figureImage(ill) {
  const panels = find(ill.root, ".panels");
  const { left, top, width, height } = panels.getBoundingClientRect();
  const scale = Math.max(2, Math.ceil(LEAST_PIXELS / Math.max(width, height)));
  const wholes = [.../** @type {Figure} */ (ill.figure).wholes.values()];
  const pictures = new Map(wholes.map((whole) => [whole.element, async () => (await whole.image(scale)).image]));
  const pen = document.createElement("canvas").getContext("2d");
  const notes = [ill.describe(ill.shown), ill.root.querySelector(".pinned-note")?.textContent ?? ""];
  const head = linesOf(pen, titleOf(ill), width, "600 17px", "--ink");
  const foot = notes.flatMap((note) => linesOf(pen, note, width, "13px", "--muted"));
  const strokes = await Promise.all(strokesOf(panels, pictures));

  const [above, below] = [LINE * head.length + 10, LINE * foot.length + 10];
  Object.assign(pen.canvas, { width: (width + 2 * MARGIN) * scale, height: (above + height + below + 2 * MARGIN) * scale });
  Object.assign(pen, { fillStyle: variable("--paper") }).fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.setTransform(scale, 0, 0, scale, (MARGIN - left) * scale, (MARGIN + above - top) * scale);
  for (const stroke of strokes) stroke(pen);
  const write = (lines, y) => {
    for (const [at, { line, ...style }] of lines.entries()) Object.assign(pen, style).fillText(line, left, y + LINE * (at + 0.75), width);
  };
  write(head, top - above);
  write(foot, top + height + 10);
  return new Promise((resolve) => pen.canvas.toBlob(resolve));
}
