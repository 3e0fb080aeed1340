// Loading scripts and data. Everything comes by <script>, because fetch fails on file://.

import { parts } from "./tools.js";

/**
 * What the build tells the page. URLs start from the site's root, which `base` leads to.
 * @type {{base: string, scripts: Record<string, string>, words: Record<string, string>,
 *   illustrations: {id: string, text: string, figure: string}[]}}
 */
export const page = JSON.parse(document.querySelector("script.page-settings").textContent);

/**
 * Run a script that a one-file page carries inside itself, gzipped and in base64.
 * @param {string} packed
 */
async function runEmbedded(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const unzipped = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  const script = Object.assign(document.createElement("script"), { text: await new Response(unzipped).text() });
  document.head.appendChild(script).remove();
  return script.data;
}

const embedded = new Map([...document.querySelectorAll("script[data-file]")].map((holder) => [holder.dataset.file, holder]));

/**
 * Run a script, and give what it left in `document.currentScript.data`.
 * @param {string} url
 * @returns {Promise<any>}
 */
export function load(url) {
  if (embedded.has(url)) return runEmbedded(embedded.get(url).text);
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.onload = script.onerror = (event) => {
      script.remove();
      if (event.type === "load") resolve(script.data);
      else reject(new Error(`Could not load ${url}`));
    };
    script.src = page.base + url;
    document.head.append(script);
  });
}

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/**
 * Like `load`, but only once, unless it failed.
 * @param {string} url
 */
export function loadOnce(url) {
  if (!loaded.has(url)) {
    loaded.set(url, load(url));
    loaded.get(url).catch(() => loaded.delete(url));
  }
  return loaded.get(url);
}

/**
 * One of the page's own words, with its {gaps} filled.
 * @param {string} key
 * @param {Record<string, string>} [parts]
 */
export function say(key, parts = {}) {
  return page.words[key].replace(/\{(\w+)\}/g, (gap, name) => parts[name] ?? gap);
}
