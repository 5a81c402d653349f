// Where a colour can move, piece by piece, and where it had better.

import { isHost } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, dropdown, html, icon, openDialog, show, showChanged, tick } from "../dom.js";
import { whileOpen } from "../game/session.js";
import { counted, notice, showingNews } from "../messages.js";
import { boardPicture, withPosition } from "./board.js";
import { askerOf, noMove } from "./questions.js";

async function placements(game, view, palette, colour) {
  const { moves, position } = await askerOf(game.id)("moves", { colour });
  if (!moves.length) return html("p", {}, noMove(game, palette, colour));
  const pieces = [...new Set(moves.map(({ piece }) => piece))];
  const [choices, board] = [html("div", { class: "offers" }), html("div")];
  const [stepper, caption] = [html("div", { class: "stepper", "data-repeats": true }), html("p", { role: "status" })];

  function draw(piece, at) {
    const others = moves.filter((move) => move.piece === piece);
    const placement = others[at];
    const step = (side, by, label) =>
      button(icon(side), () => draw(piece, (at + by + others.length) % others.length), { "aria-label": label, "data-key": side });
    showChanged(choices, piece, () => pieces.map((each) =>
      button(view.pieceOf(moves.find((move) => move.piece === each), palette), () => draw(each, 0),
        { "aria-pressed": String(each === piece), "data-key": each })));
    show(board, boardPicture(view, withPosition(game, position), palette, `${piece} at ${placement.move}`, { placement, others }));
    caption.textContent = `Place ${at + 1} of ${others.length}`;
    show(stepper, step("left", -1, "Previous place"), caption, step("right", 1, "Next place"));
  }

  draw(pieces[0], 0);
  return [
    html("p", { class: "small" }, `${palette.title(colour)} has ${counted(moves.length, "move")}, with ${counted(pieces.length, "piece")}.`),
    moves[0].assumed && notice("warn", null, "Your set is not calibrated, so its unplayed segments are a guess, and places near the shore may be missing."),
    choices, board, stepper,
  ];
}

async function hint(game, view, palette, colour) {
  const { hint: found, position } = await askerOf(game.id)("hint", { colour });
  if (!found) return html("p", {}, noMove(game, palette, colour));
  return [
    boardPicture(view, withPosition(game, position), palette, `${found.piece} at ${found.move}`, { placement: found }),
    !found.corners_gained && html("h3", {}, `The segment of ${found.piece}`),
    html("p", { class: "hint" }, found.message),
    found.corners_gained && html("p", { class: "quiet small" }, "+ is a corner gained, and × an opponent's corner blocked."),
  ];
}

/** It opens on `colour`, or else on the one that is due, and closes when the board moves on. */
export async function openHelp(session, view, colour) {
  await session.saved();
  const { game } = session;
  const [palette, colours] = [paletteOf(game.position.tile_names), view.seats(game)];
  const [tools, content] = [html("div", { class: "beside" }), html("div", { class: "stack" })];
  const allowance = html("div");
  const open = (what) => {
    // Each question gets a place of its own, so that a slow answer cannot cover a later one.
    const place = html("div", { class: "stack" });
    show(content, place);
    return showingNews(place, what)(game, view, palette, colour);
  };
  colour ??= game.turn.to_move ?? game.turn.likely ?? colours.find((each) => game.answer.colours[each]?.can_move) ?? colours[0];
  const dialog = openDialog("Moves and hints", tools, content, allowance);
  whileOpen(dialog, session, () => {
    const { position, hints } = session.game;
    if (String(view.piecesOf(position)) !== String(view.piecesOf(game.position))) dialog.close();
    showChanged(tools, hints, () => [
      dropdown("For", colours.map((each) => [each, palette.title(each)]), colour, (chosen) => open(placements, colour = chosen)),
      hints && button([icon("bulb"), "Hint"], () => open(hint)),
    ]);
    showChanged(allowance, hints, () => (hints || isHost) && tick("Allow hints in this game", hints, (on) => session.edit({ hints: on })));
  });
  await open(placements);
}
