// The segments left beside the board: what every player can check at a glance, and mend with a tap.

import { button, html, show, svg } from "../../dom.js";
import { nameOf } from "../../result.js";
import { drawPile } from "./drawing.js";
import { openHeads, tiedColours } from "./questions.js";

export const NOT_AS_DRAWN = "not-as-drawn";
const UNTRIED = "The camera has not been tried on a real set, so check these.";

// It outlasts its contents, so that two quick taps on one count are known for a repeat and both count.
const panel = html("section", { class: "left-over", "aria-label": "Segments left beside the board", "data-repeats": true });

/** {colour: how many}, with what was tapped a moment ago. */
const leftOver = ({ answer, options }) => ({
  ...Object.fromEntries(Object.entries(answer.colours).map(([colour, facts]) => [colour, facts.left_over])),
  ...options.left_over,
});

/** {key, build}, or null before there is a game. */
export function countsPanel(session, rules, palette) {
  const { answer, players, photos } = session.game;
  const counts = Object.entries(leftOver(session.game)).sort();
  const notes = answer.advice.filter(({ code }) => code === NOT_AS_DRAWN).map(({ message }) => message);
  const mayChangeHeads = answer.finished && tiedColours(answer).length > 0 && !answer.questions.some(({ kind }) => kind === "highest-head");

  function pile([colour, left]) {
    const who = nameOf(colour, players, palette);
    const step = (sign, words, to) => button(sign, () => session.edit({ options: { left_over: { [colour]: to } } }),
      { "aria-label": `${who} has one ${words} left`, "data-key": `${colour}-${words}`, disabled: to < 0 || to > rules.segments });
    return html("li", { "data-colour": colour },
      step("−", "fewer", left - 1),
      html("div", { role: "img", "aria-label": `${who}: ${left} left` },
        html("p", {}, html("span", { class: "clipped" }, who), html("strong", {}, left)),
        svg("svg", { class: "pile", viewBox: "-5 -1.5 10 3" }, drawPile(left, palette.look(colour)))),
      step("+", "more", left + 1));
  }

  function build() {
    show(panel,
      html("p", {}, html("strong", {}, "Left beside the board. "), photos.length > 0 && UNTRIED),
      html("ul", {}, counts.map(pile)),
      notes.length > 0 && html("p", { class: "news warn" }, notes.join(" ")),
      mayChangeHeads && button("Say whose head is highest", () => openHeads(session, palette), { class: "link" }));
    return panel;
  }

  return counts.length > 0 ? { key: [counts, notes, players, photos.length, mayChangeHeads], build } : null;
}
