// The board with its marks, over the photo or clean.

import { svg } from "../../dom.js";
import { drawBoard, drawCoordinates, drawCursor, drawDoubts, drawFouls, drawOverlay, drawPlacement } from "../../grid-drawing.js";
import { FLAT, boxAround } from "../../perspective.js";
import { doubtsOf } from "./cells.js";
import { photoOf } from "./close-up.js";

const MARGIN_CELLS = 0.35;
const LABEL_CELLS = 0.75;

/** {plane, viewBox, ground, marks}. The ground is apart, so that a photo need not be drawn again. */
export function layersOf(game, rules, palette, { overPhoto, doubts, fouls = [], latest, placement, others = [], isBare }) {
  const { position } = game;
  const [photo, size] = [overPhoto && photoOf(game), position.grid.length];
  const [plane, labels] = [photo ? photo.plane : FLAT, isBare ? 0 : LABEL_CELLS];
  const rim = [[-labels, 0], [size, 0], [size, size + labels], [-labels, size + labels]].map((point) => plane.project(...point));
  // Only two of Duo's four possible start squares are marked, and both are covered after a move each.
  const starts = rules.colours.length === 2 && new Set(position.grid.join("")).size > 2 ? [] : rules.starts;
  return {
    plane,
    viewBox: boxAround(rim, MARGIN_CELLS * plane.unit),
    ground: photo && photo.picture(),
    marks: svg("g", {},
      photo ? drawOverlay(plane, position.grid, palette) : drawBoard(position.grid, palette, starts),
      !isBare && drawCoordinates(plane, size, Boolean(photo)),
      latest && drawCursor(plane, latest),
      placement && drawPlacement(plane, placement, others, palette.look(placement.colour)),
      doubts && drawDoubts(plane, doubtsOf(position).flatMap(({ cells }) => cells)),
      drawFouls(plane, fouls, size)),
  };
}
