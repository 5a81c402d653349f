// The dialog for who played what, how it is scored, and when.

import { capitalised, paletteOf } from "../colours.js";
import { button, dropdown, html, openDialog, segments, showChanged, tick } from "../dom.js";
import { reporting } from "../messages.js";
import { nameFields, namesIn, recentGames, seatedAsIn, textField } from "./names.js";
import { readAgain } from "./photos.js";
import { saveState, whileOpen } from "./session.js";

export const SCORINGS = [["advanced", "Advanced"], ["basic", "Basic"]];
const SEATINGS = [["alone", "Each colour for itself"], ["pairs", "2 players or 2 teams"], ["three", "3 players, one colour shared"]];
const SCORING_HELP = {
  advanced: "One point off for each square left; 15 for placing every piece, 20 if the single square went last.",
  basic: "The fewest squares left wins.",
};

const pairedWith = (colours, partner) => [[colours[0], partner], colours.slice(1).filter((colour) => colour !== partner)];
const allBut = (colours, shared) => colours.filter((colour) => colour !== shared).map((colour) => [colour]);
const localDay = (time) => new Date(time).toLocaleDateString("sv");

/** Choosing the sides never touches a name. The first guess at them follows the names. */
function seatingFields(session, colours, palette) {
  const { sides } = session.game.options;
  const seating = sides?.some((side) => side.length > 1) ? "pairs" : sides?.length === 3 ? "three" : "alone";
  const seat = (chosen) => session.edit({ options: { sides: chosen } });
  const titled = (choices) => choices.map((colour) => [colour, palette.title(colour)]);

  function firstGuess(kind) {
    const nameOf = (colour) => session.game.players[colour]?.toLowerCase();
    const strangers = (pairs) => pairs.filter((side) => new Set(side.map(nameOf).filter(Boolean)).size > 1).length;
    const pairings = [2, 3, 1].map((at) => pairedWith(colours, colours[at])).sort((one, other) => strangers(one) - strangers(other));
    const unnamed = colours.filter((colour) => !nameOf(colour));
    return { alone: null, pairs: pairings[0], three: allBut(colours, unnamed.at(-1) ?? colours.at(-1)) }[kind];
  }

  return [
    dropdown("Sides", SEATINGS, seating, (kind) => seat(firstGuess(kind))),
    seating === "pairs" && dropdown(`${palette.title(colours[0])} scores with`, titled(colours.slice(1)),
      sides.find((side) => side.includes(colours[0]))?.find((colour) => colour !== colours[0]), (colour) => seat(pairedWith(colours, colour))),
    seating === "three" && dropdown("The shared colour", titled(colours),
      colours.find((colour) => !sides.flat().includes(colour)), (colour) => seat(allBut(colours, colour))),
  ];
}

/** What the players have answered, to take back. */
function answerFields(session, palette) {
  const { options, answer } = session.game;
  const change = (changes) => session.edit({ options: changes });
  const hasAnswers = options.highest_head || Object.keys(options.left_over ?? {}).length > 0;
  return [
    Object.entries(options.single_last).filter(([colour, wentLast]) => wentLast || answer.colours[colour]?.remaining === 0).map(([colour, wentLast]) =>
      tick(`${palette.title(colour)}'s single square went last`, wentLast, (on) => change({ single_last: { [colour]: on } }))),
    hasAnswers && button("Take back our answers", () => change({ left_over: null, highest_head: null })),
  ];
}

function dateField(session) {
  function onchange({ target }) {
    if (!target.value || !target.validity.valid) return;
    const [time, [year, month, day]] = [new Date(session.game.played_at), target.value.split("-").map(Number)];
    time.setFullYear(year, month - 1, day);
    session.edit({ played_at: time.toISOString() }, { isTyping: true });
  }
  return html("label", { class: "field" }, html("span", {}, "Date"),
    html("input", { type: "date", min: "1970-01-02", max: "2999-01-01", value: localDay(session.game.played_at), onchange }));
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
    html("div", { class: "name-fields" }, dateField(session), kind),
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
    showChanged(again, recent.length, () => sameAgainButton(session, recent));
    showChanged(kind, game.photos.length, () =>
      dropdown("Game", Object.values(games).map((each) => [each.name, each.title]), game.game, changeGame, !game.photos.length || Boolean(game.table)));
    showChanged(choices, [options, position.tile_names, position.over_own_end], () => [
      view.hasSeatings && seatingFields(session, rules.colours, palette),
      view.tileSets.length > 0 && dropdown("Tiles", view.tileSets.map((set, at) => [String(at), setName(set)]),
        String(view.tileSets.findIndex((set) => setName(set) === setName(position.tile_names))), (at) => session.edit({ board: [{ tileNames: view.tileSets[at] }] })),
      view.houseRules(position, (correction) => session.edit({ board: [correction] })),
      rules.has_scoring_choice && html("fieldset", { class: "field" },
        html("legend", {}, "Scoring"),
        segments("scoring", SCORINGS, options.scoring, (scoring) => session.edit({ options: { scoring } })),
        html("p", { class: "quiet small" }, SCORING_HELP[options.scoring])),
      answerFields(session, palette),
    ]);
  }

  whileOpen(dialog, session, draw);
  recentGames().then((rows) => draw(recent = rows));
}

/** Seats the players of the latest game that fits, if there is one. */
export function sameAgainButton(session, recent) {
  const earlier = recent.find((row) => row.id !== session.game.id && seatedAsIn(row, session.game));
  return earlier && button(html("span", { class: "clipped" }, `Same players again: ${namesIn([earlier]).join(", ")}`), () => {
    const { players, options } = seatedAsIn(earlier, session.game);
    const blanks = Object.fromEntries(Object.keys(session.game.players).map((colour) => [colour, ""]));
    session.edit({ players: { ...blanks, ...players }, options });
  });
}
