// Bundles each folder of assets/script, and Plotly, as a classic script. Modules would not load from file://.

import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

const ASSETS = "src/sweepbook/assets";
const VENDOR = "src/sweepbook/vendor";

const scripts = readdirSync(`${ASSETS}/script`)
  .map((name) => ({ in: `${ASSETS}/script/${name}/main.js`, out: `script/${name}` }))
  .filter((entry) => existsSync(entry.in));

await build({
  entryPoints: [...scripts, { in: `${ASSETS}/plotly.js`, out: "plotly-marks/plotly-marks.min" }],
  outdir: VENDOR,
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  define: { global: "globalThis" },
  loader: { ".css": "empty" },
  logLevel: "warning",
});

// The outlines of Plotly's maps, one file each, which it would otherwise fetch from its makers' host.
globalThis.window = {};
const { topojson } = createRequire(import.meta.url)("plotly.js/dist/plotly-geo-assets.js");
mkdirSync(`${VENDOR}/plotly-maps`, { recursive: true });
for (const [name, outlines] of Object.entries(topojson)) writeFileSync(`${VENDOR}/plotly-maps/${name}.json`, JSON.stringify(outlines));
