// Loading scripts and data. Everything comes by <script>, because fetch fails on file://.

/**
 * What the build tells the page. URLs start from the site's root, which `base` leads to.
 * @type {{base: string, scripts: Record<string, string>, words: Record<string, string>,
 *   illustrations: {id: string, text: string, figure: string}[]}}
 */
const page = JSON.parse(document.querySelector("script.page-settings").textContent);

/**
 * Run a script, and give what it left in `document.currentScript.data`.
 * @param {string} url
 * @returns {Promise<any>}
 */
function load(url) {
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
function loadOnce(url) {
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
function say(key, parts = {}) {
  return page.words[key].replace(/\{(\w+)\}/g, (gap, name) => parts[name] ?? gap);
}
