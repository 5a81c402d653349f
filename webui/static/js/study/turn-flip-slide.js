// One piece over a board, to be turned, flipped and slid until it fits. The server says if it does.

import { button, html, icon, show, svg } from "../dom.js";
import { columnName, drawCursor, drawFouls, drawTiles } from "../grid-drawing.js";
import { listed, notice, showingNews } from "../messages.js";
import { FLAT } from "../perspective.js";
import { boardPicture } from "./board.js";

const SLIDES = { left: [0, -1], up: [-1, 0], down: [1, 0], right: [0, 1] };
const KEYS = { ArrowLeft: "left", ArrowUp: "up", ArrowDown: "down", ArrowRight: "right" };
// A finger that moves less than this, in cells, has tapped.
const TAP_CELLS = 0.5;

const distance = ([row, column], [y, x]) => Math.hypot(row - y, column - x);
const least = (items, cost) => items.reduce((best, each) => (cost(each) < cost(best) ? each : best));

/** The shape's cells, counted from its middle one: the pivot, about which it turns. */
function aboutPivot(shape) {
  const [y, x] = least(shape, (cell) => shape.reduce((sum, other) => sum + distance(cell, other), 0));
  return shape.map(([row, column]) => [row - y, column - x]);
}

/** A pose is a flip from left to right, then clockwise quarter turns, and where the pivot then lies. */
function cellsOf(shape, { isFlipped, quarters, pivot }) {
  let cells = shape.map(([row, column]) => [row, isFlipped ? -column : column]);
  for (let turn = 0; turn < quarters; turn++) cells = cells.map(([row, column]) => [column, -row]);
  return cells.map(([row, column]) => [row + pivot[0], column + pivot[1]]);
}

/** The simplest moves that lead from the first pose to the squares of this one, as a teacher names them. */
function inWords(shape, pose, first) {
  const inOrder = (each) => cellsOf(shape, each).sort(([row, column], [y, x]) => row - y || column - x);
  const stepsFrom = (each) => inOrder(each).map(([y, x], at) => [inOrder(pose)[at][0] - y, inOrder(pose)[at][1] - x]);
  const unslid = [false, true].flatMap((isFlipped) => [0, 1, 2, 3].map((quarters) => ({ ...first, isFlipped, quarters })))
    .find((each) => new Set(stepsFrom(each).map(String)).size === 1);
  const [{ isFlipped, quarters }, [[down, right]]] = [unslid, stepsFrom(unslid)];
  const slides = [right && `${Math.abs(right)} ${right > 0 ? "right" : "left"}`, down && `${Math.abs(down)} ${down > 0 ? "down" : "up"}`].filter(Boolean);
  return [
    isFlipped && "reflection (left to right)",
    quarters && `rotation of ${90 * quarters}° clockwise`,
    slides.length && `translation ${listed(slides)}`,
  ].filter(Boolean).join(", then ");
}

/**
 * `check(move)` is given the cells as the API writes them, and resolves to the API's answer, with
 * its `message` in the caller's words. `places()` gives the cells of places to keep in view.
 * `starts` are the cells that a first piece may cover.
 */
export function turnFlipSlide({ view, game, palette, colour, shape: drawn, starts, check, places = () => [] }) {
  const [{ grid }, shape, look] = [game.position, aboutPivot(drawn), palette.look(colour)];
  const [size, plain] = [grid.length, { ...look, symbol: [[0, 0]] }];
  const onBoard = (wanted) => {
    const cells = cellsOf(shape, wanted);
    const over = (axis) => Math.min(0, ...cells.map((cell) => cell[axis])) + Math.max(0, ...cells.map((cell) => cell[axis] - size + 1));
    return { ...wanted, pivot: wanted.pivot.map((at, axis) => at - over(axis)) };
  };
  // It starts near the middle, where it hides the fewest tiles.
  const first = least(
    grid.flatMap((text, row) => [...text].map((_, column) => onBoard({ isFlipped: false, quarters: 0, pivot: [row, column] }))),
    (each) => size * cellsOf(shape, each).filter(([row, column]) => grid[row][column] !== ".").length + distance(each.pivot, [size / 2, size / 2]));
  let [pose, drag] = [first, null];

  const board = boardPicture(view, game, palette, "The board, with the piece on it. The arrow keys slide the piece.");
  const [picture, layer] = [board.firstChild, svg("g", { class: "in-hand" })];
  const words = html("p", { class: "moves-made small", role: "status" });
  let verdict = html("div", { class: "verdict", role: "status" });
  const moveText = () => cellsOf(shape, pose).map(([row, column]) => `${columnName(column)}${size - row}`).join(",");

  function draw(wrongCells = []) {
    const [cells, [y, x]] = [cellsOf(shape, pose), pose.pivot];
    show(layer,
      starts.map(([row, column]) => svg("circle", { class: "start", cx: column + 0.5, cy: row + 0.5, r: 0.33 })),
      svg("g", { class: "found" }, places().map((each) => drawTiles(FLAT, each, plain, 0.2))),
      svg("g", { class: "began" }, drawCursor(FLAT, cellsOf(shape, first), 0.4)),
      drawTiles(FLAT, cells, plain, 0.4), drawCursor(FLAT, cells),
      svg("circle", { class: "pivot", cx: x + 0.5, cy: y + 0.5, r: 0.16, fill: look.ink }),
      wrongCells.length > 0 && drawFouls(FLAT, [{ cells: wrongCells }], size).map(([ring]) => ring));
    layer.dataset.move = moveText();
    const made = inWords(shape, pose, first);
    show(words, made ? `From the outline: ${made}.` : pose === first ? "Drag the piece, or tap where it should go." : "It covers the same squares as at first.", html("span", { class: "unseen" }, ` It is on ${moveText()}.`));
  }

  function move(change) {
    const next = onBoard({ ...pose, ...change });
    if (JSON.stringify(next) === JSON.stringify(pose)) return;
    pose = next;
    // An answer that is still on its way is about the old place.
    verdict.replaceWith(verdict = verdict.cloneNode());
    draw();
  }
  const slide = (way) => move({ pivot: pose.pivot.map((at, axis) => at + SLIDES[way][axis]) });
  const ask = () => showingNews(verdict, async (asked) => {
    const answer = await check(moveText());
    if (asked === pose) draw(answer.cells);
    return notice(answer.tone ?? (answer.fits ? "good" : "bad"), null, html("p", {}, html("strong", {}, answer.fits ? "It fits. " : "It does not fit. "), answer.message));
  })(pose).then(() => verdict.scrollIntoView({ block: "nearest" }));

  const pointAt = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    return [y, x];
  };
  picture.append(layer);
  picture.onpointerdown = (event) => {
    picture.setPointerCapture(event.pointerId);
    drag = { from: pointAt(event), pivot: pose.pivot, isTap: true };
  };
  picture.onpointermove = (event) => {
    if (!drag) return;
    const point = pointAt(event);
    drag.isTap &&= distance(point, drag.from) < TAP_CELLS;
    move({ pivot: drag.pivot.map((at, axis) => at + Math.round(point[axis] - drag.from[axis])) });
  };
  picture.onpointerup = () => drag?.isTap && move({ pivot: drag.from.map(Math.floor) });
  picture.onlostpointercapture = () => (drag = null);

  const onkeydown = (event) => {
    if (!KEYS[event.key]) return;
    event.preventDefault();
    slide(KEYS[event.key]);
  };
  board.tabIndex = 0;
  draw();
  return html("div", { class: "turn-flip-slide", onkeydown },
    board,
    html("div", { class: "handles", "data-repeats": true },
      button("Turn", () => move({ quarters: (pose.quarters + 1) % 4 })),
      // Seen in a mirror, the turns so far go the other way.
      button("Flip", () => move({ isFlipped: !pose.isFlipped, quarters: (4 - pose.quarters) % 4 })),
      Object.keys(SLIDES).map((way) => button(icon(way), () => slide(way), { "aria-label": `Slide ${way}` }))),
    button("Does it fit?", ask, { class: "primary" }),
    verdict, words);
}
