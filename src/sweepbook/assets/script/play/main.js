// Play: running one control through its stops.

const { say } = sweepbook;

const RUN_MS = 6000;
const LONGEST_STEP_MS = 900;
const LONGEST_RUN_MS = 15000;
const FRAME_MS = 1000 / 60;

/** The control that the reader moved last, if it is a slider; else the first slider; else any control. */
function axisToPlay(ill) {
  const axes = [ill.inHand, ...ill.fields.keys()].filter((axis) => ill.controls[axis]?.slugs.length > 1);
  return axes.find((axis) => ill.fields[axis].matches(".slider")) ?? axes[0];
}

async function toggle(ill, button) {
  if (ill.playing) return ill.playing.abort();
  const playing = (ill.playing = new AbortController());
  const { signal } = playing;
  const label = (word) => {
    button.querySelector("span").textContent = say(word);
    button.classList.toggle("playing", word === "pause");
  };
  label("pause");
  signal.onabort = () => {
    ill.playing = null;
    label("play");
    ill.settle();
  };
  const pause = () => playing.abort();
  ill.root.addEventListener("input", pause, { signal });
  for (const area of ill.root.querySelectorAll(".controls, .panels")) area.addEventListener("pointerdown", pause, { signal });
  const onKey = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    pause();
  };
  document.addEventListener("keydown", onKey, { signal });
  await ill.ready();
  await run(ill, axisToPlay(ill), signal);
  pause();
}

/** @param {AbortSignal} signal */
async function run(ill, axis, signal) {
  if (axis === undefined) return;
  ill.inHand = axis;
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
    if (now - moved < wait || ill.root.getAttribute("aria-busy") === "true") continue;
    moved = now;
    ill.setInputs(ill.state.with(axis, next));
    ill.moved();
    if (next === last) return;
    next = Math.min(next + stride, last);
  }
}

document.currentScript.data = { toggle };
