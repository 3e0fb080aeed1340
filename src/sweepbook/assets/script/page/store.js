// Looking up a state's frame in the tiles that publish/frames.py wrote.

/** @import {ColumnGroup, Frame, State, Tile} from "../types.js" */
import { load } from "./load.js";

/** The tiles in memory weigh at most this, unless they are fewer than `FEWEST_TILES`. */
const MEMORY_BYTES = 24e6;
const FEWEST_TILES = 64;
/** The most that is fetched ahead of need around one state, before gzip. */
const PREFETCH_BYTES = 3e6;
/** A browser opens six connections to a host, and a tile that is needed now must find one free. */
const PREFETCH_REQUESTS = 4;
/** It must also share the link with them, so heavy tiles are fetched fewer at a time. */
const PREFETCH_BYTES_AT_ONCE = 300e3;

/** The tiles in memory, for the whole page, with the least recently used first. @type {Map<string, {data: Tile, bytes: number}>} */
const tiles = new Map();
let bytesInMemory = 0;
/** @type {Map<string, Promise<void>>} */
const arriving = new Map();

/** @param {string} url @param {number} bytes */
function loadTile(url, bytes) {
  if (!tiles.has(url) && !arriving.has(url)) {
    const stored = load(url).then((data) => {
      tiles.set(url, { data, bytes });
      bytesInMemory += bytes;
      for (const [oldest, tile] of tiles) {
        if (bytesInMemory <= MEMORY_BYTES || tiles.size <= FEWEST_TILES) break;
        tiles.delete(oldest);
        bytesInMemory -= tile.bytes;
      }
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
 * @param {ColumnGroup} group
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

/** The frames of one index: an illustration's text, its figure or its values. */
export class Store {
  /** @param {{groups: ColumnGroup[]}} index */
  constructor({ groups }) {
    this.groups = groups;
    this.tiled = groups.filter((group) => group.folder);
  }

  /** A state's frame, or null while a tile is not in memory. @param {State} state */
  get(state) {
    /** @type {Frame} */
    const frame = {};
    for (const group of this.groups) {
      const [url, position] = locate(group, state);
      const tile = tiles.get(url);
      const data = group.data ?? tile?.data;
      if (!data) return null;
      if (tile && tiles.delete(url)) tiles.set(url, tile);
      for (const [column, name] of group.names.entries()) frame[name] = data[column][position];
    }
    return frame;
  }

  /**
   * Like `get`, but it waits for the tiles.
   * @param {State} state
   * @returns {Promise<Frame>}
   */
  async at(state) {
    await Promise.all(this.tiled.map((group) => loadTile(locate(group, state)[0], group.bytes)));
    return this.get(state) ?? this.at(state);
  }
}

/** The tiles to fetch ahead of need, nearest first. @type {{url: string, bytes: number}[]} */
let queue = [];
let prefetching = 0;

/**
 * Fetch the tiles that one of some controls can reach from a state, in place of any that were still to be fetched.
 * It resolves when there are no more to ask for.
 * @param {Store[]} stores
 * @param {State} state
 * @param {number[]} axes The controls, with the likeliest to move first.
 */
export async function prefetch(stores, state, axes) {
  const near = [];
  for (const group of stores.flatMap((store) => store.tiled)) {
    for (const [rank, axis] of axes.entries()) {
      const [length, size] = [group.shape[axis], group.tile[axis]];
      for (let index = 0; index < length; index += size) {
        // The tiles next to the state, along any control, come before the far end of the likeliest.
        const distance = Math.abs(index + size / 2 - state[axis]) / size / (rank ? 1 : 3);
        near.push({ url: locate(group, state.with(axis, index))[0], bytes: group.bytes, distance });
      }
    }
  }
  let left = PREFETCH_BYTES;
  queue = near
    .sort((a, b) => a.distance - b.distance)
    .filter(({ bytes }) => {
      left -= bytes;
      return left + bytes > 0;
    });
  const requests = Math.min(PREFETCH_REQUESTS, Math.ceil(PREFETCH_BYTES_AT_ONCE / Math.max(1, ...queue.map(({ bytes }) => bytes))));
  await Promise.all(Array.from({ length: requests - prefetching }, fetchQueued));
}

async function fetchQueued() {
  prefetching++;
  for (let tile = queue.shift(); tile; tile = queue.shift()) await loadTile(tile.url, tile.bytes)?.catch(cancelPrefetch);
  prefetching--;
}

/** Ask for no more tiles ahead of need. */
export function cancelPrefetch() {
  queue = [];
}
