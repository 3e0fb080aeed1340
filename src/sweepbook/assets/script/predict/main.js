// Predict, then see. The reader's choice is neither stored nor sent.

/** @import {Illustration} from "../types.js" */
import { find, visibleText } from "../page/dom.js";

const { word } = sweepbook;

/** Judge the option that the reader chose, open the answer, and show its state. @param {HTMLElement} chosen @param {Illustration} [ill] */
function choose(chosen, ill) {
  const options = /** @type {HTMLElement} */ (chosen.parentNode);
  if (options.querySelector("[aria-pressed]")) return;
  const right = options.children[Number(options.dataset.answer)];
  for (const option of options.children) {
    option.setAttribute("aria-pressed", String(option === chosen));
    option.setAttribute("aria-disabled", "true");
    option.classList.toggle("right", option === right);
  }
  const answer = /** @type {HTMLDetailsElement} */ (find(/** @type {HTMLElement} */ (options.parentNode), ".predict-answer"));
  const verdict = Object.assign(document.createElement("p"), { className: "verdict", tabIndex: -1 });
  verdict.textContent = word(chosen === right ? "predicted_right" : "predicted_wrong", { answer: visibleText(right).trim() });
  options.after(verdict);
  answer.open = true;
  verdict.focus({ preventScroll: true });
  const link = find(answer, "[data-state]");
  if (!link || !ill) return;
  ill.follow(link);
  // Bring up as much of the figure as leaves the answer in sight.
  const below = find(ill.root, ".figure").getBoundingClientRect().bottom - innerHeight;
  scrollBy(0, Math.max(0, Math.min(below, options.getBoundingClientRect().top - 16)));
}

document.currentScript.data = { choose };
