// Blokus and Duo on the pages.

import { svg } from "../../dom.js";
import { drawFoulRing, drawPiece } from "../../grid-drawing.js";
import { counted } from "../../messages.js";
import { corrected, doubtsOf } from "./cells.js";
import { IN_THE_WAY, checkCards } from "./checks.js";
import { closeUp, photoOf } from "./close-up.js";
import { BoardEditor } from "./editor.js";
import { layersOf } from "./picture.js";
import { foulLine, rulePicture, rulesCard } from "./rules-card.js";

const DUO_SETS = [{ blue: "purple", yellow: "orange" }, { blue: "black", yellow: "white" }];

/** What a side's score is made of. */
function explain(standings) {
  const total = (key) => standings.reduce((sum, facts) => sum + facts[key], 0);
  const [left, bonus] = [total("remaining"), total("score") + total("remaining")];
  return (left ? `${counted(left, "square")} left` : "none left") + (bonus ? `, bonus ${bonus}` : "");
}

export const createView = (rules) => ({
  unit: "point",
  guideCells: rules.empty.grid.length,
  readsCorners: true,
  teachesColours: true,
  hasReview: true,
  tileSets: rules.colours.length === 2 ? DUO_SETS : [],
  ownAdvice: ["stand-in", ...IN_THE_WAY],
  houseRules: () => null,
  seats: () => rules.colours,
  explain,
  describe: (facts) => explain([facts]) + (facts.pieces_left ? "" : ". The board does not show which pieces."),
  closeUp: (game, cells, palette) => closeUp(game, cells, palette, drawFoulRing),
  foulLine: (violation, who) => foulLine(rules, violation, who),
  rulePicture: (rule, colour, palette) => rulePicture(rules, rule, colour, palette),
  rulesCard: (palette, game) => rulesCard(rules, palette, game),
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
