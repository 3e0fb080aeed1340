// The address bar: `?cooling.t=0.1&cooling.mode=2` holds an illustration's state, and `cooling--pin.t=0` its pinned one.

import { say } from "./load.js";

/** The address's parameters as they will next be written. */
const parameters = new URLSearchParams(location.search);
/** A frame in a notebook has none. */
export const hasAddress = /^(http|file)/.test(location.protocol);
let addressTimer = 0;
let addressStale = false;

/** Each write is slow, and browsers refuse a flood of them, so a drag writes its first state and wherever it rests. */
export function writeAddress() {
  addressStale = hasAddress;
  if (addressStale && !addressTimer) {
    const query = String(parameters);
    try {
      history.replaceState(history.state, "", location.pathname + (query && `?${query}`) + location.hash);
      addressStale = false;
    } catch {
      // Safari's limit, which passes.
    }
  }
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    if (addressStale) writeAddress();
  }, 150);
}

/**
 * The names under a prefix, with their values.
 * @param {string} prefix
 */
export function named(prefix) {
  return [...parameters].filter(([key]) => key.startsWith(`${prefix}.`)).map(([key, value]) => [key.slice(prefix.length + 1), value]);
}

/**
 * Name every control, so that the link outlives a change of defaults; or none, if `state` is null.
 * @param {string} prefix
 * @param {Control[]} controls
 * @param {State | null} state
 */
export function setAddress(prefix, controls, state) {
  const before = String(parameters);
  for (const [name] of named(prefix)) parameters.delete(`${prefix}.${name}`);
  if (state) controls.forEach(({ name, slugs }, axis) => parameters.set(`${prefix}.${name}`, slugs[state[axis]]));
  if (String(parameters) !== before) writeAddress();
}

/**
 * A link to one illustration as it stands, with nothing of the others on its page.
 * @param {Illustration} ill
 */
export function linkTo({ id, pinPrefix, controls, state, pinned }) {
  const pairs = (prefix, stops) => (stops ? controls.map(({ name, slugs }, axis) => [`${prefix}.${name}`, slugs[stops[axis]]]) : []);
  const search = new URLSearchParams([...pairs(id, state), ...pairs(pinPrefix, pinned)]);
  return Object.assign(new URL(location.href), { search, hash: id }).href;
}

/**
 * The valid state nearest to the one that the address names, and a sentence for each thing put right.
 * @param {string} prefix
 * @param {Control[]} controls
 * @param {State} defaults
 */
export function readAddress(prefix, controls, defaults) {
  const state = [...defaults];
  const notes = [];
  for (const [name, value] of named(prefix)) {
    const axis = controls.findIndex((control) => control.name === name);
    if (axis < 0) {
      notes.push(say("link_unknown_control", { name }));
      continue;
    }
    const { slugs, texts, label } = controls[axis];
    const wanted = value.trim() ? Number(value) : NaN;
    let best = slugs.indexOf(value);
    if (best < 0) {
      const distance = (index) => Math.abs(Number(slugs[index]) - wanted);
      best = slugs.reduce((near, _, index) => (distance(index) < distance(near) ? index : near), defaults[axis]);
      if (distance(best) !== 0) notes.push(say("link_nearest", { name: label, value, nearest: texts[best] }));
    }
    state[axis] = best;
  }
  return { state, notes };
}
