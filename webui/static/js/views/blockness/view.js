// Block Ness on the game page.

import { button, html, showChanged, svg } from "../../dom.js";
import { counted, notice } from "../../messages.js";
import { drawFouls, drawGhost, drawLake, drawMonsters, drawPiece, drawRing, frameOf } from "./drawing.js";
import { FIRST_TURN_DEGREES, LakeEditor } from "./editor.js";
import { settle } from "./edits.js";
import { turned } from "./viewpoints.js";

/** What the photo left open, one thing at a time, and any question that is not among those. */
function showDoubts(container, session, pointAt) {
  const { position: { doubts }, answer } = session.game;
  const others = answer.questions.filter(({ message }) => !doubts.some((doubt) => doubt.message === message));
  showChanged(container, [doubts, others], () => [
    doubts.length > 0 && notice("warn", doubts.length === 1 ? "One thing to check" : `${doubts.length} things to check`,
      html("p", {}, doubts[0].message),
      html("div", { class: "row" },
        doubts[0].holes.length > 0 && button("Show", () => pointAt(doubts[0].holes[0])),
        button("It is right as drawn", () => session.edit(settle([doubts[0]])), { "data-key": "settle" }),
        document.getElementById("photo-tools")?.hidden === false && html("a", { class: "button", href: "#photo-tools" }, "Add a second view"),
        doubts.length > 1 && button("All are right", () => session.edit(settle(doubts))))),
    others.map(({ message }) => notice("warn", null, html("p", {}, message))),
  ]);
}

export function createView(rules) {
  return {
    guideCells: rules.lake.length,
    hasSeatings: false,
    hasScoringChoice: false,
    teachesColours: false,
    tileSets: [],
    ownQuestions: ["second-view"],

    describe: ({ segments, head_height: head }) =>
      `${counted(segments, "segment")}, head ${head ? `at height ${head}` : "not placed"}`,

    piecesLeft: (colour, facts, palette) => (facts.pieces_left ?? []).map((piece) => drawPiece(piece, palette.look(colour))),

    mayMove: ({ colours }) => Object.keys(colours),

    pieceOf: ({ colour, height, holes: [[row, column], [endRow, endColumn]] }, palette) =>
      drawPiece({ length: Math.abs(endRow - row) + Math.abs(endColumn - column), height }, palette.look(colour)),

    picture({ position, answer }, palette, { latest, placement, others = [] } = {}) {
      const [eye, lake] = [turned(FIRST_TURN_DEGREES), position.lake ?? rules.lake];
      const arches = placement ? [...position.arches, placement] : position.arches;
      return svg("svg", { viewBox: frameOf(eye, { ...position, arches }, lake) },
        drawLake(eye, lake),
        latest?.map((hole) => drawRing(eye, hole, "#ffffff")),
        drawMonsters(eye, position, palette),
        placement && svg("g", { class: "placement" },
          others.map(({ cells }) => drawRing(eye, cells[1], palette.look(placement.colour).paint)),
          drawGhost(eye, position, placement)),
        drawFouls(eye, answer.violations));
    },

    mount({ board, doubts, session }) {
      const editor = new LakeEditor(board, session, rules);
      const pointAt = (hole) => editor.pointAt(hole);
      return {
        update(palette) {
          editor.update(palette);
          showDoubts(doubts, session, pointAt);
        },
        pointAt,
      };
    },
  };
}
