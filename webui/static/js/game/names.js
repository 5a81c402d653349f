// Naming a game's players: by typing, by a tap on a known name, or as in the game before.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, html, showChanged } from "../dom.js";

export const MAX_TEXT_LENGTH = 80;
const MOST_OFFERED = 12;

/** The latest games' rows, or none if they cannot be had. */
export const recentGames = () => api("GET", "/games?limit=50").then(({ games }) => games, () => []);

export const isNamed = ({ players }) => Object.values(players).some(Boolean);

const { compare } = new Intl.Collator(undefined, { sensitivity: "accent", ignorePunctuation: true });

/** Each name in some games once, in their order and as it is first spelt. */
export const namesIn = (games) => games.flatMap(({ players }) => Object.values(players))
  .filter((name, at, names) => name && names.findIndex((each) => compare(each, name) === 0) === at);

const coloursOf = (game) => game.colours ?? Object.keys(game.answer.colours);

/** The first of some `earlier` games, or rows of `GET /games`, that has names and the colours of `game`. */
export const lastLike = (game, earlier) =>
  earlier.find((other) => other.id !== game.id && other.game === game.game && isNamed(other) && String(coloursOf(other)) === String(coloursOf(game)));

/** Seats the players of an `earlier` game as they sat then. */
export function sameAgainButton(session, earlier) {
  if (!earlier) return null;
  const players = Object.fromEntries(Object.entries(earlier.players).filter(([colour]) => coloursOf(earlier).includes(colour)));
  const sides = (earlier.result ?? earlier.answer).sides.map(({ colours }) => colours);
  return button(html("span", { class: "clipped" }, `Same players again: ${namesIn([{ players }]).join(", ")}`), () =>
    session.edit({ players, options: { sides: sides.length < coloursOf(earlier).length ? sides : null } }));
}

/** A text field that saves as it is typed in. `update` leaves it alone while it has the focus. */
export function textField(session, attributes, read, write) {
  const input = html("input", {
    type: "text", maxlength: MAX_TEXT_LENGTH, autocomplete: "off", enterkeyhint: "done", ...attributes,
    oninput: () => session.edit(write(input.value.trim()), { isTyping: true }),
    onblur: () => session.saved().then(update, update),
  });
  const update = () => input === document.activeElement || (input.value = read(session.game) ?? "");
  update();
  return { input, update };
}

/** The day on which the game was played. */
export function dateInput(session) {
  function onchange({ target }) {
    if (!target.value || !target.validity.valid) return;
    const [time, [year, month, day]] = [new Date(session.game.played_at), target.value.split("-").map(Number)];
    time.setFullYear(year, month - 1, day);
    session.edit({ played_at: time.toISOString() }, { isTyping: true });
  }
  return html("input", { type: "date", min: "1970-01-02", max: "2999-01-01", value: new Date(session.game.played_at).toLocaleDateString("sv"), onchange });
}

/** For a game whose date is only that of its adding. */
export const undatedField = (session) => session.game.dated === false && session.game.photos.length > 0 &&
  html("label", { class: "inline-field undated" }, html("span", {}, "The photo has no date. Played on"), dateInput(session));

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
    const names = next() ? known().slice(0, MOST_OFFERED) : [];
    for (const field of fields) {
      field.update();
      field.row.classList.toggle("next", names.length > 0 && field.colour === next());
    }
    showChanged(offers, names, () => names.map((name) => button(name, () => pick(name), { "data-key": name })));
  }

  return { element: html("div", { class: "stack" }, html("div", { class: "name-fields" }, fields.map(({ row }) => row)), offers), update };
}
