// The lake and its monsters as SVG, from any viewpoint. Nothing here needs a style sheet.

import { RIM, polygonPath } from "../../colours.js";
import { svg } from "../../dom.js";
import { boxAround } from "../../perspective.js";
import { FROM_ABOVE, distance, holesOf } from "./viewpoints.js";

const WATER = { 2: "#3f86c2", 3: "#69a8d8", 4: "#9ccaea" };
const OUTLINE = "#11141a";
// No monster has either of these colours.
const FOUL = "#ff2bd1";
const DOUBT = "#00e0ff";
// In pitches. Over a photo the marks are thin, so that the plastic shows on both sides.
const THICKNESS = { model: 0.5, photo: 0.13 };
const NECK = 0.8;
const BEND = 0.45;
const PIECE_PIXELS = 7;
const MOST_NAMED = 6;

const topOf = ({ levels }, { height }) => levels[height - 1] ?? levels.at(-1) + (height - levels.length) / 2;
const rimOf = (eye, look) => (eye.isPhoto ? look.ink : look.paint === "#111318" ? "#c9cfda" : OUTLINE);

/** A line through `points`, with its corners rounded as the plastic's are. */
function bent(points, radius) {
  const towards = (from, to) => from.map((at, axis) => at + (to[axis] - at) * Math.min(0.5, radius / distance(from, to)));
  const bends = points.slice(1, -1).map((corner, at) => `L${towards(corner, points[at])}Q${corner} ${towards(corner, points[at + 2])}`);
  return `M${points[0]}${bends.join("")}L${points.at(-1)}`;
}

const stroke = (eye, points, colour, width, more = {}) =>
  svg("path", {
    d: bent(points, BEND * eye.unit), fill: "none", stroke: colour, "stroke-width": width * eye.unit,
    "stroke-linecap": "round", "stroke-linejoin": "round", ...more,
  });
/** Children drawn in pitches round `point`. */
const placed = (eye, point, ...children) => svg("g", { transform: `translate(${point}) scale(${eye.unit})` }, children);
const text = (words, fill, size) =>
  svg("text", {
    transform: `scale(${size / 20})`, y: 7, fill, "font-size": 20, "font-weight": 700, "font-family": "sans-serif", "text-anchor": "middle",
  }, String(words));

export const outlineOf = (eye, position, arch) => {
  const [[one, other], top] = [arch.holes, topOf(position, arch)];
  return [eye.at(one), eye.at(one, top), eye.at(other, top), eye.at(other)];
};

export function frameOf(eye, position, lake) {
  const tallest = Math.max(0, ...position.arches.map((arch) => topOf(position, arch))) + NECK;
  const holes = [...holesOf(lake).map(({ hole }) => hole), ...position.arches.flatMap((arch) => arch.holes)];
  return boxAround(holes.flatMap((hole) => [eye.at(hole), eye.at(hole, tallest)]), eye.unit * (eye === FROM_ABOVE ? 1.3 : 0.9));
}

export function drawLake(eye, lake) {
  const patch = ([row, column], corners, radius) =>
    polygonPath(Array.from({ length: corners }, (_, index) => {
      const angle = (2 * Math.PI * (index + 0.5)) / corners;
      return eye.at([row + radius * Math.sin(angle), column + radius * Math.cos(angle)]);
    }));
  const holes = holesOf(lake);
  const water = ([zone, fill]) =>
    svg("path", {
      d: holes.filter((each) => each.zone <= zone).map(({ hole }) => patch(hole, 4, Math.SQRT1_2)).join(""),
      fill, stroke: fill, "stroke-width": 0.12, "stroke-linejoin": "round",
    });
  return [
    Object.entries(WATER).reverse().map(water),
    svg("path", { d: holes.map(({ hole }) => patch(hole, 10, 0.15)).join(""), fill: "#173a5a" }),
  ];
}

/** The numbers by which messages name holes, for the view from above. */
export const drawNumbers = (lake) =>
  svg("g", { class: "coordinates" },
    lake.map((_, row) => placed(FROM_ABOVE, [-0.95, row], text(row, null, 0.45))),
    [...lake[0]].map((_, column) => placed(FROM_ABOVE, [column, -0.95], text(column, null, 0.45))));

/** Seen from above the lake, what is higher hides what is lower: so draw level by level. `isBare` leaves out the heights. */
export function drawMonsters(eye, position, palette, { isBare = false } = {}) {
  const width = THICKNESS[eye.isPhoto ? "photo" : "model"];
  const tops = [...new Set(position.arches.map((arch) => topOf(position, arch)))].sort((a, b) => a - b);
  const layers = tops.map((top, index) => {
    // Legs stop short of each level, to leave room for the bend.
    const [floor, ceiling] = [tops[index - 1] ?? 0, top].map((height) => Math.max(0, height - 2 * BEND));
    const rods = position.arches.filter((arch) => topOf(position, arch) >= top).flatMap((arch) => {
      const look = palette.look(arch.colour);
      const upTo = (height) => arch.holes.map((hole) => [eye.at(hole, floor), eye.at(hole, height)]);
      if (topOf(position, arch) > top) return upTo(ceiling).map((points) => ({ points, look }));
      const [near, far] = upTo(top);
      return [{ points: [...near, ...far.reverse()], look, arch }];
    });
    return rods.map(({ points, look, arch }) => [
      stroke(eye, points, rimOf(eye, look), width + 0.1, { "stroke-linecap": eye === FROM_ABOVE || !floor ? "round" : "butt" }),
      stroke(eye, points, look.paint, width),
      arch && drawMarks(eye, position, arch, look, isBare),
    ]);
  });
  return [layers, drawEnds(eye, position, palette)];
}

/** The level as a number and the colour as its symbol, off the lattice points where others cross. */
function drawMarks(eye, position, arch, look, isBare) {
  const [[row, column], [endRow, endColumn]] = arch.holes;
  const length = Math.abs(endRow - row) + Math.abs(endColumn - column);
  const along = (pitches) =>
    eye.at([row + ((endRow - row) * pitches) / length, column + ((endColumn - column) * pitches) / length], topOf(position, arch));
  const middle = Math.floor(length / 2) + 0.5;
  return [
    !isBare && placed(eye, along(middle),
      svg("circle", { r: 0.29, fill: look.paint, stroke: rimOf(eye, look), "stroke-width": 0.04 }), text(arch.height, look.ink, 0.5)),
    length > 1 && !eye.isPhoto &&
      placed(eye, along(middle - 1), svg("path", { d: polygonPath(look.symbol), fill: look.ink, transform: "scale(0.62)" })),
  ];
}

function drawEnds(eye, position, palette) {
  const shapes = {
    heads: (style) => [
      svg("path", { d: "M-0.4 0.3C-0.6 -0.6 0.2 -0.6 0.35 -0.25C0.95 -0.25 0.95 0.35 0.35 0.35Z", ...style }),
      svg("circle", { cx: 0.02, cy: -0.12, r: 0.11, fill: OUTLINE, stroke: "#ffffff", "stroke-width": 0.1 }),
      svg("path", { d: "M0.3 0.14Q0.5 0.22 0.72 0.12", ...style }),
    ],
    tails: (style) => svg("path", { d: "M0 -0.5L0.36 0.28L0 0.12L-0.36 0.28Z", "stroke-linejoin": "round", ...style }),
  };
  return Object.entries(shapes).map(([key, shape]) =>
    Object.entries(position[key]).map(([colour, hole]) => {
      const look = palette.look(colour);
      const arch = position.arches.find((each) => each.colour === colour && each.holes.some((foot) => String(foot) === String(hole)));
      const top = arch ? topOf(position, arch) : 0;
      const point = eye.at(hole, eye.isPhoto ? top : top + NECK);
      return [
        !eye.isPhoto && stroke(eye, [eye.at(hole, top - BEND), point], look.paint, 0.36),
        placed(eye, point, svg("g", { transform: `scale(${eye.isPhoto ? 0.65 : 1})` },
          shape({ fill: look.paint, stroke: rimOf(eye, look), "stroke-width": 0.06 }))),
      ];
    }));
}

export const drawRing = (eye, hole, colour) =>
  placed(eye, eye.at(hole),
    [[OUTLINE, 0.22], [colour, 0.12]].map(([paint, width]) => svg("circle", { r: 0.45, fill: "none", stroke: paint, "stroke-width": width })));

/** Rings on holes, each with the row and column by which messages name it, unless `isBare`. */
export const drawNamed = (eye, holes, colour, className, isBare) =>
  svg("g", { class: className },
    holes.map((hole) => drawRing(eye, hole, colour)),
    !isBare && holes.length <= MOST_NAMED && holes.map((hole) =>
      placed(eye, eye.at(hole), svg("g", { transform: "translate(0 0.85)" },
        svg("rect", { x: -0.8, y: -0.34, width: 1.6, height: 0.68, rx: 0.3, fill: colour, stroke: OUTLINE, "stroke-width": 0.05 }),
        text(hole, OUTLINE, 0.56)))));

export const drawFouls = (eye, violations, isBare) => violations.map(({ cells }) => drawNamed(eye, cells, FOUL, "foul-ring", isBare));

export const drawDoubts = (eye, holes) => holes.map((hole) => svg("g", { class: "doubt-mark" }, drawRing(eye, hole, DOUBT)));

/** A dashed arch: the selected one, or a placement that could be made. */
export function drawGhost(eye, position, arch, colour = "#ffffff") {
  const points = outlineOf(eye, position, arch);
  const dashes = { "stroke-dasharray": `${0.2 * eye.unit} ${0.25 * eye.unit}` };
  return svg("g", { class: "ghost" }, stroke(eye, points, OUTLINE, 0.2, dashes), stroke(eye, points, colour, 0.11, dashes));
}

const sideView = (points, look, width) => [stroke(FROM_ABOVE, points, RIM, width + 0.2), stroke(FROM_ABOVE, points, look.paint, width)];

/** An unplayed segment, seen from the side. Without a kit its size is not known. */
export function drawPiece(piece, look) {
  const { length, height } = piece ?? { length: 2, height: 2 };
  const [width, rise] = [length + 1, height * 0.55 + 1.1];
  const name = piece ? `length ${length}, height ${height}` : "a segment";
  return svg("svg", {
    class: "piece", role: "img", "aria-label": name, viewBox: `0 0 ${width} ${rise}`, width: width * PIECE_PIXELS, height: rise * PIECE_PIXELS,
  }, svg("title", {}, name), sideView([[0.5, rise], [0.5, 0.5], [width - 0.5, 0.5], [width - 0.5, rise]], look, 0.6));
}

/** So many segments in a box of 10 by 3 round (0, 0): in one row, or smaller in two. */
export function drawPile(count, look) {
  const rows = count > 4 ? [Math.ceil(count / 2), Math.floor(count / 2)] : [count];
  const one = (x, y) => sideView([[x - 0.7, y + 0.7], [x - 0.7, y - 0.7], [x + 0.7, y - 0.7], [x + 0.7, y + 0.7]], look, 0.45);
  return svg("g", { transform: `scale(${rows.length > 1 ? 0.65 : 1})` },
    rows.map((length, row) => Array.from({ length }, (_, at) => one(2.4 * (at - (length - 1) / 2), 2.4 * (row - (rows.length - 1) / 2)))));
}

/** A line of text along the foot of a frame. */
export function drawCaption(frame, words) {
  const [left, top, width, height] = frame.split(" ").map(Number);
  return svg("g", { transform: `translate(${left + width / 2} ${top + height - width / 30}) scale(${width / 28})` },
    svg("rect", { x: -14, y: -0.9, width: 28, height: 1.8, rx: 0.9, fill: "#fff3d6" }), text(words, OUTLINE, 1));
}
