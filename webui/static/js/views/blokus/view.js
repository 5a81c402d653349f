// Blokus and Duo on the game page.

import { svg } from "../../dom.js";
import { drawBoard, drawCoordinates, drawCursor, drawFouls, drawPiece, drawPlacement } from "../../grid-drawing.js";
import { counted } from "../../messages.js";
import { FLAT } from "../../perspective.js";
import { showDoubts } from "./doubts.js";
import { BoardEditor } from "./editor.js";

const DUO_SETS = [{ blue: "purple", yellow: "orange" }, { blue: "black", yellow: "white" }];

export function createView(rules) {
  return {
    guideCells: rules.empty.grid.length,
    hasSeatings: rules.colours.length === 4,
    hasScoringChoice: true,
    teachesColours: true,
    tileSets: rules.colours.length === 2 ? DUO_SETS : [],
    ownQuestions: ["check-cells"],

    describe({ squares, remaining, pieces_left: piecesLeft }) {
      if (piecesLeft?.length === 0) return "every piece placed";
      return `${counted(squares, "square")} placed, ${remaining} left${piecesLeft ? "" : " (cannot tell in which pieces)"}`;
    },

    piecesLeft: (colour, facts, palette) =>
      (facts.pieces_left ?? []).map((name) => drawPiece(name, rules.pieces[name], palette.look(colour))),

    mayMove: () => rules.colours,

    pieceOf: ({ piece, colour }, palette) => drawPiece(piece, rules.pieces[piece], palette.look(colour)),

    picture({ position: { grid }, answer }, palette, marks) {
      const [size, labels] = [grid.length, marks ? 0.8 : 0];
      return svg("svg", { viewBox: `${-0.3 - labels} -0.3 ${size + 0.6 + labels} ${size + 0.6 + labels}` },
        drawBoard(grid, palette, rules.starts),
        marks && drawCoordinates(FLAT, size, false),
        marks?.latest && drawCursor(FLAT, marks.latest),
        marks?.placement && drawPlacement(marks.placement, marks.others ?? [], palette.look(marks.placement.colour)),
        drawFouls(FLAT, answer.violations, size));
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
