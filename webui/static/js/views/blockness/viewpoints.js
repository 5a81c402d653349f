// Ways to look at the lake. A viewpoint has `at(hole, height)`, which gives picture coordinates
// (heights are in hole pitches), and `unit`, the length of a pitch in the picture.

import { perspective } from "../../perspective.js";

export const FIRST_TURN_DEGREES = 20;
const MODEL_TILT = (42 * Math.PI) / 180;

/** Straight down, as the holes are numbered. */
export const FROM_ABOVE = { unit: 1, at: ([row, column]) => [column, row] };

/** A model on a turntable, turned by `degrees`. */
export function turned(degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return {
    unit: 1,
    at: ([row, column], height = 0) =>
      [column * cos - row * sin, (column * sin + row * cos) * Math.cos(MODEL_TILT) - height * Math.sin(MODEL_TILT)],
  };
}

/** The photo's own, from the answer's 3x4 `camera`. `hole` is any hole near the middle. */
function throughCamera(camera, hole) {
  const at = ([row, column], height = 0) => {
    const [x, y, w] = camera.map(([a, b, c, d]) => a * column + b * row + c * height + d);
    return [x / w, y / w];
  };
  const step = (down, right) => distance(at(hole), at([hole[0] + down, hole[1] + right]));
  return { at, unit: Math.max(step(1, 0), step(0, 1)), isPhoto: true };
}

/** For a photo in which a person has marked only the lake's corners. Up is up the picture. */
function throughCorners(corners, lake) {
  const plane = perspective(corners, 1);
  const unit = plane.unit / Math.sqrt(lake.length * lake[0].length);
  const at = ([row, column], height = 0) => {
    const [x, y] = plane.project((column + 0.5) / lake[0].length, (row + 0.5) / lake.length);
    return [x, y - height * unit * Math.sin(MODEL_TILT)];
  };
  return { at, unit, isPhoto: true };
}

/** The viewpoint of a game's first photo, or null. */
export function photoViewpoint({ photos, position: { camera, corners } }, lake) {
  if (!photos?.length) return null;
  return camera ? throughCamera(camera, middleOf(lake)) : corners && throughCorners(corners, lake);
}

export const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

/** [{hole, zone}] from rows in which "." is no hole. */
export const holesOf = (lake) =>
  lake.flatMap((marks, row) => [...marks].flatMap((zone, column) => (zone === "." ? [] : [{ hole: [row, column], zone }])));

export const middleOf = (lake) => [(lake.length - 1) / 2, (lake[0].length - 1) / 2];
