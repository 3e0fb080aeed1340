// Exercises that the page checks. prose/blocks/checked_exercises.py takes their answers from the sweep.

/** @import {Illustration} from "../types.js" */
import { Progress } from "./progress.js";
import { readNumber } from "./typed_number.js";

const { showToolNote, word } = sweepbook;
/** An answer within this many tolerances is called close. */
const CLOSE = 5;

/** @param {HTMLElement} exercise @param {string} message @param {boolean} isRight */
function tell(exercise, message, isRight = false) {
  const verdict = exercise.querySelector(".exercise-verdict");
  if (verdict.textContent !== message) verdict.textContent = message;
  verdict.classList.toggle("right", isRight);
}

/** What the typed text can mean as the model's value. @param {string} typed @param {DOMStringMap} exercise */
function meanings(typed, { unit, percentage }) {
  const { numbers, hasPercent } = readNumber(typed, unit);
  const hundredths = numbers.map((number) => number / 100);
  if (hasPercent && unit) return unit === "%" ? numbers : [];
  if (hasPercent) return hundredths;
  // Where the page shows a value as a percentage, a reader may leave the sign out.
  return percentage === undefined ? numbers : [...numbers, ...hundredths];
}

/** @param {HTMLElement} exercise */
function startWorkItOut(exercise) {
  const input = exercise.querySelector("form input");
  if (!(input instanceof HTMLInputElement)) return;
  const others = [...exercise.querySelectorAll(":scope > template")].map((template) =>
    document.importNode(/** @type {HTMLTemplateElement} */ (template).content, true),
  );
  const versions = [exercise, ...others].map((holder) => ({
    asked: /** @type {HTMLElement} */ (holder.querySelector(".exercise-asked")),
    fold: holder.querySelector("details"),
  }));
  let current = 0;

  const ask = (/** @type {number} */ version) => {
    versions[current].asked.replaceWith(versions[version].asked);
    versions[current].fold.replaceWith(versions[version].fold);
    versions[version].fold.open = false;
    current = version;
    input.value = "";
    tell(exercise, "");
  };
  const progress = new Progress(exercise, versions.length, () => {
    ask(0);
    input.focus();
  });

  const check = () => {
    const typed = input.value.trim();
    const { asked, fold } = versions[current];
    const [answer, margin] = [asked.dataset.answer, asked.dataset.margin].map(Number);
    const misses = meanings(typed, exercise.dataset).map((number) => Math.abs(number - answer));
    // A number that lies exactly at the tolerance must not fail by round-off.
    const miss = Math.min(...misses) * (1 - 1e-9);
    if (!misses.length) return tell(exercise, word("answer_unread"));
    if (miss > margin) return tell(exercise, word(miss <= CLOSE * margin ? "answer_close" : "answer_wrong", { typed }));
    progress.add(current);
    tell(exercise, word("answer_right", { answer: fold.querySelector(".exercise-result").textContent }), true);
  };
  input.form.onsubmit = (event) => {
    event.preventDefault();
    check();
  };
  input.oninput = () => tell(exercise, "");
  exercise.querySelector(".another")?.addEventListener("click", () => {
    const later = versions.map((_, step) => (current + 1 + step) % versions.length).slice(0, -1);
    ask(later.find((version) => !progress.solved.has(version)) ?? later[0]);
    // Focus on the question has a screen reader read it, and leaves a phone's keyboard down.
    versions[current].asked.tabIndex = -1;
    versions[current].asked.focus();
  });
  // The reader may have been quicker than this script.
  if (input.value) check();
}

/** @param {HTMLElement} exercise @param {Illustration} ill */
function startFindASetting(exercise, ill) {
  const goal = exercise.querySelector(".exercise-goal");
  const solution = /** @type {HTMLElement} */ (exercise.querySelector("[data-state]"));
  const toControls = /** @type {HTMLElement} */ (exercise.querySelector(".exercise-way button"));
  const progress = new Progress(exercise, 1, () => {
    ill.go(ill.defaults);
    toControls.focus();
  });
  let isGivenAway = false;
  let wasReached = false;

  const judge = () => {
    const isReached = Boolean(goal.textContent);
    tell(exercise, word(isReached ? "setting_reached" : "setting_not_reached"), isReached);
    isGivenAway &&= String(ill.state) === solution.dataset.state;
    // Neither Play nor the answer's link is the reader's own work.
    if (isReached && !ill.playing && !isGivenAway) {
      progress.add(0);
      if (!wasReached) showToolNote(ill, word("setting_found", { name: exercise.dataset.name }));
    }
    if (wasReached && !isReached) showToolNote(ill, "");
    wasReached = isReached;
  };
  solution.addEventListener("click", () => {
    isGivenAway = true;
  });
  toControls.onclick = () => {
    ill.root.querySelector(".stage, .controls").scrollIntoView();
    /** @type {HTMLElement} */ (ill.root.querySelector(".control :is([type=range], [type=checkbox], :checked, select)")).focus();
  };
  ill.root.addEventListener("shown", judge);
  judge();
}

/** @param {HTMLElement} element An exercise, or an element in it. @param {Illustration} [ill] */
function start(element, ill) {
  const exercise = /** @type {HTMLElement} */ (element.closest(".checked-exercise"));
  if (exercise.matches(".work-it-out")) startWorkItOut(exercise);
  else startFindASetting(exercise, ill);
}

document.currentScript.data = { start };
