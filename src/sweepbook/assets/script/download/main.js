// The items of the menu More: a link, an image, tables and the source.

/** @import {Illustration} from "../types.js" */
import { find } from "../page/dom.js";
import { csvFile, csvLine } from "./csv.js";
import { figureImage, titleOf } from "./image.js";
import { pointLines, seriesOf, showPoints } from "./points.js";

const { cloneTemplate, linkTo, loadOnce, showToolNote, word } = sweepbook;

/** A file's name that tells which state it holds. @param {Illustration} ill */
function nameOf(ill) {
  const settings = ill.controls.map(({ name, slugs }, axis) => `${name}=${slugs[ill.shown[axis]]}`);
  return [ill.id, ...settings]
    .join("_")
    .replace(/[^\p{L}\p{N}_.=-]+/gu, "-")
    .slice(0, 100);
}

/** @param {Blob} blob @param {string} name */
function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Open a dialog that holds one of the templates, and is gone once closed. @param {string} heading @param {string} subject @param {Node} content */
function openSheet(heading, subject, content) {
  const sheet = /** @type {HTMLDialogElement} */ (cloneTemplate("sheet"));
  sheet.setAttribute("aria-label", heading);
  find(sheet, "h2").textContent = heading;
  find(sheet, "header p").textContent = subject;
  find(sheet, "div").append(content);
  sheet.onclose = () => sheet.remove();
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

/** The state's marks and its names, taken together, since the controls may move while a photograph's pixels arrive. @param {Illustration} ill */
async function plotted(ill) {
  await ill.ready();
  return { name: nameOf(ill), state: ill.describe(ill.shown), series: await seriesOf(ill) };
}

/** @type {Record<string, (ill: Illustration) => Promise<void>>} */
const tools = {
  async link(ill) {
    const address = linkTo(ill);
    try {
      await navigator.clipboard.writeText(address);
      showToolNote(ill, word("link_copied"));
    } catch {
      // The clipboard is closed to a page that came over plain HTTP, or stands in a frame.
      const input = openSheet(word("copy_link"), titleOf(ill), cloneTemplate("link")).querySelector("input");
      input.value = address;
      input.focus();
      input.select();
    }
  },

  async image(ill) {
    await ill.ready();
    await ill.figure?.refine();
    const name = `${nameOf(ill)}.png`;
    save(await figureImage(ill), name);
  },

  async table(ill) {
    ill.playing?.abort();
    const { state, series } = await plotted(ill);
    const subject = [titleOf(ill), state].filter(Boolean).join(" · ");
    showPoints(openSheet(word("points_table"), subject, cloneTemplate("points")), series);
  },

  async points(ill) {
    const { name, series } = await plotted(ill);
    save(csvFile(pointLines(series)), `${name}_points.csv`);
  },

  /** One row for each state, with the last control changing fastest. */
  async values(ill) {
    const { names, lengths } = await ill.loadValues();
    const lines = [csvLine(names)];
    const state = lengths.map(() => 0);
    for (let left = lengths.reduce((count, length) => count * length, 1); left; left--) {
      const frame = ill.values.get(state) ?? (await ill.values.at(state));
      lines.push(csvLine(names.map((name) => frame[name])));
      for (let axis = state.length - 1; axis >= 0 && ++state[axis] === lengths[axis]; axis--) state[axis] = 0;
    }
    save(csvFile(lines), `${ill.id}_values.csv`);
  },

  async code(ill) {
    const listings = document.createRange().createContextualFragment(await loadOnce(ill.urls.code));
    openSheet(word("source_code"), titleOf(ill), listings).classList.add("wide");
  },
};

document.currentScript.data = tools;
