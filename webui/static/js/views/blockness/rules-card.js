// The rules and the scoring in pictures, and each foul in a line.

import { html, svg } from "../../dom.js";
import { drawLake, drawMonsters, drawPile } from "./drawing.js";

// From the front and a little to one side, so that a segment along a column shows its arch too.
const EYE = { unit: 1, at: ([row, column], height = 0) => [column + 0.3 * (1 - row), 0.74 * row - 0.67 * height] };
const POND = ["2222", "2222", "2222"];
const SHORE = ["2223", "2223", "2223"];

// A sketch lists segments: "a" for one player's or "x" for another's, the row and column of each
// foot, the height, and H if the head is on the second foot.
const PLACING = {
  "wrong-start": {
    text: "Begin with your lowest segment, in the darkest water.",
    right: "a 12 10 1 H", wrong: "a 12 10 3 H",
    foul: "did not begin with the lowest segment in the darkest water",
  },
  "broken-chain": {
    text: "Stand each new segment right next to your head or tail, never diagonally.",
    right: "a 20 21 1, a 22 23 1 H", wrong: "a 20 21 1, a 12 13 1 H",
    foul: "has a gap in the monster",
  },
  "misplaced-head-or-tail": {
    text: "Then move that head or tail to the far end.",
    right: "a 20 21 1, a 22 23 1 H", wrong: "a 20 21 1 H, a 22 23 1",
    foul: "has a head or tail that is not at an end of the monster",
  },
  "passes-under": {
    text: "Go over lower segments, never under.",
    right: "x 01 21 1, a 10 13 3 H", wrong: "x 01 21 3, a 10 13 1 H",
    foul: "has a segment that goes under or through another",
  },
  "over-head-or-tail": {
    text: "Never go over another player's head or tail.",
    right: "x 01 21 1 H, a 10 13 4", wrong: "x 01 11 1 H, a 10 13 4",
    foul: "has a segment over a head or tail",
  },
  "outside-lake": {
    text: "Two players keep to the darkest water, and three to the two darker shades.",
    right: "a 12 10 1 H", wrong: "a 13 11 1 H", lake: SHORE,
    foul: "has a foot outside the water in play",
  },
};
const OTHER_FOULS = {
  "hole-taken": "has a foot in a hole that is taken",
  "not-in-set": "has a segment that is not in the set, or one too many",
  "out-of-turn": "moved out of turn",
  "piece-moved": "has a segment that was moved or taken away",
};

export function foulLine({ rule }, who) {
  const complaint = PLACING[rule]?.foul ?? OTHER_FOULS[rule];
  return complaint && `${who} ${complaint}.`;
}

function sketch(text, colours, palette, lake = POND) {
  const position = { arches: [], heads: {}, tails: {}, levels: [0.8, 1.2, 1.7, 2.3] };
  for (const [player, from, to, height, end] of text.split(", ").map((each) => each.split(" "))) {
    const [colour, holes] = [colours[player], [from, to].map((hole) => [...hole].map(Number))];
    position.arches.push({ colour, holes, height: Number(height) });
    if (end) position.heads[colour] = holes[1];
  }
  return [drawLake(EYE, lake), drawMonsters(EYE, position, palette, { isBare: true })];
}

const mark = (isRight) => [
  svg("circle", { cx: 3.2, cy: 1.9, r: 0.5, fill: isRight ? "#14693a" : "#c41e1e" }),
  svg("path", { d: isRight ? "M2.95 1.9l.2.2.3-.4" : "M3 1.7l.4.4m0-.4l-.4.4", fill: "none", stroke: "#ffffff", "stroke-width": 0.14, "stroke-linecap": "round" }),
];

const pair = (left, right) =>
  svg("svg", { class: "rule-picture", viewBox: "-1 -2 9.8 4.5", "aria-hidden": "true" }, left, svg("g", { transform: "translate(4.8)" }, right));

const playersOf = (rules, colour) => ({ a: colour, x: rules.colours.find((each) => each !== colour) });

/** A rule kept and a rule broken, side by side, in `colour`. */
export function rulePicture(rules, name, colour, palette) {
  const rule = PLACING[name];
  const side = (text, isRight) => [sketch(text, playersOf(rules, colour), palette, rule.lake), mark(isRight)];
  return rule && pair(side(rule.right, true), side(rule.wrong, false));
}

export function rulesCard(rules, palette) {
  const players = playersOf(rules, rules.colours[0]);
  const row = (picture, text) => html("li", {}, html("span", {}, picture), html("span", {}, text));
  const pile = (count, colour) => svg("g", { transform: "translate(1.5 0.3) scale(0.7)" }, drawPile(count, palette.look(colour)));
  return [
    html("ul", { class: "rules" },
      Object.entries(PLACING).map(([name, { text }]) => row(rulePicture(rules, name, players.a, palette), text)),
      row(pair([pile(1, players.a), mark(true)], pile(3, players.x)), "The fewest segments left wins. Each one placed is a point."),
      row(pair([sketch("a 10 12 3 H", players, palette), mark(true)], sketch("x 10 12 1 H", players, palette)),
        "In a tie the highest head wins. Level heads share the win.")),
    html("p", { class: "small" }, "Take turns. If you cannot move you are skipped, and may get free later. The game ends when nobody can move."),
  ];
}
