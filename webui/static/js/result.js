// A result in words and badges. `result` is an answer, or a history row's `result`.

import { html } from "./dom.js";
import { counted, listed } from "./messages.js";

export const points = (score) => String(score).replace("-", "−");

/** Who plays some colours: the names that were given, or else the colours' own. */
function namesOf(colours, players, palette) {
  const given = new Set(colours.map((colour) => players[colour]).filter(Boolean));
  return given.size ? [...given] : colours.map(palette.title);
}

/** A game's names by colour, with the computer's seats. */
export const shownNames = ({ players, computer = {} }) =>
  ({ ...players, ...Object.fromEntries(Object.keys(computer).map((colour) => [colour, players[colour] || "Computer"])) });

export const nameOf = (colour, players, palette) => players[colour] || palette.title(colour);

/** Each side with its `place` and `names`, the winner first. Namesakes are told apart by colour. */
export function rankedSides(result, players, palette) {
  const sides = result.sides.map((side, at) => ({ ...side, place: result.places[at], names: namesOf(side.colours, players, palette) }));
  const told = (side) => (name) =>
    sides.some((other) => other !== side && other.names.includes(name)) ? `${name} (${listed(side.colours.map(palette.name))})` : name;
  return sides.map((side) => ({ ...side, names: side.names.map(told(side)) })).sort((one, other) => one.place - other.place || 0);
}

/** "Ann wins", "Blue and Red lead". */
export function headline(result, players, palette) {
  const leaders = rankedSides(result, players, palette).filter(({ place }) => place === 1);
  if (!leaders.length) return "Nothing played yet";
  if (leaders.length > 1) return `${listed(leaders.map(({ names }) => names.join(" & ")))} ${result.finished ? "tie" : "share the lead"}`;
  const [{ names }] = leaders;
  return `${listed(names)} ${result.finished ? "win" : "lead"}${names.length === 1 ? "s" : ""}`;
}

/** Why the leader leads: the tie-break, or the margin in the game's `unit`. */
export function reasonOf({ reason, sides, places }, unit) {
  const [best, next] = sides.map(({ score }) => score).sort((one, other) => other - one);
  return reason || (places.length > 1 && best > next ? `By ${counted(best - next, unit)}` : "");
}

/** [[tone, text], ...]: what a reader must know before trusting the headline. */
export const caveats = ({ legal, provisional }) => [
  legal === false && ["bad", "A rule is broken"],
  legal === null && ["warn", "Possible foul"],
  provisional && ["warn", "Provisional"],
].filter(Boolean);

export const computerBadge = ({ computer = {}, computer_moved: hasMoved }) => (hasMoved || Object.keys(computer).length > 0) && ["", "Against the computer"];

export const badge = ([tone, text]) => html("span", { class: `badge ${tone}` }, text);

/** Each side's colours and score, in a few characters. */
export const tallies = (result, palette) =>
  rankedSides(result, {}, palette).map(({ colours, score, names }) =>
    html("span", { class: "tally" }, colours.map(palette.swatch), html("span", { class: "unseen" }, `${listed(names)} `), points(score)));
