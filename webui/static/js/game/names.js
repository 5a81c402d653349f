// Naming a game's players: by typing, by a tap on a known name, or as in the game before.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, html, showChanged } from "../dom.js";

export const MAX_TEXT_LENGTH = 80;
const MOST_OFFERED = 12;

/** The latest games' rows, or none if they cannot be had. */
export const recentGames = () => api("GET", "/games?limit=50").then(({ games }) => games, () => []);

export const isNamed = ({ players }) => Object.values(players).some(Boolean);

/** Each name in some games once, in their order. */
export function namesIn(games) {
  const names = games.flatMap(({ players }) => Object.values(players)).filter(Boolean);
  return names.filter((name, at) => names.findIndex((each) => each.toLowerCase() === name.toLowerCase()) === at);
}

/** The edit that seats an earlier game's players in `game` as they sat then, or null if they do not fit. */
export function seatedAsIn(earlier, game) {
  const colours = Object.keys(game.answer.colours);
  const sides = (earlier.result ?? earlier.answer).sides.map((side) => side.colours);
  const fits = earlier.game === game.game && isNamed(earlier) && sides.flat().every((colour) => colours.includes(colour));
  if (!fits) return null;
  const isPlain = sides.every((side) => side.length === 1) && sides.length === (earlier.colours ?? Object.keys(earlier.answer.colours)).length;
  return { players: earlier.players, options: { sides: isPlain ? null : sides } };
}

/** A text field that saves as it is typed in. `update` leaves it alone while it has the focus. */
export function textField(session, attributes, read, write) {
  const input = html("input", {
    type: "text", maxlength: MAX_TEXT_LENGTH, autocomplete: "off", enterkeyhint: "done", ...attributes,
    oninput: () => session.edit(write(input.value.trim()), { isTyping: true }),
    onblur: () => update(),
  });
  const update = () => input === document.activeElement || (input.value = read(session.game) ?? "");
  update();
  return { input, update };
}

/** A field for each of `colours`, and a button for each of `known()` names. Returns {element, update}. */
export function nameFields(session, colours, known) {
  const palette = paletteOf(session.game.position.tile_names);
  const offers = html("div", { class: "offers", role: "group", "aria-label": "Known players" });
  let chosen = null;
  const fields = colours.map((colour) => {
    const attributes = {
      "aria-label": `Who played ${palette.name(colour)}?`, placeholder: palette.title(colour), autocapitalize: "words",
      onfocus: () => update(chosen = colour),
    };
    const field = textField(session, attributes, ({ players }) => players[colour], (name) => ({ players: { [colour]: name } }));
    return { ...field, colour, row: html("label", { class: "name-field" }, palette.swatch(colour), field.input) };
  });

  /** The colour that a tapped name goes to: the one last touched, or else the first side with no name. */
  function next() {
    const { players, answer } = session.game;
    const unnamed = answer.sides.filter((side) => !side.colours.some((colour) => players[colour])).map((side) => side.colours[0]);
    return chosen ?? colours.find((colour) => unnamed.includes(colour)) ?? colours.find((colour) => !players[colour]);
  }

  function pick(name) {
    const colour = next();
    chosen = null;
    fields.find((field) => field.colour === colour)?.input.blur();
    if (colour) session.edit({ players: { [colour]: name } });
  }

  function update() {
    const names = known().slice(0, MOST_OFFERED);
    for (const field of fields) {
      field.update();
      field.row.classList.toggle("next", names.length > 0 && field.colour === next());
    }
    showChanged(offers, names, () => names.map((name) => button(name, () => pick(name), { "data-key": name })));
  }

  return { element: html("div", { class: "stack" }, html("div", { class: "name-fields" }, fields.map(({ row }) => row)), offers), update };
}
