// The browser's half of sweep/packing.py, and the one rule for the digits that a reader is shown.

import { readIntegers } from "./integers.js";

/**
 * @typedef {object} Unpacked
 * @property {Float64Array} values In data units, with NaN in the gaps.
 * @property {number | null} finest The exponent of the finest step; null where nothing was rounded.
 * @property {number} digits The most significant digits that a number has, or 0 for no such limit.
 */

const POWERS = Float64Array.from({ length: 309 }, (_, exponent) => Number(`1e${exponent}`));

/** Dividing by a power of ten gives 0.3, where 3 × 0.1 would not. @param {number} count @param {number} exponent */
const shifted = (count, exponent) => (exponent < 0 ? count / POWERS[-exponent] : count * POWERS[exponent]);

/**
 * @param {string} packed
 * @returns {Unpacked}
 */
export function unpack(packed) {
  if (packed[0] === "=") {
    return { values: Float64Array.from(packed.length > 1 ? packed.slice(1).split(",") : [], Number), finest: null, digits: 0 };
  }
  const [rounding, head, body, gaps] = packed.split(" ");
  const values = readIntegers(head, body);
  const [finest, digits = 0] = rounding.slice(2).split(":").map(Number);
  if (digits) {
    const lowest = POWERS[digits - 1];
    for (let at = 0; at < values.length; at++) {
      const coarser = Math.max(Math.floor((Math.abs(values[at]) - lowest) / (9 * lowest)), 0);
      values[at] = shifted(values[at] - Math.sign(values[at]) * 9 * lowest * coarser, finest + coarser);
    }
  } else if (finest) {
    for (let at = 0; at < values.length; at++) values[at] = shifted(values[at], finest);
  }
  const bounds = gaps ? gaps.split(",").map(Number) : [];
  for (let at = 0; at < bounds.length; at += 2) values.fill(Number.NaN, bounds[at], bounds[at + 1]);
  return { values, finest: rounding === "1" ? null : finest, digits };
}

/** @param {number} value */
const exponentOf = (value) => Number(value.toExponential(14).split("e")[1]);

/**
 * The exponent of the last digit that was kept of one of the array's numbers; null if it is exact.
 * @param {Unpacked} array
 * @param {number} value
 */
export function lastPlace({ finest, digits }, value) {
  return finest !== null && digits && value ? Math.max(finest, exponentOf(value) - digits + 1) : finest;
}

/**
 * One of the array's numbers with every digit that was kept and no other, as a program would write it.
 * A number that was rounded to tens or more has an exponent, since zeros would pass for digits.
 * @param {Unpacked} array
 * @param {number} value
 */
export function plainNumber(array, value) {
  const last = lastPlace(array, value);
  if (last === null) return String(value);
  const kept = Number(value.toPrecision(15));
  return last > 0 && kept ? kept.toExponential() : String(kept);
}

/**
 * The same, set as the page sets its values: −1.25 × 10⁻⁷.
 * @param {Unpacked} array
 * @param {number} value
 */
export function numberText(array, value) {
  if (Number.isNaN(value)) return "—";
  const [mantissa, exponent] = plainNumber(array, value).split("e");
  const raised = exponent?.replace("+", "").replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");
  return mantissa.replace("-", "−") + (raised ? `\u00a0×\u00a010${raised}` : "");
}

/** A function that writes one of these dates as ISO 8601 does, less the seconds or the time where no point has any. @param {Float64Array} times */
export function dateWriter(times) {
  const [, cut] = [
    [86_400_000, -14],
    [60_000, -8],
    [1000, -5],
  ].find(([unit]) => times.every((time) => !(time % unit))) ?? [1, -1];
  return (/** @type {number} */ time) => new Date(time).toISOString().slice(0, cut).replace("T", " ");
}
