// Block Ness on the pages.

import { photoUrl } from "../../api.js";
import { dropdown, html, svg } from "../../dom.js";
import { counted } from "../../messages.js";
import { boxAround } from "../../perspective.js";
import { hasLeftCounts, openHandEntry } from "./by-hand.js";
import { NOT_AS_DRAWN, countsPanel } from "./counts.js";
import {
  drawCaption, drawDoubts, drawFouls, drawGhost, drawLake, drawMonsters, drawNamed, drawNumbers, drawPiece, drawRing, frameOf,
} from "./drawing.js";
import { LakeEditor } from "./editor.js";
import { corrected } from "./edits.js";
import { foulAnswers, questionCards, takeBackButton } from "./questions.js";
import { foulLine, rulePicture, rulesCard } from "./rules-card.js";
import { FIRST_TURN_DEGREES, FROM_ABOVE, photoViewpoint, turned } from "./viewpoints.js";

const OVER_OWN_END = [["allowed", "Allowed"], ["if-moved", "Only if that end moves"], ["forbidden", "Never"]];
const CLOSE_UP_PITCHES = 2;

export function createView(rules) {
  const lakeOf = (position) => position.lake ?? rules.lake;

  /** The photo just as it was taken, or else a model. `isBare` leaves out the numbers. */
  function picture(game, palette, { overPhoto, fromAbove, isBare, doubts, fouls = [], latest, placement, others = [] }) {
    const [{ position, answer, photos }, lake] = [game, lakeOf(game.position)];
    const eye = (overPhoto && photoViewpoint(game, lake)) || (fromAbove ? FROM_ABOVE : turned(FIRST_TURN_DEGREES));
    const frame = frameOf(eye, { ...position, arches: placement ? [...position.arches, placement] : position.arches }, lake);
    return svg("svg", { viewBox: frame },
      eye.isPhoto
        ? svg("image", { href: photoUrl(photos[0]), width: photos[0].width, height: photos[0].height })
        : [
          drawLake(eye, lake), fromAbove && drawNumbers(lake), drawMonsters(eye, position, palette, { isBare }),
          answer?.advice.some(({ code }) => code === NOT_AS_DRAWN) &&
            drawCaption(frame, "As it was read. The score is as the players said."),
        ],
      placement && svg("g", { class: "placement" },
        others.map(({ cells }) => drawRing(eye, cells[1], palette.look(placement.colour).paint)),
        drawGhost(eye, position, placement)),
      latest && drawNamed(eye, latest, "#ffffff", "cursor", isBare),
      doubts && answer.provisional && drawDoubts(eye, answer.uncertain),
      drawFouls(eye, fouls, isBare));
  }

  function closeUp(game, cells, palette) {
    const drawing = picture(game, palette, { overPhoto: true, isBare: true, fouls: [{ cells }] });
    const eye = photoViewpoint(game, lakeOf(game.position)) || turned(FIRST_TURN_DEGREES);
    const frame = boxAround(cells.flatMap((hole) => [eye.at(hole), eye.at(hole, 1)]), CLOSE_UP_PITCHES * eye.unit);
    return svg("svg", { class: "close-up", role: "img", "aria-label": "The place, ringed", viewBox: frame }, [...drawing.children]);
  }

  return {
    unit: "segment",
    guideCells: rules.lake.length,
    readsCorners: false,
    teachesColours: false,
    hasReview: false,
    tileSets: [],
    ownAdvice: [NOT_AS_DRAWN],
    houseRules: (position, correct) => position.arches.length > 0 && [
      dropdown("Passing over your own head or tail", OVER_OWN_END, position.over_own_end, (overOwnEnd) => correct({ overOwnEnd })),
      !position.kit && html("p", { class: "quiet small" }, "Pieces, zones and who can still move are checked once you ",
        html("a", { href: "/kit" }, "teach blocksight your set"), "."),
    ],
    seats: ({ answer }) => (answer.sides.length ? Object.keys(answer.colours) : rules.colours),
    explain: (standings) => `${standings.reduce((sum, facts) => sum + facts.left_over, 0) || "none"} left`,
    describe: ({ segments, left_over: left }) => `${counted(segments, "segment")} placed, ${left || "none"} left`,
    piecesLeft: (colour, facts, palette) =>
      (facts.pieces_left ?? Array(facts.left_over).fill()).map((piece) => drawPiece(piece, palette.look(colour))),
    pieceOf: ({ colour, height, holes: [[row, column], [endRow, endColumn]] }, palette) =>
      drawPiece({ length: Math.abs(endRow - row) + Math.abs(endColumn - column), height }, palette.look(colour)),
    piecesOf: ({ arches }) => arches.map(({ colour, height, holes }) => `${colour} ${height} ${holes.map(String).sort()}`).sort(),
    // A doubtful foul has its own question.
    hasDoubts: ({ doubts }) => doubts.some(({ kind }) => kind !== "place"),
    fitsPhoto: (game) => Boolean(photoViewpoint(game, lakeOf(game.position))),
    hasBoard: ({ position, options }) => position.arches.length > 0 || !options.left_over,
    corrected,
    cards: (game, palette, actions) => ({ questions: questionCards(game, rules, palette, actions), remarks: [] }),
    counts: (session, palette) => countsPanel(session, rules, palette),
    answerFields: takeBackButton,
    byHand: (start) => openHandEntry(rules, start),
    hasLeftCounts,
    foulAnswers,
    foulLine,
    rulePicture: (rule, colour, palette) => rulePicture(rules, rule, colour, palette),
    rulesCard: (palette) => rulesCard(rules, palette),
    editor: (draft, hole) => new LakeEditor(draft, rules, hole),
    closeUp,
    picture,
  };
}
