// Sheets for a class. Each is a front with the questions, and a back with their answers.

import { html, svg } from "../dom.js";
import { drawTiles, gridLines } from "../grid-drawing.js";
import { counted } from "../messages.js";
import { FLAT } from "../perspective.js";
import { boardPicture } from "./board.js";

// So many small boards fit the back of a sheet, and so many places its list.
const [MOST_DRAWN, MOST_LISTED] = [20, 120];
// Any piece fits a grid of this size, and lies in at most so many ways.
const [GRID_CELLS, MOST_WAYS] = [5, 8];
const PLAIN = { paint: "#8691a3", ink: "#11141a", symbol: [[0, 0]] };

const letterOf = (at) => String.fromCharCode("A".charCodeAt(0) + at);
const figure = (picture, ...caption) => html("figure", {}, picture, html("figcaption", {}, caption));

/** A shape in the middle of a small grid, lying just as given. */
function onGrid(shape, label) {
  const [top, left] = [0, 1].map((axis) => (GRID_CELLS - 1 - Math.max(...shape.map((cell) => cell[axis]))) >> 1);
  return svg("svg", { class: "shape", role: "img", "aria-label": label, viewBox: `-0.05 -0.05 ${GRID_CELLS + 0.1} ${GRID_CELLS + 0.1}` },
    svg("path", { class: "board-lines", d: gridLines(FLAT, GRID_CELLS), "stroke-width": 0.05 }),
    drawTiles(FLAT, shape.map(([row, column]) => [row + top, column + left]), PLAIN));
}

export function samePieces({ same }) {
  const rows = (caption) => same.map(([first, ...choices], number) =>
    html("div", { class: "shapes six" },
      figure(onGrid(first.shape, `Piece ${number + 1}`), html("strong", {}, `Piece ${number + 1}`)),
      choices.map(({ shape, how }, at) => figure(onGrid(shape, `Shape ${letterOf(at)}`), letterOf(at), caption(how)))));
  return {
    title: "Which of these are the same piece?",
    front: [html("p", {}, "In each row, ring every shape that is the first piece, turned or flipped. Say how it was moved."), rows(() => null)],
    back: rows((how) => (how ? [": ", html("strong", {}, "the same"), `, by ${how}`] : ": another piece")),
  };
}

export function allWays({ ways }) {
  const piece = ([first], number) => figure(onGrid(first.shape, `Piece ${number + 1}`), html("strong", {}, `Piece ${number + 1}`));
  return {
    title: "Draw all the ways that it can lie",
    front: [
      html("p", {}, "Turn and flip each piece, and draw every way that looks different. The way shown is one of them. You may not need every grid."),
      ways.map((poses, number) =>
        html("div", { class: "shapes" }, piece(poses, number), Array.from({ length: MOST_WAYS - 1 }, () => figure(onGrid([], "An empty grid"))))),
    ],
    back: ways.map((poses, number) => [
      html("h2", {}, `Piece ${number + 1}: ${counted(poses.length, "way")}`),
      html("div", { class: "shapes" }, poses.map(({ shape, how }) => figure(onGrid(shape, how), how))),
    ]),
  };
}

export function places({ view, game, palette, task, places: found }) {
  const board = (description, marks) => boardPicture(view, game, palette, description, { fromAbove: true, ...marks });
  return {
    title: "Where can this piece go?",
    front: [html("div", { class: "asked" }, html("p", {}, task), view.pieceOf(found[0], palette)), board("The board")],
    back: [
      html("h2", {}, counted(found.length, "place")),
      found.length <= MOST_DRAWN
        ? html("div", { class: found.length > 6 ? "answers many" : "answers" },
          found.map((placement) => figure(board(placement.move, { placement, isBare: true }), placement.move)))
        : [board("Every cell that the piece can cover", { placement: found[0], others: found }),
          html("p", { class: "small" }, found.slice(0, MOST_LISTED).map(({ move }) => move).join(" · "), found.length > MOST_LISTED && " …")],
    ],
  };
}
