// The dialog for who played what, how it is scored, and when.

import { capitalised, paletteOf } from "../colours.js";
import { button, dropdown, html, openDialog, segments, showChanged, tick } from "../dom.js";
import { reporting } from "../messages.js";
import { dateInput, isNamed, lastLike, nameFields, namesIn, recentGames, sameAgainButton, textField } from "./names.js";
import { readAgain } from "./photos.js";
import { seatingFields, seatingState } from "./seating.js";
import { saveState, whileOpen } from "./session.js";

export const SCORINGS = [["advanced", "Advanced"], ["basic", "Basic"]];
const SCORING_HELP = {
  advanced: "One point off for each square left; 15 for placing every piece, 20 if the single square went last.",
  basic: "The fewest squares left wins.",
};

/** The first of a game's sets of tiles that fits the colours seen so far, if it has several. */
export const tileSetOf = ({ tile_names: seen }, view) => view.tileSets.find((set) => Object.keys(seen).every((colour) => set[colour] === seen[colour]));

/** What the players have said of the single square, to take back. */
function singleLastFields(session, palette) {
  const { options, answer } = session.game;
  return Object.entries(options.single_last).filter(([colour, wentLast]) => wentLast || answer.colours[colour]?.remaining === 0).map(([colour, wentLast]) =>
    tick(`${palette.title(colour)}'s single square went last`, wentLast, (on) => session.edit({ options: { single_last: { [colour]: on } } })));
}

/** `games` is every game's rules, by name. */
export function openPlayers(session, view, games) {
  const rules = games[session.game.game];
  let recent = [];
  const names = nameFields(session, view.seats(session.game), () => namesIn(recent));
  const title = textField(session, {}, (game) => game.title, (text) => ({ title: text }));
  const [again, choices, kind] = [html("div", { class: "stack" }), html("div", { class: "stack" }), html("div")];
  const state = html("span", { class: "quiet small", role: "status" });
  const dialog = openDialog("Players and scoring", again, names.element, choices,
    html("div", { class: "name-fields" }, html("label", { class: "field" }, html("span", {}, "Date"), dateInput(session)), kind),
    html("label", { class: "field" }, html("span", {}, "Title or note"), title.input),
    html("div", { class: "beside" }, state, button("Done", () => dialog.close(), { class: "primary" })));

  const changeGame = reporting(async (game) => {
    kind.querySelector("select").value = session.game.game;
    await readAgain(session, { game });
  });

  function draw() {
    const { game } = session;
    const [{ options, position }, palette] = [game, paletteOf(game.position.tile_names)];
    const setName = (set) => capitalised(Object.values(set).join(" and "));
    names.update();
    title.update();
    state.textContent = saveState(session);
    showChanged(again, [recent.length, isNamed(game)], () => !isNamed(game) && sameAgainButton(session, lastLike(game, recent)));
    showChanged(kind, game.photos.length, () => game.photos.length > 0 && !game.table &&
      dropdown("Game", Object.values(games).map((each) => [each.name, each.title]), game.game, changeGame));
    showChanged(choices, [options, seatingState(game), position.tile_names, position.over_own_end], () => [
      seatingFields(session, palette, { withPairs: true }),
      view.tileSets.length > 0 && dropdown("Tiles", view.tileSets.map((set, at) => [String(at), setName(set)]),
        String(view.tileSets.indexOf(tileSetOf(position, view))), (at) => session.edit({ board: [{ tileNames: view.tileSets[at] }] })),
      view.houseRules(position, (correction) => session.edit({ board: [correction] })),
      rules.has_scoring_choice && html("fieldset", { class: "field" },
        html("legend", {}, "Scoring"),
        segments("scoring", SCORINGS, options.scoring, (scoring) => session.edit({ options: { scoring } })),
        html("p", { class: "quiet small" }, SCORING_HELP[options.scoring])),
      singleLastFields(session, palette),
      view.answerFields?.(session),
    ]);
  }

  whileOpen(dialog, session, draw);
  recentGames().then((rows) => draw(recent = rows));
}
