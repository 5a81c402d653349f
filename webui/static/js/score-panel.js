// Who leads and by how much. `game` needs only {answer, players, options}.

import { html, showChanged } from "./dom.js";

const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const points = (score) => (score === null ? "?" : String(score).replace("-", "−"));

/** The players of some colours: their names, or else the colours' own. */
export function namesOf(colours, players, palette) {
  return [...new Set(colours.map((colour) => players[colour] || palette.title(colour)))];
}

export const isWinner = (side, { winners }) => side.colours.some((colour) => winners?.includes(colour));

export const rankedSides = ({ sides }) => [...sides].sort((one, other) =>
  (other.score ?? -Infinity) - (one.score ?? -Infinity) || 0);

/** "Ann wins", "Blue and Red lead". `result` has {sides, winners, finished}. */
export function headline(result, players, palette) {
  const leaders = result.sides.filter((side) => isWinner(side, result));
  if (!leaders.length) return result.sides.some((side) => side.score === null) ? "No score yet" : "Nothing played yet";
  const names = namesOf(leaders.flatMap((side) => side.colours), players, palette);
  if (leaders.length > 1) return `${listed(names)} ${result.finished ? "tie" : "share the lead"}`;
  return `${listed(names)} ${result.finished ? "win" : "lead"}${names.length === 1 ? "s" : ""}`;
}

/** [[tone, text], ...]: what a reader must know before trusting the headline. */
export function caveats({ legal, provisional }) {
  return [
    legal === false && ["bad", "A rule is broken"],
    legal === null && ["warn", "Possible foul"],
    provisional && ["warn", "Provisional"],
  ].filter(Boolean);
}

export const badge = ([tone, text]) => html("span", { class: `badge ${tone}` }, text);

/** Each side's colours and score, in a few characters. */
export const tallies = (result, palette) =>
  rankedSides(result).map(({ colours, score }) =>
    html("span", { class: "tally" },
      colours.map(palette.swatch), html("span", { class: "unseen" }, `${listed(colours.map(palette.name))} `), points(score)));

export function showVerdict(container, { answer, players, options }, palette) {
  const title = headline(answer, players, palette);
  const stage = options.stopped ? "Stopped early" : answer.finished ? "Game over" : answer.finished === false && "Still in play";
  const badges = [stage && ["", stage], answer.legal && ["good", "No fouls"], ...caveats(answer)].filter(Boolean);
  const winners = answer.winners ?? [];
  showChanged(container, [title, badges, answer.sides, winners.map(palette.name)], () => [
    html("div", { class: "verdict-colours" }, winners.map(palette.swatch)),
    html("div", { class: "stack" }, html("h1", {}, title), html("div", { class: "row" }, badges.map(badge))),
    html("div", { class: "tallies" }, tallies(answer, palette)),
  ]);
}

/** `view` supplies the game's own words and pictures: `describe(facts)` and `piecesLeft(...)`. */
export function showScores(container, { answer, players }, palette, view) {
  function colourLines(colour) {
    const facts = answer.colours[colour];
    if (!facts) return null;
    const moves = { true: "can still move", false: "cannot move" }[facts.can_move];
    return [
      html("p", { class: "quiet small" }, `${palette.title(colour)}: `, [view.describe(facts), moves].filter(Boolean).join(" · ")),
      html("div", { class: "pieces", role: "group", "aria-label": `${palette.title(colour)}'s pieces left` },
        view.piecesLeft(colour, facts, palette)),
    ];
  }
  const sideItem = (side, note) =>
    html("li", { class: "side", "data-colours": side.colours.join(" ") },
      html("div", { class: "side-head" },
        side.colours.map(palette.swatch),
        html("h3", {}, listed(namesOf(side.colours, players, palette))),
        note && badge(note),
        side.score !== undefined && html("span", { class: "points" }, points(side.score), html("span", { class: "unseen" }, " points"))),
      side.colours.map(colourLines));

  const scoring = answer.sides.flatMap((side) => side.colours);
  const shared = Object.keys(answer.colours).filter((colour) => !scoring.includes(colour));
  const lead = ["good", answer.finished ? "Winner" : "Leading"];
  showChanged(container, [answer.sides, answer.colours, answer.finished, answer.winners, players, scoring.map(palette.name)], () =>
    scoring.length + shared.length === 0
      ? html("p", { class: "quiet" }, "Scores appear as soon as a piece is on the board.")
      : html("ol", { class: "sides" },
        rankedSides(answer).map((side) => sideItem(side, isWinner(side, answer) && lead)),
        shared.map((colour) => sideItem({ colours: [colour] }, ["", "Shared, not scored"]))));
}
