// Who played what, and how it is scored.

import { capitalised } from "../colours.js";
import { dropdown, html, segments, showChanged } from "../dom.js";
import { withOptions, withPosition } from "./session.js";

export const SCORINGS = [["advanced", "Advanced"], ["basic", "Basic"]];
const SCORING_HELP = {
  advanced: "One point off for each square left; 15 for placing every piece, 20 if the single square went last.",
  basic: "The fewest squares left wins.",
};
const SEATINGS = [
  ["alone", "Each colour for itself"],
  ["two", "2 players, two colours each"],
  ["three", "3 players, one colour shared"],
  ["teams", "4 players in two teams"],
];
const MAX_NAME_LENGTH = 80;

const pairedWith = (colours, partner) => [[colours[0], partner], colours.slice(1).filter((colour) => colour !== partner)];
const allBut = (colours, shared) => colours.filter((colour) => colour !== shared).map((colour) => [colour]);

/** Returns a function that shows the form for the session's game. */
export function playersForm(container, session, rules, view) {
  const { colours } = rules;
  // Two players and two teams score alike, and until names are typed nothing tells them apart.
  let choseTeams = false;
  let palette;

  function seatingOf({ options: { sides }, players }) {
    if (!sides?.length) return "alone";
    if (sides.every((side) => side.length === 1)) return sides.length === 3 ? "three" : "alone";
    const namesDiffer = sides.some((side) => new Set(side.map((colour) => players[colour] ?? "")).size > 1);
    return choseTeams || namesDiffer ? "teams" : "two";
  }

  function seat(seating, sides) {
    choseTeams = seating === "teams";
    session.edit((game) => {
      const players = { ...game.players };
      if (seating === "two") {
        // Keep the names already typed, each for one side.
        const own = sides.map((side) => side.map((colour) => players[colour]).find(Boolean) ?? "");
        if (own[0] === own[1]) own[1] = Object.values(players).find((name) => name !== own[0]) ?? "";
        sides.forEach((side, index) => side.forEach((colour) => (players[colour] = own[index])));
      }
      return { ...withOptions({ sides })(game), players };
    });
    draw(palette);
  }

  function seatingFields(seating, sides) {
    const pair = sides?.length === 2 ? sides : pairedWith(colours, colours[2]);
    const usual = { alone: null, two: pair, teams: pair, three: allBut(colours, colours[3]) };
    const titled = (choices) => choices.map((colour) => [colour, palette.title(colour)]);
    const partner = sides?.find((side) => side.includes(colours[0]))?.find((colour) => colour !== colours[0]);
    const shared = colours.find((colour) => !sides?.flat().includes(colour));
    return [
      dropdown("Players", SEATINGS, seating, (chosen) => seat(chosen, usual[chosen])),
      ["two", "teams"].includes(seating) &&
        dropdown(`${palette.title(colours[0])} scores with`, titled(colours.slice(1)), partner, (colour) => seat(seating, pairedWith(colours, colour))),
      seating === "three" && dropdown("The shared colour", titled(colours), shared, (colour) => seat(seating, allBut(colours, colour))),
    ];
  }

  function textInput(attributes, read, write) {
    const input = html("input", {
      type: "text", maxlength: MAX_NAME_LENGTH, autocomplete: "off", enterkeyhint: "done", ...attributes,
      onchange: () => session.edit(write(input.value.trim())),
    });
    input.addEventListener("refresh", () => (input.value = read(session.game) ?? ""));
    return input;
  }

  function nameField(seatColours) {
    const label = `Who played ${seatColours.map(palette.name).join(" and ")}?`;
    const write = (name) => ({ players }) => ({ players: { ...players, ...Object.fromEntries(seatColours.map((colour) => [colour, name])) } });
    return html("div", { class: "name-field" }, seatColours.map(palette.swatch),
      textInput({ "aria-label": label, placeholder: label, list: "known-players", autocapitalize: "words", "data-key": label },
        ({ players }) => players[seatColours[0]], write));
  }

  function tileSetField() {
    const label = (set) => capitalised(Object.values(set).join(" and "));
    const current = label(colours.map(palette.name));
    const choices = [...new Set([...view.tileSets.map(label), current])].map((text) => [text, text]);
    const choose = (chosen) => session.edit(withPosition({ tile_names: view.tileSets.find((set) => label(set) === chosen) }));
    return dropdown("Tiles", choices, current, choose);
  }

  let shownTexts;
  function draw(currentPalette) {
    palette = currentPalette;
    const { game } = session;
    const { sides, scoring } = game.options;
    const seating = seatingOf(game);
    const inPlay = Object.keys(game.answer.colours);
    const seats = seating === "two" ? sides : (sides?.flat() ?? (inPlay.length ? inPlay : colours)).map((colour) => [colour]);
    const texts = JSON.stringify([game.players, game.title]);
    showChanged(container, [seating, seats, sides, scoring, game.position.tile_names], () => {
      shownTexts = null;
      return [
        view.hasSeatings && seatingFields(seating, sides),
        seats.map(nameField),
        view.tileSets.length > 0 && tileSetField(),
        view.hasScoringChoice && html("fieldset", { class: "field" },
          html("legend", {}, "Scoring"),
          segments("scoring", SCORINGS, scoring, (chosen) => session.edit(withOptions({ scoring: chosen }))),
          html("p", { class: "quiet small" }, SCORING_HELP[scoring])),
        html("label", { class: "field" }, html("span", {}, "Title or note"),
          textInput({ "data-key": "title" }, ({ title }) => title, (title) => () => ({ title }))),
      ];
    });
    if (texts === shownTexts) return;
    for (const input of container.querySelectorAll("input[type=text]")) {
      // Leave alone what is being typed.
      if (shownTexts === null || input !== document.activeElement) input.dispatchEvent(new Event("refresh"));
    }
    shownTexts = texts;
  }
  return draw;
}
