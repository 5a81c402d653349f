// What holds on every page: a double tap is one tap, and going back shows nothing stale.

const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PIXELS = 30;

let last = null;

// The first tap often puts another button under the finger. Controls that are meant to be tapped
// again and again are marked `data-repeats`.
addEventListener("click", (event) => {
  const { clientX: x, clientY: y, timeStamp: time, target } = event;
  // A label passes its click on to its field, and a key's click has no place.
  if (!event.isTrusted || event.detail === 0 || (last?.target.closest("label")?.control === target && target !== last.target)) return;
  const repeats = target.closest("[data-repeats], input[type=text], textarea");
  const isSecond = last && time - last.time < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
  if (isSecond && !(repeats && repeats === last.repeats)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    last = { x, y, time, target, repeats };
  }
}, { capture: true });

addEventListener("pageshow", (event) => event.persisted && location.reload());
