// The address bar: `?cooling.t=0.1&cooling.mode=2` holds an illustration's state, and `cooling--pin.t=0` its pinned one.

/** @import {Control, Illustration, State} from "../types.js" */
import { word } from "./settings.js";

const WRITE_MS = 250;

/** The address's parameters as they will next be written. */
export const parameters = new URLSearchParams(location.search);
/** A frame in a notebook has none. */
export const hasAddress = /^(http|file)/.test(location.protocol);
let timer = 0;
let unwritten = false;

/** Each write is slow, and browsers refuse a flood of them, so a run of moves writes its first state and wherever it rests. */
export function writeAddress() {
  unwritten = hasAddress;
  if (unwritten && !timer) {
    const query = String(parameters);
    try {
      history.replaceState(history.state, "", location.pathname + (query && `?${query}`) + location.hash);
      unwritten = false;
    } catch {
      // Safari allows 100 writes in 30 seconds, so the timer tries again.
    }
  }
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = 0;
    if (unwritten) writeAddress();
  }, WRITE_MS);
}

/** The names under a prefix, with their values. @param {string} prefix */
const parametersUnder = (prefix) =>
  [...parameters].filter(([key]) => key.startsWith(`${prefix}.`)).map(([key, value]) => [key.slice(prefix.length + 1), value]);

/**
 * A state's parameters. They name every control, so that a link outlives a change of defaults.
 * @param {string} prefix
 * @param {Control[]} controls
 * @param {State | null} state
 */
const parametersOf = (prefix, controls, state) =>
  state ? controls.map(({ name, slugs }, axis) => [`${prefix}.${name}`, slugs[state[axis]]]) : [];

/** Name a state in the address, or none. @param {string} prefix @param {Control[]} controls @param {State | null} state */
export function setAddress(prefix, controls, state) {
  const before = String(parameters);
  for (const [name] of parametersUnder(prefix)) parameters.delete(`${prefix}.${name}`);
  for (const [key, value] of parametersOf(prefix, controls, state)) parameters.set(key, value);
  if (String(parameters) !== before) writeAddress();
}

/** A link to one illustration as it stands, with nothing of the others on its page. @param {Illustration} ill */
export function linkTo({ id, pinPrefix, controls, state, pinned }) {
  const search = new URLSearchParams([...parametersOf(id, controls, state), ...parametersOf(pinPrefix, controls, pinned)]);
  return Object.assign(new URL(location.href), { search, hash: id }).href;
}

/**
 * The valid state nearest to the one that the address names, if it names one.
 * @param {string} prefix
 * @param {Control[]} controls
 * @param {State} defaults
 * @param {string[]} notes It gets a sentence for each thing put right.
 */
export function readAddress(prefix, controls, defaults, notes) {
  const state = [...defaults];
  const named = parametersUnder(prefix);
  for (const [name, value] of named) {
    const axis = controls.findIndex((control) => control.name === name);
    if (axis < 0) {
      notes.push(word("link_unknown_control", { name }));
      continue;
    }
    const { slugs, texts, label } = controls[axis];
    const wanted = value.trim() ? Number(value) : NaN;
    let best = slugs.indexOf(value);
    if (best < 0) {
      const distance = (/** @type {number} */ index) => Math.abs(Number(slugs[index]) - wanted);
      best = slugs.reduce((near, _, index) => (distance(index) < distance(near) ? index : near), defaults[axis]);
      if (distance(best) !== 0) notes.push(word("link_nearest", { name: label, value, nearest: texts[best] }));
    }
    state[axis] = best;
  }
  return named.length ? state : null;
}
