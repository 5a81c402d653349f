// The scores, and what a tap on them opens: the pieces that each player has left, and the rules.

import { paletteOf } from "../colours.js";
import { button, byId, html, openDialog, showChanged } from "../dom.js";
import { nameOf, points, rankedSides, shownNames } from "../result.js";

/** A tile for each side, with its players, its score and what the score is made of. */
const scoreTiles = (game, palette, view) =>
  rankedSides(game.answer, shownNames(game), palette).map(({ colours, score, names, place }) =>
    html("li", { class: place === 1 ? "side first" : "side", "data-colours": colours.join(" ") },
      html("span", { class: "who" }, names.join(" & ")),
      html("span", { class: "tally" }, colours.map(palette.swatch), html("span", { class: "points" }, points(score))),
      html("span", { class: "why" }, view.explain(colours.map((colour) => game.answer.colours[colour])))));

const piecesLeft = ({ answer: { colours, sides }, players }, palette, view) =>
  Object.entries(colours).map(([colour, facts]) => {
    const isShared = !sides.some((side) => side.colours.includes(colour));
    return html("div", { class: "holding" },
      html("p", { class: "small" }, palette.swatch(colour), html("strong", {}, ` ${nameOf(colour, players, palette)} `),
        html("span", { class: "quiet" }, view.describe(facts), isShared && " · shared, not scored")),
      html("div", { class: "pieces" }, view.piecesLeft(colour, facts, palette)));
  });

export const openRules = ({ game }, view) => openDialog("The rules", view.rulesCard(paletteOf(game.position.tile_names), game));

function openSheet({ game }, view) {
  const palette = paletteOf(game.position.tile_names);
  openDialog("Pieces left", piecesLeft(game, palette, view), html("h2", {}, "The rules"), view.rulesCard(palette, game));
}

/** Fill the page's list of scores. They fade while they wait for an edit to be judged. */
export function showScores(session, view, palette) {
  const { game } = session;
  const { colours, sides, places } = game.answer;
  byId("scores").classList.toggle("stale", session.isStale);
  showChanged(byId("scores"), [game.id, colours, sides, places, shownNames(game), game.position.tile_names], () => sides.length > 0 && [
    scoreTiles(game, palette, view),
    html("li", { class: "cover" }, button(null, () => openSheet(session, view), { "aria-label": "Pieces left, and the rules", "data-key": "sheet" })),
  ]);
}
