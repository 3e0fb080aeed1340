// Play: running one control through its stops.

/** @import {Illustration} from "../types.js" */
import { find, findAll } from "../page/dom.js";

const { word } = sweepbook;

const RUN_MS = 6000;
const LONGEST_STEP_MS = 900;
const LONGEST_RUN_MS = 15000;
const FRAME_MS = 1000 / 60;

/** The control that the reader moved last, if it is a slider; else the first slider; else any control. @param {Illustration} ill */
function axisToPlay(ill) {
  const axes = [ill.activeAxis ?? 0, ...ill.fields.keys()].filter((axis) => ill.controls[axis].slugs.length > 1);
  return axes.find((axis) => ill.fields[axis].matches(".slider")) ?? axes[0];
}

/** Start Play, or pause it. @param {Illustration} ill @param {HTMLElement} button */
async function toggle(ill, button) {
  if (ill.playing) return ill.playing.abort();
  const playing = new AbortController();
  const { signal } = playing;
  const pause = () => playing.abort();
  /** @param {AbortController | null} controller */
  const setPlaying = (controller) => {
    ill.playing = controller;
    find(button, "span").textContent = word(controller ? "pause" : "play");
    button.classList.toggle("playing", Boolean(controller));
    ill.awaitRest();
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    pause();
  };
  setPlaying(playing);
  signal.onabort = () => setPlaying(null);
  ill.root.addEventListener("input", pause, { signal });
  for (const area of findAll(ill.root, ".controls, .panels")) area.addEventListener("pointerdown", pause, { signal });
  document.addEventListener("keydown", onKey, { signal });
  await ill.ready();
  await run(ill, axisToPlay(ill), signal);
  pause();
}

/** Step a control to its last stop, waiting for each state to be shown. @param {Illustration} ill @param {number} axis @param {AbortSignal} signal */
async function run(ill, axis, signal) {
  ill.activeAxis = axis;
  const last = ill.controls[axis].slugs.length - 1;
  // Every stop is shown, unless the screen is too slow to do that in reasonable time.
  const stride = Math.ceil((last * FRAME_MS) / LONGEST_RUN_MS);
  const frames = Math.max(1, Math.round(Math.min(RUN_MS / last, LONGEST_STEP_MS) / FRAME_MS));
  // A whole number of frames to a step keeps the motion even.
  const wait = (frames - 0.4) * FRAME_MS;
  let next = ill.state[axis] === last ? 0 : Math.min(ill.state[axis] + stride, last);
  for (let moved = -Infinity; ; ) {
    const now = await new Promise(requestAnimationFrame);
    if (signal.aborted) return;
    if (now - moved < wait || ill.root.matches("[aria-busy=true]")) continue;
    moved = now;
    ill.move(ill.state.with(axis, next));
    if (next === last) return;
    next = Math.min(next + stride, last);
  }
}

document.currentScript.data = { toggle };
