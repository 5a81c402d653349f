// Four handles to drag, or to move by arrow keys, onto the corners of the playing area.

import { photoUrl } from "./api.js";
import { polygonPath } from "./colours.js";
import { html, svg } from "./dom.js";
import { gridLines } from "./grid-drawing.js";
import { isConvex, perspective, pointIn } from "./perspective.js";

const NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HIGHLIGHT = "#ffd60a";
// As parts of the photo's long side. The margin lets a corner lie just outside the picture.
const MARGIN = 0.06;
const HANDLE_RADIUS = 0.035;
const TOUCH_RADIUS = 0.075;
const KEY_STEP = 0.002;
const LOUPE_WIDTH = 0.12;

function centredSquare({ width, height }) {
  const half = 0.38 * Math.min(width, height);
  return [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]) => [width / 2 + x * half, height / 2 + y * half]);
}

/** Returns {element, corners(), setSize(cells)}; `size` is the number of guide cells a side. */
export function cornerEditor(photo, start, size) {
  let corners = start ?? centredSquare(photo);
  const long = Math.max(photo.width, photo.height);
  const margin = MARGIN * long;
  const picture = () => svg("image", { href: photoUrl(photo), width: photo.width, height: photo.height });
  const thin = { fill: "none", stroke: HIGHLIGHT, "vector-effect": "non-scaling-stroke" };
  const guides = svg("path", { ...thin, "stroke-opacity": 0.6 });
  const rims = [0, 1].map(() => svg("path", { ...thin, "stroke-width": 2 }));
  const loupe = svg("svg", { class: "close-up loupe", "aria-hidden": "true", hidden: true }, picture(), rims[1]);
  const handles = NAMES.map(makeHandle);
  const canvas = svg("svg", {
    class: "corner-editor", role: "group", "aria-label": "The photo, with the board's four corners",
    viewBox: [-margin, -margin, photo.width + 2 * margin, photo.height + 2 * margin].join(" "),
  }, picture(), guides, rims[0], handles);

  function draw() {
    guides.setAttribute("d", size ? gridLines(perspective(corners, size), size) : "");
    rims.forEach((rim) => rim.setAttribute("d", polygonPath(corners)));
    handles.forEach((handle, index) => handle.setAttribute("transform", `translate(${corners[index]})`));
  }

  function move(index, point) {
    const [x, y] = [photo.width, photo.height].map((end, axis) => Math.min(Math.max(point[axis], -margin), end + margin));
    const moved = corners.map((corner, at) => (at === index ? [x, y] : corner));
    if (!isConvex(moved)) return;
    corners = moved;
    // A finger hides the corner it drags, so show it enlarged, in the other half of the picture.
    const width = LOUPE_WIDTH * long;
    loupe.setAttribute("viewBox", [x - width / 2, y - width / 2, width, width].join(" "));
    loupe.classList.toggle("low", y < photo.height / 2);
    loupe.removeAttribute("hidden");
    draw();
  }

  function makeHandle(name, index) {
    let grip = null;
    const release = () => {
      grip = null;
      loupe.setAttribute("hidden", "");
    };
    return svg("g", {
      class: "corner-handle", tabindex: 0, role: "application", "aria-label": `${name} corner. Arrow keys move it.`,
      onpointerdown(event) {
        event.currentTarget.setPointerCapture(event.pointerId);
        grip = pointIn(canvas, event).map((at, axis) => corners[index][axis] - at);
      },
      onpointermove: (event) => grip && move(index, pointIn(canvas, event).map((at, axis) => at + grip[axis])),
      onlostpointercapture: release,
      onblur: () => grip || release(),
      onkeydown(event) {
        if (!ARROWS[event.key]) return;
        event.preventDefault();
        const step = KEY_STEP * long * (event.shiftKey ? 10 : 1);
        move(index, corners[index].map((at, axis) => at + step * ARROWS[event.key][axis]));
      },
    },
    svg("circle", { r: TOUCH_RADIUS * long, fill: "transparent" }),
    svg("circle", { r: HANDLE_RADIUS * long, ...thin, fill: "rgb(0 0 0 / 25%)", "stroke-width": 3 }));
  }

  draw();
  return {
    element: html("div", { class: "corner-stage" }, canvas, loupe),
    corners: () => corners.map((corner) => corner.map((at) => Math.round(at * 10) / 10)),
    setSize(cells) {
      size = cells;
      draw();
    },
  };
}
