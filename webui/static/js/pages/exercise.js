// A position as a sheet to hand out: the question on the front, and the answers overleaf.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, byId, dropdown, html, icon, show } from "../dom.js";
import { counted, loading } from "../messages.js";
import { boardPicture } from "../study/board.js";
import { loadView } from "../views/index.js";

// So many small boards fit the back of the sheet, and the first number makes a fair exercise.
const [MOST_DRAWN, FAIR_NUMBER, MOST_LISTED] = [20, 4, 120];

const path = `/games/${byId("exercise").dataset.id}`;
const at = new URLSearchParams(location.search).get("at");
const query = (more = {}) => new URLSearchParams({ ...(at && { at }), ...more });

async function showExercise(colour, piece) {
  const [answer, { games }] = await Promise.all([api("GET", `${path}/answer?${query()}`), api("GET", "/rules")]);
  const [view, palette, game] = [await loadView(games[answer.game]), paletteOf(answer.tile_names), { position: answer, answer }];
  const colours = view.seats(game);
  colour ??= colours.find((each) => answer.colours[each]?.can_move) ?? colours[0];
  const { moves } = await api("GET", `${path}/moves?${query({ colour })}`);
  const placesOf = (name) => moves.filter((move) => move.piece === name);
  const pieces = [...new Set(moves.map((move) => move.piece))];
  piece ??= [...pieces].sort((one, other) => Math.abs(placesOf(one).length - FAIR_NUMBER) - Math.abs(placesOf(other).length - FAIR_NUMBER))[0];
  const places = placesOf(piece);
  const board = (description, marks) => boardPicture(view, game, palette, description, { fromAbove: true, ...marks });

  show(byId("choices"),
    dropdown("Colour", colours.map((each) => [each, palette.title(each)]), colour, (chosen) => loading(() => showExercise(chosen))),
    piece && dropdown("Piece", pieces.map((each) => [each, `${each} (${placesOf(each).length})`]), piece, (chosen) => loading(() => showExercise(colour, chosen))),
    button([icon("print"), "Print"], () => print(), { class: "primary" }));
  show(byId("front"),
    html("h1", {}, piece ? "Where can this piece go?" : `Can ${palette.name(colour)} still move?`),
    piece && html("div", { class: "beside" }, html("p", {}, `It is ${palette.name(colour)}'s turn. Turn or flip the piece as you like, and find every place for it.`),
      html("div", { class: "asked" }, view.pieceOf(places[0], palette))),
    board("The board"),
    answer.colours[colour]?.pieces_left && [
      html("h2", {}, `${palette.title(colour)}'s pieces`), html("div", { class: "row hand" }, view.piecesLeft(colour, answer.colours[colour], palette)),
    ]);
  show(byId("back"),
    html("h1", {}, piece ? `Answer: ${counted(places.length, "place")}` : "Answer: no piece fits anywhere"),
    places.length <= MOST_DRAWN
      ? html("div", { class: places.length > 6 ? "answers many" : "answers" }, places.map((placement) =>
        html("div", {}, board(placement.move, { placement, isBare: true }), html("p", { class: "small centred" }, placement.move))))
      : [board("Every cell that the piece can cover", { placement: places[0], others: places }),
        html("p", { class: "small" }, places.slice(0, MOST_LISTED).map(({ move }) => move).join(" · "), places.length > MOST_LISTED && " …")]);
}

await loading(showExercise);
