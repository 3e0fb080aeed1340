// The browser's half of sweep/integer_text.py.

import { inflateSync } from "fflate";
import { restored } from "./prediction.js";

/** Each digit has one more bit, which says whether another follows. @param {Uint8Array} digits @param {number} base */
function fromDigits(digits, base) {
  const numbers = new Float64Array(digits.length);
  let count = 0;
  for (let at = 0; at < digits.length; at++) {
    const first = digits[at];
    if (first < base) {
      numbers[count++] = (first >> 1) ^ -(first & 1);
      continue;
    }
    let signless = first - base;
    for (let unit = base; digits[at] >= base; unit *= base) signless += (digits[++at] & (base - 1)) * unit;
    numbers[count++] = first & 1 ? -(signless + 1) / 2 : signless / 2;
  }
  return numbers.subarray(0, count);
}

/** @param {string} text */
function fromText(text) {
  const digits = new TextEncoder().encode(text);
  for (let at = 0; at < digits.length; at++) digits[at] = digits[at] === 33 ? 1 : digits[at] === 35 ? 33 : digits[at] - 59;
  return digits;
}

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** @param {Float64Array} values @param {number} lag */
function accumulate(values, lag) {
  for (let at = lag; at < values.length; at++) values[at] += values[at - lag];
}

/** The integers again, from the two parts of their text. @param {string} head @param {string} body */
export function readIntegers(head, body) {
  const values = body[0] === "*" ? fromDigits(inflateSync(fromBase64(body.slice(1))), 128) : fromDigits(fromText(body), 32);
  const numbers = head.split(/[:,]/).map(Number);
  if (head.includes(":")) return restored(values, numbers[0], numbers.slice(1));
  for (const lag of numbers) accumulate(values, lag);
  return values;
}
