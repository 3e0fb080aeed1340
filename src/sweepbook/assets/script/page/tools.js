// The reader's tools. Each is fetched when it is first used: `data-tool="download.image"` calls `image` of the bundle `download`.

/** @import {Illustration} from "../types.js" */
import { hasAddress } from "./address.js";
import { closest, find, findAll, visibleText } from "./dom.js";
import { loadOnce, persist } from "./load.js";
import { page, word } from "./settings.js";

/** A download that takes longer says that it is loading. */
const SLOW_MS = 400;
const NOTE_MS = 6000;

/** The content of parts/tools.html. @type {DocumentFragment} */
let templates;
/** @type {Map<Illustration, number>} */
const noteTimers = new Map();

/** The element in a template, as a new copy. @param {ParentNode} root @param {string} selector */
function copyOf(root, selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (find(root, selector));
  return document.importNode(find(content, "*"), true);
}

/** A new copy of one of the templates in parts/tools.html. @param {string} name */
export const cloneTemplate = (name) => copyOf(templates, `[data-part="${name}"]`);

/** What a bundle exports, once the tools' templates, styles and words are here too. @param {string} name */
export async function loadTool(name) {
  const [actions, { html, words }] = await Promise.all([loadOnce(page.scripts[name]), loadOnce(page.scripts.markup)]);
  if (!templates) {
    templates = document.createRange().createContextualFragment(html);
    document.head.append(...findAll(templates, "style"));
    Object.assign(page.words, words);
  }
  return actions;
}

/** Say something in an illustration's row of tools, for a few seconds. @param {Illustration} ill @param {string} message */
export function showToolNote(ill, message) {
  const note = find(ill.root, ".tool-note");
  note.textContent = message;
  clearTimeout(noteTimers.get(ill));
  noteTimers.set(
    ill,
    setTimeout(() => note.replaceChildren(), NOTE_MS),
  );
}

/** @param {Illustration} ill @param {HTMLElement} button */
async function useTool(ill, button) {
  const [name, action] = String(button.dataset.tool).split(".");
  const note = find(ill.root, ".tool-note");
  const slow = name === "download" && setTimeout(() => note.replaceChildren(word("loading")), SLOW_MS);
  try {
    await (await loadTool(name))[action](ill, button);
  } catch (error) {
    showToolNote(ill, word("tool_failed"));
    console.warn(error);
  }
  clearTimeout(slow);
  if (slow && note.textContent === word("loading")) note.replaceChildren();
}

/** @param {HTMLElement} button @param {boolean} open */
function setMenu(button, open) {
  const menu = /** @type {HTMLElement} */ (button.nextElementSibling);
  if (menu.contains(document.activeElement)) button.focus();
  button.setAttribute("aria-expanded", String(open));
  menu.hidden = !open;
  if (!open) return;
  menu.scrollIntoView({ block: "nearest" });
  // Safari lets a page use the clipboard or the whole screen only just after a click, so these must be here by then.
  Promise.allSettled(["download", "present"].map(loadTool));
}

/** @returns {HTMLElement | null} */
const openMenuButton = () => document.querySelector('.more[aria-expanded="true"]');

/** @param {KeyboardEvent} event */
function onMenuKey(event) {
  const button = openMenuButton();
  const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
  if (!button?.parentNode || step === undefined) return;
  event.preventDefault();
  if (!step) return setMenu(button, false);
  const items = findAll(button.parentNode, "button").filter((item) => item.offsetParent);
  items.at((items.findIndex((item) => item.matches(":focus")) + step) % items.length)?.focus();
}

/** Give each readout a button that plots its value. A formula has no height to plot. @param {Illustration} ill */
function addValuePlotButtons({ root }) {
  for (const readout of root.querySelector(".play") ? findAll(root, ".readout:has(> dd [data-slot]:not([data-html]))") : []) {
    const button = find(readout, "dd").appendChild(copyOf(document, "template.glance-opener"));
    button.title = word("glance", { name: visibleText(find(readout, "dt")) });
    button.setAttribute("aria-label", button.title);
  }
}

/** The dialog opens at once, so that nothing typed is lost while its script is on the way. */
function openSearch() {
  const dialog = /** @type {HTMLDialogElement} */ (find(document, "dialog.search"));
  const input = /** @type {HTMLInputElement} */ (find(dialog, "input"));
  const start = () =>
    loadTool("search").then(
      (search) => search.start(dialog),
      () => find(dialog, "[role=status]").replaceChildren(word("search_failed")),
    );
  input.oninput ??= start;
  if (!dialog.open) dialog.showModal();
  input.select();
  start();
}

/** @param {KeyboardEvent} event */
function onSearchKey(event) {
  const typing = closest(event, "textarea, select, [contenteditable], input:not([type=range], [type=radio], [type=checkbox])");
  const asked = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing;
  if (!asked || !document.querySelector(".search-button")?.getClientRects().length) return;
  event.preventDefault();
  openSearch();
}

/** @param {Illustration[]} illustrations */
export function startTools(illustrations) {
  illustrations.forEach(addValuePlotButtons);
  for (const link of findAll(document, '[data-tool="download.link"]')) link.hidden = !hasAddress;
  document.addEventListener("keydown", onMenuKey);
  document.addEventListener("keydown", onSearchKey);
  document.addEventListener("focusin", (event) => {
    const button = openMenuButton();
    if (button && closest(event, ".menu") !== button.parentNode) setMenu(button, false);
  });
  document.addEventListener("click", (event) => {
    const ill = illustrations.find(({ root }) => event.composedPath().includes(root));
    const open = openMenuButton();
    const [more, tool, option] = [".more", "[data-tool]", ".predict-options button"].map((kind) => closest(event, kind));
    if (open) setMenu(open, false);
    if (more && more !== open) setMenu(more, true);
    if (tool && ill) useTool(ill, tool);
    if (option) persist(() => loadTool("predict")).then((predict) => predict.choose(option, ill));
    if (closest(event, ".search-button")) openSearch();
    // A click on a dialog's backdrop has the dialog itself as its target.
    const sheet = /** @type {HTMLDialogElement | null} */ (closest(event, "dialog.sheet"));
    if (sheet === event.target || closest(event, ".close")) sheet?.close();
  });
}
