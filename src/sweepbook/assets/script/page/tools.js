// The reader's tools. Each is fetched when it is first used: `data-tool="download.image"` calls `image` of the script `download`.

import { hasAddress } from "./address.js";
import { loadOnce, page, say } from "./load.js";
import { predict } from "./predict.js";
import { spoken } from "./text.js";

/** @type {DocumentFragment | undefined} */
export let parts;

/**
 * A fresh copy of one of the templates in parts/tools.html.
 * @param {string} name
 * @returns {HTMLElement}
 */
export const part = (name) => document.importNode(parts.querySelector(`[data-part="${name}"]`).content.firstElementChild, true);

/** @param {string} name */
export async function loadTool(name) {
  const [actions, { html, words }] = await Promise.all([loadOnce(page.scripts[name]), loadOnce(page.scripts.markup)]);
  if (!parts) {
    parts = document.createRange().createContextualFragment(html);
    document.head.append(...parts.querySelectorAll("style"));
    Object.assign(page.words, words);
  }
  return actions;
}

/**
 * Say something in an illustration's row of tools, for a few seconds.
 * @param {Illustration} ill
 * @param {string} message
 */
export function remark(ill, message) {
  const note = ill.root.querySelector(".tool-note");
  note.textContent = message;
  clearTimeout(ill.remarking);
  ill.remarking = setTimeout(() => (note.textContent = ""), 6000);
}

/** @param {Illustration} ill @param {HTMLElement} button */
async function useTool(ill, button) {
  const [name, action] = button.dataset.tool.split(".");
  // The controls may move again before the script is here.
  const { state } = ill;
  try {
    await (await loadTool(name))[action](ill, button, state);
  } catch (error) {
    remark(ill, say("tool_failed"));
    console.warn(error);
  }
}

/** @param {HTMLElement} button @param {boolean} open */
function setMenu(button, open) {
  const menu = button.nextElementSibling;
  if (menu.contains(document.activeElement)) button.focus();
  button.setAttribute("aria-expanded", open);
  menu.hidden = !open;
  if (!open) return;
  menu.scrollIntoView({ block: "nearest" });
  // Safari lets a page use the clipboard or the whole screen only just after a click.
  for (const name of ["download", "present"]) loadTool(name).catch(() => {});
}

const openMenu = () => document.querySelector('.more[aria-expanded="true"]');

/** @param {KeyboardEvent} event */
function onMenuKey(event) {
  const button = openMenu();
  const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
  if (!button || step === undefined) return;
  event.preventDefault();
  if (!step) return setMenu(button, false);
  const items = [...button.parentNode.querySelectorAll("button")].filter((item) => item.offsetParent);
  items.at((items.indexOf(document.activeElement) + step) % items.length).focus();
}

/** Make each readout a way into its plot. A formula has no height to plot. @param {Illustration} ill */
function offerGlances({ root }) {
  const opener = document.querySelector("template.glance-opener").content.firstElementChild;
  for (const value of root.querySelector(".play") ? root.querySelectorAll(".readout > dd > [data-slot]:not([data-html])") : []) {
    const button = value.parentNode.appendChild(opener.cloneNode(true));
    button.title = say("glance", { name: spoken(value.parentNode.previousElementSibling) });
    button.setAttribute("aria-label", button.title);
  }
}

/** The dialog opens at once, so that nothing typed is lost while its script is on the way. */
function openSearch() {
  const dialog = document.querySelector("dialog.search");
  const input = dialog.querySelector("input");
  const start = () =>
    loadTool("search").then(
      (search) => search.start(dialog),
      () => (dialog.querySelector("[role=status]").textContent = say("search_failed")),
    );
  input.oninput ??= start;
  if (!dialog.open) dialog.showModal();
  input.select();
  start();
}

/** @param {KeyboardEvent} event */
function onSearchKey(event) {
  const typing = event.target.matches("textarea, select, [contenteditable], input:not([type=range], [type=radio], [type=checkbox])");
  const asked = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing;
  if (!asked || !document.querySelector(".search-button")?.offsetParent) return;
  event.preventDefault();
  openSearch();
}

/** @param {Illustration[]} all */
export function startTools(all) {
  all.forEach(offerGlances);
  for (const link of document.querySelectorAll('[data-tool="download.link"]')) link.hidden = !hasAddress;
  document.addEventListener("keydown", onMenuKey);
  document.addEventListener("keydown", onSearchKey);
  document.addEventListener("focusin", ({ target }) => {
    const button = openMenu();
    if (button && !button.parentNode.contains(target)) setMenu(button, false);
  });
  document.addEventListener("click", ({ target }) => {
    const ill = all.find(({ root }) => root.contains(target));
    const [open, more, tool, option] = [
      openMenu(),
      ...[".more", "[data-tool]", ".predict-options button"].map((kind) => target.closest(kind)),
    ];
    if (open) setMenu(open, false);
    if (more && more !== open) setMenu(more, true);
    if (tool) useTool(ill, tool);
    if (option) predict(option, ill);
    if (target.closest(".search-button")) openSearch();
    // A click on a dialog's backdrop has the dialog itself as its target.
    if (target.matches("dialog.sheet") || target.closest(".sheet .close")) target.closest("dialog").close();
  });
}
