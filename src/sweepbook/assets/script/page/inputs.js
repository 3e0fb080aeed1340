// Reading and setting a control's native input. A `field` is the element `.control` around it.

import { find, findAll, setText } from "./dom.js";

/** @param {HTMLElement} field @returns {(HTMLInputElement & {selectedIndex?: number})[]} */
const inputsOf = (field) => findAll(field, "input, select");

/** The index of the stop at which a control stands. @param {HTMLElement} field */
export function readStop(field) {
  const inputs = inputsOf(field);
  const [input] = inputs;
  if (input.type === "radio")
    return Math.max(
      0,
      inputs.findIndex((radio) => radio.checked),
    );
  return input.type === "checkbox" ? Number(input.checked) : (input.selectedIndex ?? Number(input.value));
}

/** @param {HTMLElement} field @param {number} stop */
export function setStop(field, stop) {
  const inputs = inputsOf(field);
  const [input] = inputs;
  if (input.type === "radio") inputs[stop].checked = true;
  else if (input.type === "checkbox") input.checked = stop === 1;
  else if (input.type === "range") input.value = String(stop);
  else input.selectedIndex = stop;
}

/** Say which stop a slider's thumb is at. Other controls show that themselves. @param {HTMLElement} field @param {string} text */
export function setReading(field, text) {
  const range = field.querySelector("[type=range]");
  if (!range || range.getAttribute("aria-valuetext") === text) return;
  range.setAttribute("aria-valuetext", text);
  setText(find(field, ".reading"), text);
}
