// The rules and the scoring in pictures, and each foul in a line.

import { html, svg } from "../../dom.js";
import { drawPiece, drawSketch } from "../../grid-drawing.js";

// In a sketch, a and b are one player's pieces, x is another's, and o is an empty start square.
const FROM_A_CORNER = {
  text: "Your first piece covers a corner square.",
  right: "aa.. a... .... ....",
  wrong: "o... ..aa ..a. ....",
  foul: (who) => `${who}'s first piece is not on a corner square.`,
};
const FROM_A_MARK = {
  text: "Your first piece covers a marked square.",
  right: ".... .aa. .a.. ....",
  wrong: ".... .o.. ..aa ..a.",
  // A photo does not show the marks, so it cannot tell which of the two players is wrong.
  foul: (who) => `Check that ${who}'s first piece covers a marked square.`,
};
const PLACING = {
  "no-corner-contact": {
    text: "Each new piece touches one of yours at a corner.",
    right: "aa.. a.bb ..bb ....",
    wrong: "aa.. a... ..bb ..bb",
    foul: (who) => `${who} has a piece that is not joined to the first one by corners.`,
  },
  "edge-contact": {
    text: "Your pieces never touch along a side. Other colours may.",
    right: "aaxx a.xx .... ....",
    wrong: "aabb a.bb .... ....",
    foul: (who) => `${who} has pieces that touch along a side.`,
  },
  "duplicate-piece": {
    text: "Each shape is played once, and then stays put.",
    right: "aa.. ..b. ..b. ..b.",
    wrong: "aa.. ..b. ..b. ....",
    foul: (who) => `${who} has played one shape twice.`,
  },
};

const placingOf = ({ colours }) => ({ "no-start-corner": colours.length === 2 ? FROM_A_MARK : FROM_A_CORNER, ...PLACING });

export const foulLine = (rules, { rule }, who) => placingOf(rules)[rule]?.foul(who);

/** A rule kept and a rule broken, side by side, in `colour`. */
export function rulePicture(rules, name, colour, palette) {
  const rule = placingOf(rules)[name];
  const [own, other] = [colour, rules.colours.find((each) => each !== colour)].map(palette.look);
  const sketch = (text, x, isRight) =>
    svg("g", { transform: `translate(${x})` }, drawSketch(text.split(" "), { a: own, b: own, x: other }, isRight));
  return rule && svg("svg", { class: "rule-picture", viewBox: "-0.1 -0.1 9.4 4.5", "aria-hidden": "true" },
    sketch(rule.right, 0, true), sketch(rule.wrong, 4.8, false));
}

export function rulesCard(rules, palette, { options }) {
  const [colour] = rules.colours;
  const row = (picture, text) => html("li", {}, html("span", { "aria-hidden": "true" }, picture), html("span", {}, text));
  const worth = (piece, text) => [piece && drawPiece(piece, rules.pieces[piece], palette.look(colour)), html("strong", {}, text)];
  const pieces = Object.keys(rules.pieces);
  return [
    html("ul", { class: "rules" },
      Object.entries(placingOf(rules)).map(([name, { text }]) => row(rulePicture(rules, name, colour, palette), text)),
      row(worth(pieces.at(-1), "−5"), "Each square that you have left costs a point. The highest score wins."),
      options.scoring === "advanced" && [
        row(worth(null, "+15"), "For placing all your pieces."),
        row(worth(pieces[0], "+5"), "More, if the single square was the last of them."),
      ]),
    html("p", { class: "small" }, "Take turns, and pass only if nothing fits. The game ends when nobody can move.",
      rules.colours.length === 4 && " Two players or teams add up two colours each. Three take turns with the fourth colour, which is not scored."),
  ];
}
