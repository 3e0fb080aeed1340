// What the build tells the page.

/** @import {PageSettings} from "../types.js" */
import { find } from "./dom.js";

/** @type {PageSettings} */
export const page = JSON.parse(find(document, "script.page-settings").textContent);

/** A number or a name that keeps its own direction within a sentence that runs right to left. @param {string | number} text */
export const isolated = (text) => (document.dir === "rtl" ? `\u2068${text}\u2069` : String(text));

/**
 * One of the page's own words, in the book's language, with its {gaps} filled.
 * @param {string} key
 * @param {Record<string, string | number>} [parts]
 */
export const word = (key, parts = {}) => page.words[key].replace(/\{(\w+)\}/g, (gap, name) => isolated(parts[name] ?? gap));
