// Blokus and Duo on the game page.

import { svg } from "../../dom.js";
import { drawBoard, drawFouls, drawPiece } from "../../grid-drawing.js";
import { FLAT } from "../../perspective.js";
import { showDoubts } from "./doubts.js";
import { BoardEditor } from "./editor.js";

const DUO_SETS = [{ blue: "purple", yellow: "orange" }, { blue: "black", yellow: "white" }];

const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

export function createView(rules) {
  return {
    guideCells: rules.empty.grid.length,
    hasSeatings: rules.colours.length === 4,
    hasScoringChoice: true,
    tileSets: rules.colours.length === 2 ? DUO_SETS : [],
    ownQuestions: ["check-cells"],

    describe({ squares, remaining, pieces_left: piecesLeft }) {
      if (piecesLeft?.length === 0) return "every piece placed";
      return `${counted(squares, "square")} placed, ${remaining} left${piecesLeft ? "" : " (cannot tell in which pieces)"}`;
    },

    piecesLeft: (colour, facts, palette) =>
      (facts.pieces_left ?? []).map((name) => drawPiece(name, rules.pieces[name], palette.look(colour))),

    picture({ position: { grid }, answer }, palette) {
      const size = grid.length;
      return svg("svg", { viewBox: `-0.3 -0.3 ${size + 0.6} ${size + 0.6}` },
        drawBoard(grid, palette, rules.starts), drawFouls(FLAT, answer.violations, size));
    },

    mount({ board, doubts, session, moveCorners }) {
      const editor = new BoardEditor(board, session, rules, moveCorners);
      return {
        update(palette) {
          editor.update(palette);
          showDoubts(doubts, session, rules, palette);
        },
        pointAt: (cell) => editor.pointAt(cell),
      };
    },
  };
}
