// The browser's half of sweep/packing.py.

/** @typedef {{values: (number | null)[], step: number}} Unpacked `step` is 0 where nothing was rounded. */

/**
 * @param {string} packed
 * @returns {Unpacked}
 */
export function unpack(packed) {
  if (packed[0] === "=") {
    const texts = packed.length > 1 ? packed.slice(1).split(",") : [];
    return { values: texts.map((text) => (text === "nan" ? null : Number(text))), step: 0 };
  }
  const [step, order, digits, gaps] = packed.split(" ");
  const values = [];
  for (let at = 0, signless = 0, unit = 1; at < digits.length; at++) {
    const code = digits.charCodeAt(at);
    const digit = code === 33 ? 1 : code === 35 ? 33 : code - 59;
    signless += (digit & 31) * unit;
    unit *= 32;
    if (digit >= 32) continue;
    values.push(signless % 2 ? -(signless + 1) / 2 : signless / 2);
    signless = 0;
    unit = 1;
  }
  for (let pass = 0; pass < Number(order); pass++) {
    for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
  }
  const [mantissa, exponent] = step.split("e").map(Number);
  const power = Number(`1e${Math.abs(exponent)}`);
  for (let at = 0; at < values.length; at++) {
    values[at] = exponent < 0 ? (values[at] * mantissa) / power : values[at] * mantissa * power;
  }
  const bounds = gaps ? gaps.split(",").map(Number) : [];
  for (let at = 0; at < bounds.length; at += 2) values.fill(null, bounds[at], bounds[at + 1]);
  return { values, step: Number(step) };
}
