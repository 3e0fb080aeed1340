// The reader's place in the page: the contents, the Back button, and the figure that a link names.

/** @import {Illustration} from "../types.js" */
import { hasAddress, writeAddress } from "./address.js";
import { closest, find, findAll } from "./dom.js";

/** The contents mark the section in view, and a narrow screen can open them at any illustration. @param {HTMLElement} contents */
export function startContents(contents) {
  contents.addEventListener("click", (event) => closest(event, "a") && contents.hidePopover?.());
  const opener = document.querySelector(".contents-button");
  if (opener) for (const header of findAll(document, ".illustration > header")) header.prepend(opener.cloneNode(true));

  const links = /** @type {HTMLAnchorElement[]} */ (findAll(contents, 'ol ol a[href^="#"]:not([aria-current])'));
  const topOf = (/** @type {string} */ hash) => document.getElementById(decodeURIComponent(hash.slice(1)))?.getBoundingClientRect().top;
  /** @type {HTMLElement | undefined} */
  let marked;
  const mark = () => {
    const link = links.findLast(({ hash }) => (topOf(hash) ?? Infinity) < innerHeight / 3);
    if (link === marked) return;
    marked?.removeAttribute("aria-current");
    link?.setAttribute("aria-current", "location");
    marked = link;
  };
  addEventListener("scroll", mark);
  addEventListener("load", mark);
}

/** After a jump within the page, Back returns to the line that the reader left, and keeps the illustrations' states. */
export function startHistory() {
  document.addEventListener("click", (event) => {
    if (hasAddress && !event.defaultPrevented && closest(event, 'a[href^="#"]')) history.replaceState({ leftAt: scrollY }, "");
  });
  addEventListener("popstate", ({ state }) => {
    // The earlier entry brings its own query with it.
    writeAddress();
    if (state?.leftAt === undefined) return;
    history.replaceState(null, "");
    // Chromium goes back to the earlier anchor itself, and not to where the reader had scrolled from there.
    requestAnimationFrame(() => scrollTo(0, state.leftAt));
  });
}

/**
 * Bring up the controls and the figure of the illustration whose state a link names, unless the link leads elsewhere.
 * @param {Illustration[]} linked
 */
export function showLinked(linked) {
  const ill = linked.find(({ id }) => ["", `#${encodeURIComponent(id)}`].includes(location.hash));
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!ill || arrival?.type !== "navigate") return;
  const { root } = ill;
  for (const fold of findAll(document, "details")) if (fold.contains(root)) fold.setAttribute("open", "");
  const scroll = () => {
    const [whole, stage, figure] = [root, find(root, ".stage") ?? root, find(root, ".figure") ?? root].map((part) =>
      part.getBoundingClientRect(),
    );
    // From the title if there is room, or else from the controls. Unlike `scrollIntoView`, this never moves a frame's host.
    scrollBy(0, figure.bottom - whole.top < innerHeight - 64 ? whole.top - 20 : stage.top);
  };
  // The browser holds on to the fragment while the page loads, and late fonts move the text. The reader's own scrolling wins.
  const observer = new ResizeObserver(scroll);
  observer.observe(document.body);
  const release = () => observer.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown", "input"]) addEventListener(type, release);
  const settle = () => document.fonts.ready.then(() => requestAnimationFrame(() => setTimeout(release)));
  if (document.readyState === "complete") settle();
  else addEventListener("load", settle);
}
