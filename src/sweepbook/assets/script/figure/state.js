// One panel's share of a frame. Whatever has not changed since the state before is taken over from it.

/** @import {Frame} from "../types.js" */
/** @import {LayoutData, MarkData} from "./types.js" */
import { axesOf } from "./axis.js";
import { unpack } from "./unpack.js";

/** @param {unknown[]} a @param {unknown[]} b */
const same = (a, b) => a.length === b.length && a.every((item, at) => item === b[at]);

/** A mark with its numbers. They are unpacked when they are first asked for. */
export class MarkState {
  /** @type {Promise<string> | undefined} */
  #arriving;

  /**
   * @param {MarkData} data
   * @param {string[]} packed Its arrays, and then those computed from them.
   * @param {string} picture A photograph as publish/photographs.py writes it, or "".
   * @param {MarkState} [before]
   */
  constructor(data, packed, picture, before) {
    this.data = data;
    this.packed = packed;
    this.picture = picture;
    this.names = [...data.arrays.map(({ name }) => name), ...data.computed];
    /** @type {ReturnType<typeof unpack>[]} */
    this.unpacked = packed.map((text, at) => (before?.packed[at] === text ? before.unpacked[at] : undefined));
  }

  /** Whether all its numbers are here. A photograph comes with a file's URL in place of its pixels. */
  get isComplete() {
    return !this.picture || Boolean(this.unpacked[this.names.indexOf("rgb")]);
  }

  /** Fetch the numbers that are not here. @param {AbortSignal} [signal] */
  async complete(signal) {
    if (this.isComplete) return;
    const at = this.names.indexOf("rgb");
    this.#arriving ??= sweepbook.load(this.packed[at], signal).finally(() => {
      this.#arriving = undefined;
    });
    const packed = await this.#arriving;
    this.unpacked[at] ??= unpack(packed);
  }

  /** An array as it was kept, with indices for its words. @param {string} name */
  kept(name) {
    const at = this.names.indexOf(name);
    if (at >= 0) this.unpacked[at] ??= unpack(this.packed[at]);
    return this.unpacked[at];
  }

  /** An array with its words as places on their axis. @param {string} name */
  array(name) {
    const places = this.data.arrays[this.names.indexOf(name)]?.places;
    const values = this.kept(name)?.values;
    return places ? values.map((index) => places[index]) : values;
  }
}

/** A panel's words. `html` gives one of them as markup, with its formulas set. @param {Frame} frame @param {number} number */
export function wordsOf(frame, number) {
  /** @type {[title: string, alt: string, labels: string[], texts: string[][], typeset?: [string, string][]]} */
  const [title, alt, labels, texts, typeset] = frame[`${number}.words`];
  const known = new Map(typeset);
  const html = (/** @type {string} */ text) => known.get(text) ?? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return { title, alt, labels, texts, html };
}

export class PanelState {
  /** @param {Frame} frame @param {number} number @param {PanelState} [before] */
  constructor(frame, number, before) {
    const [x, y, z, attributes] = ["x", "y", "z", "attributes"].map((part) => frame[`${number}.${part}`]);
    this.layoutText = `{"x":${x},"y":${y},"z":${z},"attributes":${attributes}}`;
    this.marksText = frame[`${number}.marks`];
    const words = wordsOf(frame, number);
    this.title = words.title;
    this.labels = words.labels;
    this.texts = words.texts;
    this.html = words.html;
    this.sameLayout = this.layoutText === before?.layoutText;
    this.sameMarks = this.marksText === before?.marksText;
    /** @type {LayoutData | undefined} */
    this.layout = this.sameLayout ? before.layout : JSON.parse(this.layoutText);
    this.axes = this.sameLayout ? before.axes : axesOf(this.layout);
    /** @type {MarkData[]} */
    const marks = this.sameMarks ? before.marks.map(({ data }) => data) : JSON.parse(this.marksText);
    /** @type {MarkState[]} */
    this.marks = marks.map((data, mark) => {
      const packed = [
        ...data.arrays.map((_, at) => frame[`${number}.${mark}.${at}`]),
        ...data.computed.map((_, at) => frame[`${number}.${mark}.c${at}`]),
      ];
      const old = before?.marks[mark];
      const picture = frame[`${number}.${mark}.picture`] ?? "";
      return this.sameMarks && same(packed, old.packed) && picture === old.picture ? old : new MarkState(data, packed, picture, old);
    });
  }

  /** The marks from the back to the front. */
  get stacked() {
    return this.marks.toSorted((a, b) => a.data.layer - b.data.layer);
  }
}
