// Taking it away: a link, an image, tables and the source.

import { csvFile, csvLine } from "./csv.js";
import { figureImage, titleOf } from "./image.js";
import { pointLines, seriesOf, showPoints } from "./points.js";

const { linkTo, loadOnce, page, part, remark, say, spoken } = sweepbook;

/** A file's name that tells which state it holds. */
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

/** Open a dialog that holds one of the templates, and is gone once closed. */
function openSheet(heading, subject, content) {
  const sheet = part("sheet");
  sheet.setAttribute("aria-label", heading);
  sheet.querySelector("h2").textContent = heading;
  sheet.querySelector("header p").textContent = subject;
  sheet.firstElementChild.append(content);
  sheet.onclose = () => sheet.remove();
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

async function plottedSeries(ill) {
  const { channelsOf } = await loadOnce(page.scripts.figure);
  await ill.ready();
  return seriesOf(ill, channelsOf);
}

document.currentScript.data = {
  async link(ill) {
    if (!ill.controls) await ill.ready();
    const address = linkTo(ill);
    try {
      await navigator.clipboard.writeText(address);
      remark(ill, say("link_copied"));
    } catch {
      // The clipboard is closed to a page that came over plain HTTP, or stands in a frame.
      const input = openSheet(say("copy_link"), titleOf(ill), part("link")).querySelector("input");
      input.value = address;
      input.focus();
      input.select();
    }
  },

  async image(ill) {
    await ill.ready();
    const name = `${nameOf(ill)}.png`;
    save(await figureImage(ill), name);
  },

  async table(ill) {
    ill.playing?.abort();
    const series = await plottedSeries(ill);
    const subject = [titleOf(ill), ill.describe(ill.shown)].filter(Boolean).join(" · ");
    showPoints(openSheet(say("points_table"), subject, part("points")), series);
  },

  async points(ill) {
    save(csvFile(pointLines(await plottedSeries(ill))), `${nameOf(ill)}_points.csv`);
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
    openSheet(say("source_code"), titleOf(ill), listings).classList.add("wide");
  },
};
