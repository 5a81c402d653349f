// Blokus and Duo on the pages.

import { svg } from "../../dom.js";
import { drawPiece } from "../../grid-drawing.js";
import { counted } from "../../messages.js";
import { corrected, doubtsOf } from "./cells.js";
import { checkCards } from "./checks.js";
import { photoOf } from "./close-up.js";
import { BoardEditor } from "./editor.js";
import { layersOf } from "./picture.js";

const DUO_SETS = [{ blue: "purple", yellow: "orange" }, { blue: "black", yellow: "white" }];

export const createView = (rules) => ({
  unit: "point",
  guideCells: rules.empty.grid.length,
  readsCorners: true,
  teachesColours: true,
  hasReview: true,
  hasSeatings: rules.colours.length === 4,
  tileSets: rules.colours.length === 2 ? DUO_SETS : [],
  ownAdvice: ["stand-in"],
  houseRules: () => null,
  seats: () => rules.colours,
  describe: ({ squares, remaining, pieces_left: left }) =>
    (left?.length === 0 ? "every piece placed" : `${counted(squares, "square")} placed, ${remaining} left`),
  piecesLeft: (colour, facts, palette) => (facts.pieces_left ?? []).map((name) => drawPiece(name, rules.pieces[name], palette.look(colour))),
  pieceOf: ({ piece, colour }, palette) => drawPiece(piece, rules.pieces[piece], palette.look(colour)),
  piecesOf: ({ grid }) => grid,
  hasDoubts: (position) => doubtsOf(position).length > 0,
  fitsPhoto: (game) => Boolean(photoOf(game)),
  corrected,
  cards: (game, palette, actions) => checkCards(game, rules, palette, actions),
  editor: (draft, cell) => new BoardEditor(draft, rules, cell),
  picture(game, palette, marks) {
    const layers = layersOf(game, rules, palette, marks);
    return svg("svg", { viewBox: layers.viewBox }, layers.ground, layers.marks);
  },
});
