// Bundles each folder of assets/script, and Plotly, as a classic script. Modules would not load from file://.

import { existsSync, readdirSync } from "node:fs";
import { build } from "esbuild";

const ASSETS = "src/sweepbook/assets";

const scripts = readdirSync(`${ASSETS}/script`)
  .map((name) => ({ in: `${ASSETS}/script/${name}/main.js`, out: `script/${name}` }))
  .filter((entry) => existsSync(entry.in));

await build({
  entryPoints: [...scripts, { in: `${ASSETS}/plotly.js`, out: "plotly-marks/plotly-marks.min" }],
  outdir: "src/sweepbook/vendor",
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  define: { global: "globalThis" },
  loader: { ".css": "empty" },
  logLevel: "warning",
});
