// What needs the players' attention: fouls, questions, advice, and changes that were not saved.

import { button, html, showChanged } from "../dom.js";
import { notice } from "../messages.js";
import { withOptions, withPosition } from "./session.js";

const answerSingleLast = (colour, wentLast) => (game) =>
  withOptions({ single_last: { ...game.options.single_last, [colour]: wentLast } })(game);

function foulsNotice(violations, pointAt) {
  const isCertain = violations.some(({ certain }) => certain);
  const title = `${isCertain ? "Foul" : "Possible foul"}${violations.length > 1 ? "s" : ""}`;
  return notice(isCertain ? "bad" : "warn", title,
    violations.map(({ message, cells, certain }, index) =>
      html("div", { class: "foul" },
        html("p", {}, html("strong", {}, `${index + 1}. `), message, isCertain && !certain && " This one hangs on a doubtful cell."),
        cells.length > 0 && button("Show", () => pointAt(cells[0]), { "aria-label": `Show foul ${index + 1} on the board` }))));
}

export function showNotices(container, session, view, pointAt) {
  const { answer } = session.game;
  const { advice } = answer;
  const questions = answer.questions.filter(({ kind }) => !view.ownQuestions.includes(kind));
  const ask = ({ kind, message, colour }) =>
    notice("warn", null, html("p", {}, message),
      kind === "single-last" && html("div", { class: "row" },
        button("Yes, it went last", () => session.edit(answerSingleLast(colour, true))),
        button("No", () => session.edit(answerSingleLast(colour, false)))));
  showChanged(container, [answer.violations, questions, advice], () => [
    questions.map(ask),
    answer.violations.length > 0 && foulsNotice(answer.violations, pointAt),
    advice.length > 0 && notice("", "Advice",
      advice.map(({ message }) => html("p", {}, message)),
      html("div", { class: "row" }, button("Dismiss", () => session.edit(withPosition({ advice: [] }))))),
  ]);
}

/** The ticks under the scores: stopping early, and answers about the single square to take back. */
export function showEnding(container, session, palette) {
  const { answer, options } = session.game;
  const tick = (key, label, checked, change) =>
    html("label", { class: "tick" },
      html("input", { type: "checkbox", checked, "data-key": key, onchange: (event) => session.edit(change(event.target.checked)) }), label);
  const mayStop = options.stopped || (!answer.finished && answer.sides.length > 0);
  const answered = Object.keys(answer.colours).filter((colour) =>
    options.scoring === "advanced" && answer.colours[colour].remaining === 0 && colour in options.single_last);
  showChanged(container, [mayStop, answered.map(palette.name), options], () => [
    answered.map((colour) =>
      tick(colour, `${palette.title(colour)}'s single square went last`, options.single_last[colour], (on) => answerSingleLast(colour, on))),
    mayStop && tick("stop", "We stop here: this is the final score", options.stopped, (stopped) => withOptions({ stopped })),
  ]);
}

export function showSaveTrouble(container, session) {
  const { clash, trouble, isSaved } = session;
  showChanged(container, [Boolean(clash), trouble?.message, trouble && isSaved], () => [
    clash && notice("warn", "Someone else changed this game",
      html("p", {}, "You now see their version. Your last change is not in it."),
      html("div", { class: "row" },
        button("Make my change too", () => session.settleClash(true), { class: "primary" }),
        button("Drop mine", () => session.settleClash(false)))),
    trouble && notice("bad", "Not saved",
      html("p", {}, trouble.message, !isSaved && " Keep this page open: it will keep trying.")),
  ]);
}
