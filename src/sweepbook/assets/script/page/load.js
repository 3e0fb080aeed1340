// Loading scripts and data. Each file is a script that leaves its result in `document.currentScript.data`,
// since only a script element can read a file:// URL. A load that gives no result, or stalls, is rejected.

import { findAll } from "./dom.js";
import { page } from "./settings.js";

/** How a file of data begins. JSON follows. */
const DATA_PREFIX = "document.currentScript.data=";
/** A request is given up when nothing has arrived for this long. A retry is allowed longer. */
const STALL_MS = 5000;
/** A script element tells nothing of its progress, so its limit is for the whole file. */
const ELEMENT_MS = 20000;

/** The files of a one-file page, by URL. */
const embedded = new Map(findAll(document, "script[data-file]").map((holder) => [holder.dataset.file, holder]));
/** How often each URL has failed. @type {Map<string, number>} */
const failures = new Map();

/** The result of a file's text. @param {string} text */
function evaluate(text) {
  if (text.startsWith(DATA_PREFIX)) return JSON.parse(text.slice(DATA_PREFIX.length));
  // A Wi-Fi sign-in page answers every request with its HTML.
  if (/^\s*</.test(text)) return;
  const script = Object.assign(document.createElement("script"), { text });
  document.head.appendChild(script).remove();
  return script.data;
}

/** A file that a one-file page carries inside itself, gzipped and in base64. @param {string} packed */
async function loadEmbedded(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return evaluate(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text());
}

/** @param {string} address @param {number} attempt Counted from 1. */
function loadByElement(address, attempt) {
  return new Promise((resolve) => {
    // Another address keeps a retry apart from a request that hangs, and from a wrong answer in the cache.
    const script = Object.assign(document.createElement("script"), { src: attempt > 1 ? `${address}?${Date.now()}` : address });
    const finish = () => {
      script.remove();
      resolve(script.data);
    };
    script.onload = script.onerror = finish;
    setTimeout(finish, ELEMENT_MS * attempt);
    document.head.append(script);
  });
}

/**
 * Unlike a script element, `fetch` can be aborted, which frees its connection.
 * @param {string} address @param {number} attempt @param {AbortSignal} [signal]
 */
async function loadByFetch(address, attempt, signal) {
  const [request, early] = window.earlyRequests?.get(address) ?? [new AbortController()];
  window.earlyRequests?.delete(address);
  signal?.addEventListener("abort", () => request.abort());
  const limit = () => setTimeout(() => request.abort(), STALL_MS * Math.min(attempt, 3));
  let timer = limit();
  try {
    const cache = attempt > 1 ? "reload" : "default";
    const response = (await early) ?? (await fetch(address, { signal: request.signal, redirect: "manual", cache }));
    // A host may keep its files at another origin, which `fetch` may not read.
    if (response.type === "opaqueredirect") return loadByElement(address, attempt);
    if (!response.ok || !response.body) return;
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    for (let text = ""; ; ) {
      const { done, value } = await reader.read();
      if (done) return evaluate(text);
      text += decoder.decode(value, { stream: true });
      clearTimeout(timer);
      timer = limit();
    }
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The result of a file, given by its URL from the site's root.
 * @param {string} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function load(url, signal) {
  const attempt = (failures.get(url) ?? 0) + 1;
  failures.set(url, attempt);
  // The origin is "null" on file:// and in a sandboxed frame.
  const loadFile = origin.startsWith("http") ? loadByFetch : loadByElement;
  const holder = embedded.get(url);
  const result = await (holder ? loadEmbedded(holder.textContent) : loadFile(page.base + url, attempt, signal));
  if (result === undefined) throw new Error(`Could not load ${url}`);
  failures.delete(url);
  return result;
}

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/** Like `load`, but only once, unless it failed. @param {string} url */
export function loadOnce(url) {
  const result = loaded.get(url) ?? load(url);
  loaded.set(url, result);
  result.catch(() => loaded.delete(url));
  return result;
}

/**
 * Resolves when it is time to try again: later after each failure, and at once when the browser comes back online.
 * @param {number} failed
 */
export const retryTime = (failed) =>
  new Promise((resolve) => {
    setTimeout(resolve, Math.min(250 * 2 ** failed, 5000));
    addEventListener("online", resolve, { once: true });
  });

/**
 * Run an action until it succeeds.
 * @template T
 * @param {() => Promise<T>} action
 * @returns {Promise<T>}
 */
export async function persist(action, failed = 0) {
  try {
    return await action();
  } catch {
    await retryTime(failed + 1);
    return persist(action, failed + 1);
  }
}
