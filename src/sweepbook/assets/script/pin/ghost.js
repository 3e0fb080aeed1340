// A panel's pinned marks. They are painted faintly over the live ones, or in a panel of their own where that cannot be read.

/** @import {Frame} from "../types.js" */
/** @import {AxisData, Shape} from "../figure/types.js" */
import { MarkPanel } from "../figure/panel.js";
import { PanelState } from "../figure/state.js";
import { setViewBox, shapesMarkup, swatchMarkup } from "../figure/svg.js";
import { find, findAll } from "../page/dom.js";

const { persist, word } = sweepbook;
/** Of more ghosts than this, one stands for all in the legend. */
const MOST_LISTED = 4;

/** What a shape's ghost looks like: pale lines, and hollow symbols and bars. @param {Shape} shape @returns {Shape[]} */
function ghostOf(shape) {
  if (shape.type === "labels" || shape.type === "raster" || shape.color === "var(--paper)") return [];
  if (shape.type === "symbols")
    return [{ ...shape, edge: null, width: shape.tail ? 0 : 1.3, opacity: shape.opacity * (shape.tail ? 0.48 : 0.7) }];
  if (shape.width || shape.opacity <= 0.5) return [{ ...shape, opacity: shape.opacity * 0.48 }];
  return [{ ...shape, color: "var(--ink)", width: 1.2, dash: [3, 2], tile: undefined, opacity: 0.75 }];
}

/** Whether its colours are its numbers, which a ghost would hide. @param {Shape} shape */
const speaksInColor = (shape) =>
  shape.type === "raster" || (shape.type === "path" && shape.band !== null) || (shape.type === "symbols" && shape.colors !== "");

/** What an axis means. Its range may change without changing that. @param {AxisData} axis */
const meaning = ({ scale, threshold, label, unit, categories }) => JSON.stringify([scale, threshold, label, unit, categories]);

export class Ghost {
  /** @type {MarkPanel | undefined} */
  #beside;
  #drawnFor = "";
  /** @type {string[] | undefined} */
  #legend;

  /**
   * @param {MarkPanel} panel
   * @param {Frame} frame The pinned state's.
   * @param {(column: string) => boolean} moves Whether any column whose name starts so changes with the state.
   * @param {string} heading For the panel beside.
   */
  constructor(panel, frame, moves, heading) {
    this.panel = panel;
    this.frame = frame;
    this.heading = heading;
    this.state = new PanelState(frame, panel.number);
    // A mark that is the same in every state needs no ghost.
    const moving = this.state.marks.filter((_, at) => moves(`${panel.number}.${at}.`) || moves(`${panel.number}.marks`));
    const isColored = (mark) => mark.data.shapes.some(speaksInColor);
    this.marks = moving.filter((mark) => !isColored(mark) && mark.data.shapes.flatMap(ghostOf).length);
    const wordsMove = moves(`${panel.number}.words`) && this.state.texts.some((texts) => texts.length);
    this.needsRoom = moving.some(isColored) || (!this.marks.length && (moving.length > 0 || wordsMove));
    this.layer = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.layer.classList.add("ghosts");
    panel.labels.before(this.layer);
    panel.ghost = this;
    this.draw();
    panel.caption();
  }

  /** Whether the axes still mean what they did. */
  get #fits() {
    const [then, now] = [this.state.layout, this.panel.state.layout];
    return meaning(then.x) === meaning(now.x) && meaning(then.y) === meaning(now.y);
  }

  draw() {
    const { state, size, prefix } = this.panel;
    const key = `${size} ${state.layoutText}`;
    if (key === this.#drawnFor) return;
    this.#drawnFor = key;
    this.overlaid = this.#fits && !this.needsRoom;
    const marks = this.overlaid && size[0] ? this.marks : [];
    setViewBox(this.layer, size);
    this.layer.innerHTML = marks
      .map((mark, at) => shapesMarkup(mark.data.shapes.flatMap(ghostOf), mark, state.axes, size, `${prefix}-g${at}`))
      .join("");
    if (this.overlaid) this.#removeBeside();
    else this.#beside ??= this.#makeBeside();
  }

  #makeBeside() {
    const { element, number, prefix } = this.panel;
    const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
    copy.className = "pinned-panel";
    for (const part of findAll(copy, ".whole-figures, .panel-alt, .graph, .marks, .ghosts, .handle, .hovertext, .hover-dot")) part.remove();
    find(copy, ".plot").removeAttribute("data-script");
    find(copy, ".labels").insertAdjacentHTML("beforebegin", '<svg class="marks"></svg>');
    const title = find(copy, ".panel-title");
    title.textContent = this.heading;
    if (!this.#fits) title.title = word("pinned_apart");
    if (this.state.title) title.insertAdjacentHTML("afterbegin", `${this.state.html(this.state.title)} · `);
    element.after(copy);
    const beside = new MarkPanel(copy, number, `${prefix}-pin`);
    beside.show(this.frame);
    beside.caption();
    persist(async () => copy.isConnected && beside.refine());
    return beside;
  }

  #removeBeside() {
    this.#beside?.observer.disconnect();
    this.#beside?.element.remove();
    this.#beside = undefined;
  }

  /** The markup of its entries in the legend. */
  entries() {
    if (!this.overlaid) return [];
    const { state, marks } = this;
    const labelOf = (mark) => state.labels[state.marks.indexOf(mark)];
    const labelled = marks.filter(labelOf);
    const isListed = labelled.length > 0 && labelled.length <= MOST_LISTED;
    this.#legend ??= (isListed ? labelled : marks.slice(0, 1)).map((mark, at) => {
      const swatch = swatchMarkup(mark.data, `${this.panel.prefix}-gs${at}`, mark.data.swatch.flatMap(ghostOf));
      const words = state.html(isListed ? word("pinned_label") : word("pinned"));
      return swatch + words.replace("{label}", () => state.html(labelOf(mark)));
    });
    return this.#legend;
  }

  remove() {
    this.layer.remove();
    this.#removeBeside();
    this.panel.ghost = null;
    this.panel.caption();
  }
}
