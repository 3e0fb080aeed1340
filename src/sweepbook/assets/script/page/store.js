// Looking up a state's frame in the tiles that publish/frames.py wrote.

import { load } from "./load.js";

/** @typedef {number[]} State One stop index for each control. */
/** @typedef {{names: string[], shape: number[], tile: number[], folder?: string, data?: any[][]}} Group */

/** The tiles in memory, for the whole page, with the one least lately used first. @type {Map<string, any[][]>} */
const tiles = new Map();
/** @type {Map<string, Promise<void>>} */
const arriving = new Map();
const MOST_TILES = 400;

/** @param {string} url */
function loadTile(url) {
  if (!tiles.has(url) && !arriving.has(url)) {
    const stored = load(url).then((data) => {
      if (!data) throw new Error(`${url} is damaged`);
      tiles.set(url, data);
      if (tiles.size > MOST_TILES) tiles.delete(tiles.keys().next().value);
    });
    arriving.set(
      url,
      stored.finally(() => arriving.delete(url)),
    );
  }
  return arriving.get(url);
}

/**
 * The URL of the tile that holds a state, and the state's position in it.
 * @param {Group} group
 * @param {State} state
 * @returns {[string, number]}
 */
function locate(group, state) {
  let number = 0;
  let position = 0;
  group.shape.forEach((length, axis) => {
    const index = length > 1 ? state[axis] : 0;
    const size = group.tile[axis];
    const piece = Math.floor(index / size);
    number = number * Math.ceil(length / size) + piece;
    position = position * Math.min(size, length - piece * size) + (index % size);
  });
  return [`${group.folder}/${number}.js`, position];
}

export class Store {
  /** @param {{groups: Group[]}} index */
  constructor(index) {
    this.groups = index.groups;
    this.tiled = this.groups.filter((group) => group.folder);
  }

  /**
   * Every column's item in a state, or null while a tile is not in memory.
   * @param {State} state
   * @returns {Record<string, any> | null}
   */
  get(state) {
    const frame = {};
    for (const group of this.groups) {
      const [url, position] = locate(group, state);
      const data = group.data ?? tiles.get(url);
      if (!data) return null;
      if (tiles.delete(url)) tiles.set(url, data);
      group.names.forEach((name, column) => (frame[name] = data[column][position]));
    }
    return frame;
  }

  /** @param {State} state */
  load(state) {
    return Promise.all(this.tiled.map((group) => loadTile(locate(group, state)[0])));
  }

  /** Like `get`, but it waits for the tiles. @param {State} state */
  async at(state) {
    await this.load(state);
    return this.get(state) ?? this.at(state);
  }

  /**
   * The tiles that one control can reach from a state, each with its distance. `first` is the control in hand.
   * @param {State} state
   * @param {number} first
   * @param {boolean} others
   * @returns {[number, string][]}
   */
  around(state, first, others) {
    const found = [];
    for (const group of this.tiled) {
      group.shape.forEach((length, axis) => {
        if (axis !== first && !others) return;
        for (let index = 0; index < length; index += group.tile[axis]) {
          const distance = Math.abs(index + group.tile[axis] / 2 - state[axis]) / length;
          const other = state.map((stop, each) => (each === axis ? index : stop));
          found.push([distance + (axis === first ? 0 : 1), locate(group, other)[0]]);
        }
      });
    }
    return found;
  }
}

/** The tiles to fetch ahead of need, nearest last. @type {string[]} */
let ahead = [];

/**
 * Fetch the neighbours of a state, a few at a time, so that a tile that is needed now never waits long.
 * @param {Store[]} stores
 * @param {State} state
 * @param {number} first
 * @param {boolean} others Whether to fetch along the other controls too.
 */
export function fetchAhead(stores, state, first, others) {
  const nearest = stores.flatMap((store) => store.around(state, first, others)).sort((a, b) => a[0] - b[0]);
  ahead = nearest
    .slice(0, MOST_TILES / 2)
    .map(([, url]) => url)
    .reverse();
  const next = () => {
    while (ahead.length && arriving.size < 4) loadTile(ahead.pop())?.then(next, () => (ahead = []));
  };
  next();
}
