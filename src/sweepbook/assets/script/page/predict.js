// Predict, then see. The reader's choice is neither stored nor sent.

import { say } from "./load.js";
import { spoken } from "./text.js";

/**
 * @param {HTMLElement} chosen
 * @param {Illustration | undefined} ill
 */
export function predict(chosen, ill) {
  const options = chosen.parentNode;
  if (options.querySelector("[aria-pressed]")) return;
  const right = options.children[options.dataset.answer];
  for (const option of options.children) {
    option.setAttribute("aria-pressed", option === chosen);
    option.setAttribute("aria-disabled", true);
    option.classList.toggle("right", option === right);
  }
  const verdict = Object.assign(document.createElement("p"), { className: "verdict", tabIndex: -1 });
  verdict.textContent = say(chosen === right ? "predicted_right" : "predicted_wrong", { answer: spoken(right).trim() });
  options.after(verdict);
  const answer = options.parentNode.querySelector(".predict-answer");
  answer.open = true;
  verdict.focus({ preventScroll: true });
  const link = answer.querySelector("[data-state]");
  if (!link) return;
  ill.follow(link);
  // Bring up as much of the figure as leaves the answer in sight.
  const below = ill.root.querySelector(".figure").getBoundingClientRect().bottom - innerHeight;
  scrollBy(0, Math.max(0, Math.min(below, options.getBoundingClientRect().top - 16)));
}
