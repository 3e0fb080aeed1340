// Starting the page.

import { hasAddress, linkTo, writeAddress } from "./address.js";
import { startContents } from "./contents.js";
import { loadOnce, page, say } from "./load.js";
import { spoken } from "./text.js";
import { part, remark, startTools } from "./tools.js";
import { Illustration, same } from "./view.js";

const illustrations = page.illustrations.map((urls) => new Illustration(urls));

/** Gather the controls and what they move, so that the controls can stay in sight beside it. */
function setStage({ root }) {
  const first = root.querySelector(":scope > .controls");
  if (!first) return;
  const stage = Object.assign(document.createElement("div"), { className: "stage" });
  first.before(stage);
  while (stage.nextElementSibling?.matches(".controls, noscript, .figure, .sentence, .readouts")) stage.append(stage.nextElementSibling);
}
illustrations.forEach(setStage);
startTools(illustrations);

/** A sentence keeps the most lines that it has needed at this width, so that what follows holds still in a drag. */
function holdHeight(sentence) {
  let heldWidth;
  const hold = () => {
    if (sentence.offsetWidth !== heldWidth) sentence.style.minHeight = "";
    heldWidth = sentence.offsetWidth;
    sentence.style.minHeight = `${sentence.getBoundingClientRect().height}px`;
  };
  // To resize an element while its observer runs is an error.
  new ResizeObserver(() => requestAnimationFrame(hold)).observe(sentence);
}
document.fonts.ready.then(() => document.querySelectorAll(".sentence").forEach(holdHeight));

// Plotly is fetched only after the first paint, and takes an illustration over as it nears the screen.
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      illustrations.find(({ root }) => root === target).update();
    }
  },
  { rootMargin: "400px" },
);
const watch = () => requestAnimationFrame(() => setTimeout(() => illustrations.forEach(({ root }) => watcher.observe(root))));
if (document.readyState === "complete") watch();
else addEventListener("load", watch);

/** The address, the browser's memory of the inputs, or an early touch may each have changed the state. */
function catchUp() {
  for (const each of illustrations) if (each.linked || !same(each.state, each.shown)) each.update();
}
catchUp();
addEventListener("pageshow", catchUp);
if (!location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  illustrations.find((each) => each.linked)?.root.scrollIntoView({ behavior: "instant" });
}
// Going back to an earlier anchor of this page brings that entry's query with it.
addEventListener("popstate", () => illustrations.length && writeAddress());
// Chromium goes back to the earlier anchor itself, and not to where the reader had scrolled from there.
document.addEventListener("click", ({ target, defaultPrevented }) => {
  if (hasAddress && !defaultPrevented && target.closest('a[href^="#"]')) history.replaceState({ leftAt: scrollY }, "");
});
addEventListener("popstate", ({ state }) => {
  if (state?.leftAt === undefined) return;
  history.replaceState(null, "");
  requestAnimationFrame(() => scrollTo(0, state.leftAt));
});

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const recolor = () => illustrations.forEach((each) => each.figure?.redraw());
darkSystem.addEventListener("change", recolor);
document.querySelector(".theme-switch")?.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const system = darkSystem.matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("sweepbook-theme", dataset.theme === system ? "" : dataset.theme);
  } catch {
    // Storage may be forbidden; the choice then lasts for this page.
  }
  if (dataset.theme === system) delete dataset.theme;
  recolor();
});

document.querySelectorAll(".contents").forEach(startContents);

// Paper has no folds, and is white.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...opened, ...document.querySelectorAll("main details:not([open])")];
  for (const fold of opened) fold.open = true;
  document.documentElement.classList.add("printing");
  recolor();
});
addEventListener("afterprint", () => {
  for (const fold of opened.splice(0)) fold.open = false;
  document.documentElement.classList.remove("printing");
  recolor();
});

// What the tools' scripts use of this one.
window.sweepbook = { illustrations, linkTo, loadOnce, page, part, remark, say, spoken };
