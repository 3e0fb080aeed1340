// What the bundles pass each other, and what the build tells them.

import type { Figure } from "./figure/main.js";
import type { Illustration } from "./page/illustration.js";
import type { api } from "./page/main.js";
import type { Store } from "./page/store.js";

export type { Figure, Illustration, Store };

/** One stop index for each control. */
export type State = number[];

/** Every column's item in one state, by the column's name. */
// biome-ignore lint/suspicious/noExplicitAny: each column has a type of its own, which its reader knows
export type Frame = Record<string, any>;

/** A control. `slugs` are its stops as a link names them, and `texts` as the page shows them. */
export interface Control {
  name: string;
  label: string;
  slugs: string[];
  texts: string[];
}

/** Columns that depend on the same controls, as publish/frames.py writes them. */
export interface ColumnGroup {
  names: string[];
  /** Each control's number of stops, or 1 where the columns do not depend on it. */
  shape: number[];
  /** The shape of one tile. */
  tile: number[];
  /** Where the tiles are, unless `data` holds the only one. */
  folder?: string;
  data?: Tile;
  /** The mean size of a tile's file. */
  bytes: number;
}

/** For each column of a group, its items in a box of states. */
export type Tile = unknown[][];

/** An illustration's controls, and the URLs of its indexes and of its source. */
export interface IllustrationSettings {
  id: string;
  controls: Control[];
  text: string;
  figure: string;
  values: string;
  code?: string;
}

/** What the build tells a page. Its URLs start from the site's root, to which `base` leads. */
export interface PageSettings {
  base: string;
  scripts: Record<string, string>;
  words: Record<string, string>;
  illustrations: IllustrationSettings[];
}

declare global {
  /** What the page's script offers to the bundles that it loads. */
  /** The requests that parts/early.js has made, by address. One that failed has no response. */
  var earlyRequests: Map<string, [AbortController, Promise<Response | undefined>]> | undefined;
  var sweepbook: typeof api;
  // biome-ignore lint/suspicious/noExplicitAny: plotly.js ships no types
  var Plotly: any;

  // A script hands its result to whoever loaded it in `document.currentScript.data`.
  interface HTMLScriptElement {
    data?: unknown;
  }
  interface SVGScriptElement {
    data?: unknown;
  }
}
