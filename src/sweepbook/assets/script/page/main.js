// The script that every page loads.

import { linkTo, parameters, writeAddress } from "./address.js";
import { findAll, visibleText } from "./dom.js";
import { Illustration } from "./illustration.js";
import { holdHeight, wrapStage } from "./layout.js";
import { load, loadOnce, persist } from "./load.js";
import { showLinked, startContents, startHistory } from "./navigation.js";
import { page, word } from "./settings.js";
import { startPrinting, startTheme } from "./theme.js";
import { cloneTemplate, loadTool, showToolNote, startTools } from "./tools.js";

/** @type {Illustration[]} */
const illustrations = [];

export const api = { cloneTemplate, illustrations, linkTo, load, loadOnce, page, persist, showToolNote, visibleText, word };

/** As they near the screen, start each illustration, and load the bundle that an element names in `data-script`. */
function startWhenNear() {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        const ill = illustrations.find(({ root }) => root.contains(target));
        const name = target.getAttribute("data-script");
        observer.unobserve(target);
        if (name) persist(() => loadTool(name)).then((bundle) => bundle.start(target, ill));
        else ill?.update();
      }
    },
    { rootMargin: "400px" },
  );
  for (const element of findAll(document, ".illustration, [data-script]")) observer.observe(element);
}

/** A search result names its words in `?found=`. */
function markFoundWords() {
  const found = parameters.get("found");
  if (found === null || !page.scripts.search) return;
  parameters.delete("found");
  writeAddress();
  persist(() => loadTool("search")).then((search) => search.reveal(found.split(" ")));
}

function start() {
  illustrations.push(...page.illustrations.map((settings) => new Illustration(settings)));
  for (const { root } of illustrations) wrapStage(root);
  startTools(illustrations);
  showLinked(illustrations.filter((ill) => ill.openAddress()));
  startWhenNear();
  // A browser may put back the inputs of a page that the reader returns to.
  addEventListener("pageshow", () => {
    for (const ill of illustrations) if (String(ill.state) !== String(ill.shown)) ill.update();
  });
  document.fonts.ready.then(() => findAll(document, ".sentence").forEach(holdHeight));
  findAll(document, ".contents").forEach(startContents);
  startHistory();
  markFoundWords();
  const redraw = () => {
    for (const { figure } of illustrations) figure?.redraw();
  };
  startTheme(redraw);
  startPrinting(redraw);
}

// parts/early.js asks for this script again when it is late, so two copies may arrive.
if (!window.sweepbook?.page) {
  window.sweepbook = api;
  start();
}
