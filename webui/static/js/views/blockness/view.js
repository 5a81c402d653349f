// Block Ness on the pages.

import { photoUrl } from "../../api.js";
import { dropdown, html, svg } from "../../dom.js";
import { counted } from "../../messages.js";
import { drawDoubts, drawFouls, drawGhost, drawLake, drawMonsters, drawNamed, drawNumbers, drawPiece, drawRing, frameOf } from "./drawing.js";
import { LakeEditor } from "./editor.js";
import { corrected } from "./edits.js";
import { FIRST_TURN_DEGREES, FROM_ABOVE, photoViewpoint, turned } from "./viewpoints.js";

const OVER_OWN_END = [["allowed", "Allowed"], ["if-moved", "Only if that end moves"], ["forbidden", "Never"]];

export function createView(rules) {
  const lakeOf = (position) => position.lake ?? rules.lake;

  function picture(game, palette, { overPhoto, fromAbove, doubts, fouls = [], latest, placement, others = [] }) {
    const [{ position }, lake] = [game, lakeOf(game.position)];
    const eye = (overPhoto && photoViewpoint(game, lake)) || (fromAbove ? FROM_ABOVE : turned(FIRST_TURN_DEGREES));
    const arches = placement ? [...position.arches, placement] : position.arches;
    const isAsking = doubts && game.answer.provisional;
    return svg("svg", { viewBox: frameOf(eye, { ...position, arches }, lake) },
      eye.isPhoto
        ? svg("image", { href: photoUrl(game.photos[0]), width: game.photos[0].width, height: game.photos[0].height })
        : [drawLake(eye, lake), fromAbove && drawNumbers(lake)],
      drawMonsters(eye, position, palette),
      placement && svg("g", { class: "placement" },
        others.map(({ cells }) => drawRing(eye, cells[1], palette.look(placement.colour).paint)),
        drawGhost(eye, position, placement)),
      latest && drawNamed(eye, latest, "#ffffff", "cursor"),
      isAsking && drawDoubts(eye, game.answer.uncertain),
      drawFouls(eye, fouls));
  }

  return {
    unit: "segment",
    guideCells: rules.lake.length,
    readsCorners: false,
    teachesColours: false,
    hasReview: false,
    hasSeatings: false,
    tileSets: [],
    ownAdvice: [],
    houseRules: (position, correct) => [
      dropdown("Passing over your own head or tail", OVER_OWN_END, position.over_own_end, (overOwnEnd) => correct({ overOwnEnd })),
      !position.kit && html("p", { class: "quiet small" }, "Pieces, zones and who can still move are checked once you ",
        html("a", { href: "/kit" }, "teach blocksight your set"), "."),
    ],
    seats: ({ answer }) => (answer.sides.length ? Object.keys(answer.colours) : rules.colours),
    describe: ({ segments, head_height: head }) => counted(segments, "segment") + (head ? `, head at height ${head}` : ""),
    piecesLeft: (colour, facts, palette) => (facts.pieces_left ?? []).map((piece) => drawPiece(piece, palette.look(colour))),
    pieceOf: ({ colour, height, holes: [[row, column], [endRow, endColumn]] }, palette) =>
      drawPiece({ length: Math.abs(endRow - row) + Math.abs(endColumn - column), height }, palette.look(colour)),
    piecesOf: ({ arches }) => arches.map(({ colour, height, holes }) => `${colour} ${height} ${holes.map(String).sort()}`).sort(),
    hasDoubts: ({ doubts }) => doubts.length > 0,
    fitsPhoto: (game) => Boolean(photoViewpoint(game, lakeOf(game.position))),
    corrected,
    cards: () => ({ questions: [], remarks: [] }),
    editor: (draft, hole) => new LakeEditor(draft, rules, hole),
    picture,
  };
}
