// Drawing a square grid as SVG. `plane` is FLAT for a clean board, or a photo's `perspective`.
// Cells are [row, column]; a grid is rows of letters.

import { RIM, polygonPath } from "./colours.js";
import { svg } from "./dom.js";
import { FLAT } from "./perspective.js";

export const COLOUR_OF_LETTER = { B: "blue", Y: "yellow", R: "red", G: "green" };
// No tile has either of these colours.
const FOUL = "#ff2bd1";
const DOUBT = "#00e0ff";
const PIECE_CELL_PIXELS = 9;

const square = (half) => [[-half, -half], [half, -half], [half, half], [-half, half]];
const inCells = (plane, cells, polygon) =>
  cells
    .map(([row, column]) => polygonPath(polygon.map(([x, y]) => plane.project(column + 0.5 + x, row + 0.5 + y))))
    .join("");
const line = (plane, from, to) => `M${plane.project(...from)}L${plane.project(...to)}`;
const stroke = (plane, d, colour, width, more = {}) =>
  svg("path", { d, fill: "none", stroke: colour, "stroke-width": width * plane.unit, "stroke-linecap": "round", ...more });

/** The edges between `cells` and everything else. */
function outline(plane, cells) {
  const inside = new Set(cells.map(String));
  return cells
    .flatMap(([y, x]) => [
      inside.has(`${y - 1},${x}`) ? "" : line(plane, [x, y], [x + 1, y]),
      inside.has(`${y + 1},${x}`) ? "" : line(plane, [x, y + 1], [x + 1, y + 1]),
      inside.has(`${y},${x - 1}`) ? "" : line(plane, [x, y], [x, y + 1]),
      inside.has(`${y},${x + 1}`) ? "" : line(plane, [x + 1, y], [x + 1, y + 1]),
    ])
    .join("");
}

const cellsHolding = (grid, letter) =>
  grid.flatMap((text, row) => [...text].flatMap((found, column) => (found === letter ? [[row, column]] : [])));

export const gridLines = (plane, size) =>
  Array.from({ length: size + 1 }, (_, at) => line(plane, [at, 0], [at, size]) + line(plane, [0, at], [size, at])).join("");

/** Solid tiles of one colour; `half` below 0.5 leaves a gap round each. */
export function drawTiles(plane, cells, { paint, ink, symbol }, half = 0.5) {
  return [
    svg("path", { d: inCells(plane, cells, square(half)), fill: paint, stroke: ink, "stroke-opacity": 0.3, "stroke-width": 0.03 * plane.unit }),
    svg("path", { d: inCells(plane, cells, symbol.map((point) => point.map((at) => at * (half + 0.35)))), fill: ink }),
  ];
}

/** The clean board: `starts` are cells to mark where they are empty. */
export function drawBoard(grid, palette, starts = []) {
  const size = grid.length;
  return svg("g", {},
    svg("rect", { class: "board-ground", x: -0.3, y: -0.3, width: size + 0.6, height: size + 0.6, rx: 0.3, fill: "#e6e9ee" }),
    stroke(FLAT, gridLines(FLAT, size), "#c3c9d4", 0.05, { class: "board-lines" }),
    starts.map(([row, column]) => svg("circle", { cx: column + 0.5, cy: row + 0.5, r: 0.25, fill: "none", stroke: RIM, "stroke-width": 0.07 })),
    Object.entries(COLOUR_OF_LETTER).map(([letter, colour]) => {
      const cells = cellsHolding(grid, letter);
      return [drawTiles(FLAT, cells, palette.look(colour)), stroke(FLAT, outline(FLAT, cells), "#11141a", 0.07)];
    }));
}

/** The reading, small enough that the photo's own tile shows round each mark. */
export function drawOverlay(plane, grid, palette) {
  const size = grid.length;
  const rim = polygonPath([[0, 0], [size, 0], [size, size], [0, size]].map((point) => plane.project(...point)));
  return svg("g", {},
    stroke(plane, rim, "#ffffff", 0.07),
    Object.entries(COLOUR_OF_LETTER).map(([letter, colour]) => {
      const cells = cellsHolding(grid, letter);
      return [stroke(plane, outline(plane, cells), "#ffffff", 0.06), drawTiles(plane, cells, palette.look(colour), 0.27)];
    }));
}

export const columnName = (column) => String.fromCharCode("a".charCodeAt(0) + column);

/** The letters and numbers by which messages name cells: a1 is the lower left. */
export function drawCoordinates(plane, size, isOverPhoto) {
  const label = (text, x, y) =>
    svg("text", { transform: `translate(${plane.project(x, y)}) scale(${plane.unit / 20})`, y: 4 }, text);
  return svg("g", { class: isOverPhoto ? "coordinates over-photo" : "coordinates" },
    Array.from({ length: size }, (_, at) => [label(columnName(at), at + 0.5, size + 0.62), label(String(size - at), -0.65, at + 0.5)]));
}

function drawRing(plane, cells, colour, more, weight = 1) {
  const edges = outline(plane, cells);
  return svg("g", more, stroke(plane, edges, "#11141a", 0.3 * weight), stroke(plane, edges, colour, 0.17 * weight));
}

function drawLabel(plane, [x, y], text, colour) {
  const [cx, cy] = plane.project(x, y);
  return [
    svg("circle", { cx, cy, r: 0.42 * plane.unit, fill: colour, stroke: "#11141a", "stroke-width": 0.07 * plane.unit }),
    svg("text", {
      transform: `translate(${cx} ${cy}) scale(${plane.unit / 20})`, y: 4.6, fill: "#11141a",
      "font-size": 13, "font-weight": 700, "font-family": "sans-serif", "text-anchor": "middle",
    }, text),
  ];
}

/** A ring round each violation's cells, numbered in the order given. */
export const drawFouls = (plane, violations, size) =>
  violations.map(({ cells }, index) => {
    if (!cells.length) return null;
    const [y, x] = cells[0].map((at) => Math.min(Math.max(at, 0.25), size));
    return [drawRing(plane, cells, FOUL, { class: "foul-ring" }), drawLabel(plane, [x, y], String(index + 1), FOUL)];
  });

export const drawFoulRing = (plane, cells) => drawRing(plane, cells, FOUL, {}, 0.8);

export const drawDoubts = (plane, cells) =>
  cells.length > 0 && drawRing(plane, cells, DOUBT, { class: "doubt-mark" }, 0.8);

export const drawCursor = (plane, cells, weight) => drawRing(plane, cells, "#ffffff", { class: "cursor" }, weight);

/** A move that could be made, among the `others` of its kind, with the corners it gains and blocks. */
export function drawPlacement(plane, { cells, corners_gained: gained = [], corners_blocked: blocked = [] }, others, look) {
  const covered = [...new Map(others.flatMap((other) => other.cells).map((cell) => [String(cell), cell])).values()];
  const crosses = blocked.map(([y, x]) => line(plane, [x + 0.2, y + 0.2], [x + 0.8, y + 0.8]) + line(plane, [x + 0.8, y + 0.2], [x + 0.2, y + 0.8]));
  return svg("g", { class: "placement" },
    svg("path", { d: inCells(plane, covered, square(0.5)), fill: look.paint, "fill-opacity": 0.28 }),
    drawTiles(plane, cells, look, 0.42),
    drawRing(plane, cells, DOUBT),
    gained.map(([row, column]) => drawLabel(plane, [column + 0.5, row + 0.5], "+", "#ffffff")),
    blocked.length > 0 && [stroke(plane, crosses.join(""), "#11141a", 0.26), stroke(plane, crosses.join(""), "#ffffff", 0.12)]);
}

/** A few pieces on a scrap of board, ticked or crossed. Each letter of `grid` is a piece in `looks`, and "o" is a start square. */
export const drawSketch = (grid, looks, isRight) => [
  drawBoard(grid.map((text) => text.replace(/./g, ".")), { look: () => looks.a }, cellsHolding(grid, "o")),
  Object.entries(looks).map(([letter, look]) => {
    const cells = cellsHolding(grid, letter);
    return [drawTiles(FLAT, cells, look), stroke(FLAT, outline(FLAT, cells), "#11141a", 0.13)];
  }),
  svg("circle", { cx: 0.6, cy: 3.5, r: 0.85, fill: isRight ? "#14693a" : "#a81e1e", stroke: "#ffffff", "stroke-width": 0.12 }),
  stroke(FLAT, isRight ? "M.2 3.5l.3 .35l.5-.7" : "M.27 3.17l.66 .66m0-.66l-.66 .66", "#ffffff", 0.2),
];

/** One piece as a small picture of its own. */
export function drawPiece(name, cells, look) {
  const [rows, columns] = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  if (rows > columns) return drawPiece(name, cells.map(([row, column]) => [column, row]), look);
  return svg("svg", {
    class: "piece", role: "img", "aria-label": name, viewBox: `-0.1 -0.1 ${columns + 0.2} ${rows + 0.2}`,
    width: (columns + 0.2) * PIECE_CELL_PIXELS, height: (rows + 0.2) * PIECE_CELL_PIXELS,
  }, svg("title", {}, name), drawTiles(FLAT, cells, look), stroke(FLAT, outline(FLAT, cells), RIM, 0.1));
}
