// The lake and its monsters as SVG, from any viewpoint. Nothing here needs a style sheet.

import { polygonPath } from "../../colours.js";
import { svg } from "../../dom.js";
import { boxAround } from "../../perspective.js";
import { FROM_ABOVE, holesOf } from "./viewpoints.js";

const WATER = { 2: "#3f86c2", 3: "#69a8d8", 4: "#9ccaea" };
const OUTLINE = "#11141a";
// No monster has either of these colours.
const FOUL = "#ff2bd1";
const DOUBT = "#00e0ff";
// In pitches. Over a photo the marks are thin, so that the plastic shows on both sides.
const THICKNESS = { model: 0.42, photo: 0.13 };
const NECK = 0.8;
const PIECE_PIXELS = 7;
const MOST_NAMED = 6;

const topOf = ({ levels }, { height }) => levels[height - 1] ?? levels.at(-1) + (height - levels.length) / 2;
const rimOf = (eye, look) => (eye.isPhoto ? look.ink : look.paint === "#111318" ? "#c9cfda" : OUTLINE);
const stroke = (eye, points, colour, width, more = {}) =>
  svg("path", {
    d: `M${points.join("L")}`, fill: "none", stroke: colour, "stroke-width": width * eye.unit,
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

/** Seen from above the lake, what is higher hides what is lower: so draw level by level. */
export function drawMonsters(eye, position, palette) {
  const width = THICKNESS[eye.isPhoto ? "photo" : "model"];
  const tops = [...new Set(position.arches.map((arch) => topOf(position, arch)))].sort((a, b) => a - b);
  const layers = tops.map((top, index) => {
    const floor = tops[index - 1] ?? 0;
    const rods = position.arches.filter((arch) => topOf(position, arch) >= top).flatMap((arch) => {
      const look = palette.look(arch.colour);
      const legs = arch.holes.map((hole) => [eye.at(hole, floor), eye.at(hole, top)]);
      if (topOf(position, arch) > top) return legs.map((points) => ({ points, look }));
      return [{ points: [...legs[0], ...legs[1].reverse()], look, arch }];
    });
    return rods.map(({ points, look, arch }) => [
      stroke(eye, points, rimOf(eye, look), width + 0.1, { "stroke-linecap": eye === FROM_ABOVE ? "round" : "butt" }),
      stroke(eye, points, look.paint, width),
      arch && drawHeight(eye, position, arch, look),
    ]);
  });
  return [layers, drawEnds(eye, position, palette)];
}

/** The level as a number and the colour as its symbol, off the lattice points where others cross. */
function drawHeight(eye, position, arch, look) {
  const [[row, column], [endRow, endColumn]] = arch.holes;
  const length = Math.abs(endRow - row) + Math.abs(endColumn - column);
  const along = (pitches) =>
    eye.at([row + ((endRow - row) * pitches) / length, column + ((endColumn - column) * pitches) / length], topOf(position, arch));
  const middle = Math.floor(length / 2) + 0.5;
  return [
    placed(eye, along(middle),
      svg("circle", { r: 0.29, fill: look.paint, stroke: rimOf(eye, look), "stroke-width": 0.04 }), text(arch.height, look.ink, 0.5)),
    length > 1 && !eye.isPhoto &&
      placed(eye, along(middle - 1), svg("path", { d: polygonPath(look.symbol), fill: look.ink, transform: "scale(0.62)" })),
  ];
}

function drawEnds(eye, position, palette) {
  const shapes = {
    heads: (style) => [
      svg("circle", { r: 0.42, ...style }),
      [-0.16, 0.16].map((cx) => svg("circle", { cx, cy: -0.05, r: 0.1, fill: OUTLINE, stroke: "#ffffff", "stroke-width": 0.08 })),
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
        !eye.isPhoto && stroke(eye, [eye.at(hole, top), point], look.paint, 0.26),
        placed(eye, point, svg("g", { transform: `scale(${eye.isPhoto ? 0.65 : 1})` },
          shape({ fill: look.paint, stroke: rimOf(eye, look), "stroke-width": 0.06 }))),
      ];
    }));
}

export const drawRing = (eye, hole, colour) =>
  placed(eye, eye.at(hole),
    [[OUTLINE, 0.22], [colour, 0.12]].map(([paint, width]) => svg("circle", { r: 0.45, fill: "none", stroke: paint, "stroke-width": width })));

/** Rings on holes, each with the row and column by which messages name it. */
export const drawNamed = (eye, holes, colour, className) =>
  svg("g", { class: className },
    holes.map((hole) => drawRing(eye, hole, colour)),
    holes.length <= MOST_NAMED && holes.map((hole) =>
      placed(eye, eye.at(hole), svg("g", { transform: "translate(0 0.85)" },
        svg("rect", { x: -0.8, y: -0.34, width: 1.6, height: 0.68, rx: 0.3, fill: colour, stroke: OUTLINE, "stroke-width": 0.05 }),
        text(hole, OUTLINE, 0.56)))));

export const drawFouls = (eye, violations) => violations.map(({ cells }) => drawNamed(eye, cells, FOUL, "foul-ring"));

export const drawDoubts = (eye, holes) => holes.map((hole) => svg("g", { class: "doubt-mark" }, drawRing(eye, hole, DOUBT)));

/** A dashed arch: the selected one, or a placement that could be made. */
export function drawGhost(eye, position, arch, colour = "#ffffff") {
  const points = outlineOf(eye, position, arch);
  const dashes = { "stroke-dasharray": `${0.2 * eye.unit} ${0.25 * eye.unit}` };
  return svg("g", { class: "ghost" }, stroke(eye, points, OUTLINE, 0.2, dashes), stroke(eye, points, colour, 0.11, dashes));
}

/** An unplayed segment, seen from the side. */
export function drawPiece({ length, height }, look) {
  const [width, rise] = [length + 1, height * 0.55 + 1.1];
  const points = [[0.5, rise], [0.5, 0.5], [width - 0.5, 0.5], [width - 0.5, rise]];
  const name = `length ${length}, height ${height}`;
  return svg("svg", {
    class: "piece", role: "img", "aria-label": name, viewBox: `0 0 ${width} ${rise}`, width: width * PIECE_PIXELS, height: rise * PIECE_PIXELS,
  }, svg("title", {}, name), stroke(FROM_ABOVE, points, "#7b8698", 0.8), stroke(FROM_ABOVE, points, look.paint, 0.6));
}
