// Where a colour can move, piece by piece, and where it had better.

import { api } from "../api.js";
import { button, html, icon, openDialog, show, showChanged } from "../dom.js";
import { counted, notice } from "../messages.js";
import { boardPicture } from "./board.js";

const ask = (game, what, colour) => api("GET", `/games/${game.id}/${what}?colour=${encodeURIComponent(colour)}`);

export async function openPlacements(game, view, palette, colour) {
  const { moves } = await ask(game, "moves", colour);
  if (!moves.length) return openDialog(`${palette.title(colour)} cannot move`, html("p", {}, "None of the pieces left fits anywhere."));
  const pieces = [...new Set(moves.map(({ piece }) => piece))];
  const [choices, board, stepper] = [html("div", { class: "piece-choices" }), html("div"), html("div", { class: "stepper" })];
  const caption = html("p", { role: "status" });

  function draw(piece, at) {
    const others = moves.filter((move) => move.piece === piece);
    const placement = others[at];
    const step = (side, by, label) =>
      button(icon(side), () => draw(piece, (at + by + others.length) % others.length), { "aria-label": label, "data-key": side });
    showChanged(choices, piece, () => pieces.map((each) =>
      button(view.pieceOf(moves.find((move) => move.piece === each), palette), () => draw(each, 0),
        { "aria-pressed": String(each === piece), "data-key": each })));
    show(board, boardPicture(view, game.position, palette, `${piece} at ${placement.move}`, { placement, others }));
    caption.textContent = `Place ${at + 1} of ${others.length}`;
    show(stepper, step("left", -1, "Previous place"), caption, step("right", 1, "Next place"));
  }
  draw(pieces[0], 0);
  openDialog(`${palette.title(colour)} can move`,
    html("p", { class: "quiet small" }, `${counted(moves.length, "move")} with ${counted(pieces.length, "piece")}. Pick a piece.`),
    moves[0].assumed && notice("warn", null, "Your set is not calibrated, so its unplayed segments are a guess."),
    choices, board, stepper);
}

export async function openHint(game, view, palette, colour) {
  const { hint } = await ask(game, "hint", colour);
  openDialog(`A hint for ${palette.name(colour)}`,
    hint && boardPicture(view, game.position, palette, `${hint.piece} at ${hint.move}`, { placement: hint }),
    hint && !hint.corners_gained && html("h3", {}, `The segment of ${hint.piece}`),
    html("p", {}, hint ? hint.message : `${palette.title(colour)} cannot move.`),
    hint?.corners_gained && html("p", { class: "quiet small" }, "+ is a corner gained, and × an opponent's corner blocked."));
}
