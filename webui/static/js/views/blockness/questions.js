// What only the players can tell: a count, whose head is highest, and whether a foul is real.

import { button, html, openDialog, show } from "../../dom.js";
import { listed, notice } from "../../messages.js";
import { nameOf } from "../../result.js";

const ANSWER_KEYS = ["left_over", "highest_head", "fine", "admitted", "withdrawn"];
const HEADS = "Whose head is highest?";

const actions = (...buttons) => html("div", { class: "actions" }, buttons);
const subsets = (things) => things.reduce((found, thing) => [...found, ...found.map((each) => [...each, thing])], [[]]);

/** The colours of the sides that share the best score; none if one side leads. */
export function tiedColours({ sides }) {
  const most = sides.filter(({ score }) => sides.every((other) => other.score <= score));
  return most.length > 1 ? most.flatMap(({ colours }) => colours) : [];
}

/** One tap for one head or for two that are level; among more, two taps for any that are level. */
function headButtons(session, palette, colours, onDone) {
  const who = (colour) => nameOf(colour, session.game.players, palette);
  const say = (label, highest) => button(label, () => {
    session.edit({ options: { highest_head: highest, heads_compared: colours } });
    onDone?.();
  });
  const levels = subsets(colours).filter((each) => each.length > 1).sort((one, other) => one.length - other.length);
  function offerLevels() {
    show(row, levels.map((each) => say([each.map(palette.swatch), listed(each.map(who))], each)), button("Back", offerOne));
    row.firstChild.focus();
  }
  function offerOne() {
    show(row, colours.map((colour) => say([palette.swatch(colour), who(colour)], [colour])),
      levels.length > 1 ? button("Some are level", offerLevels) : say("They are level", colours));
  }
  const row = html("div", { class: "actions heads" });
  offerOne();
  return row;
}

export function openHeads(session, palette) {
  const dialog = openDialog(HEADS, headButtons(session, palette, tiedColours(session.game.answer), () => dialog.close()));
}

/** The cards for the answer's questions. Why an answer was dropped stands before the question that takes its place. */
export function questionCards({ answer, players }, rules, palette, { session, filmButton }) {
  const another = answer.questions.find(({ kind }) => kind === "second-view");
  const dropped = (subject) => answer.advice.find(({ code, message }) => code === "answer-withdrawn" && message.includes(subject))?.message;
  const asking = (reason, text, ...rows) => notice("warn", null, reason && html("p", {}, reason), html("p", {}, text), rows);

  function countCard({ colour, choices }) {
    const whose = players[colour] ? `of ${players[colour]}'s ${palette.name(colour)}` : palette.name(colour);
    const say = (count, label = String(count)) => button(label, () => session.edit({ options: { left_over: { [colour]: count } } }));
    return asking(dropped(`${colour} had`), [palette.swatch(colour), ` How many ${whose} segments are left beside the board?`],
      actions(choices.filter((count) => count !== rules.segments).map((count) => say(count))),
      choices.includes(rules.segments) && actions(say(rules.segments, `Nobody played ${palette.name(colour)}`)),
      another && [html("p", { class: "small" }, another.message), actions(filmButton())]);
  }

  const builders = {
    "left-over": countCard,
    "highest-head": ({ choices }) => asking(dropped("head"), HEADS, headButtons(session, palette, choices)),
    "second-view": answer.questions.length === 1 && (({ message }) => asking(null, message, actions(filmButton()))),
  };
  return answer.questions.filter(({ kind }) => builders[kind])
    .map((question) => ({ key: [question, players, answer.advice, another], build: () => builders[question.kind](question) }));
}

/** The players' word ends a foul that was read from a picture, sure or not. */
export function foulAnswers({ colour, rule, certain }, session) {
  const { options, photos, record } = session.game;
  const say = (label, key) => button(label, () => session.edit({ options: { [key]: [...(options[key] ?? []), `${colour}:${rule}`] } }));
  if (!certain) return [say("No, it is fine", "fine"), say("Yes, a foul", "admitted")];
  return photos.length > 0 && !record && say("No, it is fine", "fine");
}

/** Not where the counts are all that there is. */
export function takeBackButton(session) {
  const { options, position } = session.game;
  return position.arches.length > 0 && ANSWER_KEYS.some((key) => options[key]) &&
    button("Take back our answers", () => session.edit({ options: Object.fromEntries(ANSWER_KEYS.map((key) => [key, null])) }));
}
