// How many played, which decides who scores with whom. The server works out the sides.

import { html, segments } from "../dom.js";

const HABIT = "seating";
const SEATING_NAMES = { 2: "2 or teams", 3: "3", 4: "4" };

/** How many played the last time that this device was told, for a new game to start from. */
export const usualSeating = () => Number(localStorage.getItem(HABIT)) || null;

/** Four is what the server assumes, unless the names say otherwise. */
const remember = ({ target: { game } }) => localStorage.setItem(HABIT, game.seating === 4 ? "" : game.seating);

/** The habit then follows this game, so that Undo takes it back too. */
export function seat(session, seating) {
  if (session.game.id) session.addEventListener("change", remember);
  session.edit({ seating });
}

/** Which colour is shared, or which colours score together. */
function sidesField(session, palette) {
  const { seating, side_choices: all, answer } = session.game;
  const choices = all.filter((sides) => sides.length === seating);
  const shared = (sides) => Object.keys(answer.colours).find((colour) => !sides.flat().includes(colour));
  const describe = (sides) => (shared(sides)
    ? palette.title(shared(sides))
    : sides.map((side) => side.map(palette.title).join(" + ")).join(" against "));
  const spelt = (sides) => sides.map((side) => String([...side].sort())).sort().join(" ");
  const now = spelt(answer.sides.map(({ colours }) => colours));
  const onchange = ({ target }) => session.edit({ options: { sides: choices[target.selectedIndex] } });
  return choices.length > 1 && html("label", { class: "inline-field" },
    html("span", {}, choices.some(shared) ? "The shared colour" : "The sides"),
    html("select", { onchange, "data-key": "sides" }, choices.map((sides) => html("option", { selected: spelt(sides) === now }, describe(sides)))));
}

/** The board shows who sat opposite, so pairs are offered only `withPairs`. It never shows which colour was shared. */
export function seatingFields(session, palette, { withPairs = false } = {}) {
  const { id, seatings, seating } = session.game;
  const choices = seatings.map((count) => [count, SEATING_NAMES[count]]);
  return seatings.length > 0 && [
    html("div", { class: "inline-field", role: "radiogroup", "aria-label": "How many played?" },
      html("span", {}, "How many played?"), segments(`seating-${id}-${withPairs}`, choices, seating, (count) => seat(session, count))),
    (withPairs || seating === 3) && sidesField(session, palette),
  ];
}

/** All that `seatingFields` draws from. */
export const seatingState = ({ seatings, seating, answer }) => [seatings, seating, answer.sides.map(({ colours }) => colours)];
