// What needs the players' attention, most pressing first. Each card is {key, build()}.

import { SLOW_SECONDS, api } from "../api.js";
import { button, html, showChanged } from "../dom.js";
import { notice, reporting } from "../messages.js";
import { cameraButton, filmButton } from "../photo-sources.js";
import { openCorrection } from "./correction.js";
import { addView, openPhotos } from "./photos.js";

// Long enough to notice that the question is a new one.
const UNSEEN_MS = 500;

const actions = (...buttons) => html("div", { class: "actions" }, buttons);
const card = (key, build) => ({ key: JSON.stringify(key), build });

function saveCard(session) {
  const { clash, trouble, isSaved, isStale } = session;
  if (clash) {
    return card("clash", () => notice("warn", null, html("p", {}, "Someone else changed the board, and your correction is not in it."),
      actions(button("Make my change too", () => session.settleClash(true)), button("Drop mine", () => session.settleClash(false)))));
  }
  return trouble && card([trouble.message, isSaved, isStale], () =>
    notice("bad", null, html("p", {}, html("strong", {}, isStale ? "Not saved, and not in the score yet. " : "Not saved. "), trouble.message),
      actions(isSaved
        ? button("OK", () => session.forgetTrouble())
        : button("Try again", reporting(() => session.saved())))));
}

/** The photo is read again with the answer as evidence, unless that would undo a correction. */
async function answerLeftOver(session, colour, count) {
  session.edit({ options: { left_over: { [colour]: count } } });
  const { id, photos, table } = session.game;
  if (!session.isAsRead || !photos.length || table) return;
  await session.replace((revision) => api("POST", `/games/${id}/reread`, { revision }, { seconds: SLOW_SECONDS })).catch(() => {});
}

function questionCard(session, view, palette, question) {
  const { kind, message, colour, choices } = question;
  const answer = (label, options) => button(label, () => session.edit({ options }));
  const { options, photos, table } = session.game;
  const answers = {
    "single-last": () => [answer("Yes, it went last", { single_last: { [colour]: true } }), answer("No", { single_last: { [colour]: false } })],
    "left-over": () => choices.map((count) => button(String(count), () => answerLeftOver(session, colour, count))),
    "highest-head": () => choices.map((each) => answer([palette.swatch(each), palette.title(each)], { highest_head: each })),
    "second-view": () => [
      photos.length > 0 && !table && filmButton(addView(session), { class: "primary" }),
      button("Check the board", () => openCorrection(session, view)),
    ],
  }[kind];
  const isAnswered = { "single-last": colour in options.single_last, "left-over": colour in (options.left_over ?? {}), "highest-head": choices?.includes(options.highest_head) }[kind];
  return answers && !isAnswered && card(question, () => notice("warn", null, html("p", {}, message), actions(answers())));
}

function foulCard(session, view, violation, index) {
  const { message, certain, cells } = violation;
  const count = session.game.answer.violations.length;
  return card([violation, count], () =>
    notice(certain ? "bad" : "warn", null, html("div", { class: "beside" },
      html("p", {}, html("strong", {}, certain ? "Foul" : "Possible foul", count > 1 && ` ${index + 1} of ${count}`, ". "), message),
      button("Misread?", () => openCorrection(session, view, cells[0])))));
}

function adviceCard(session, { code, message }) {
  const memory = `dismissed-${session.game.id}-${message}`;
  function dismiss() {
    localStorage.setItem(memory, "yes");
    session.dispatchEvent(new Event("change"));
  }
  return !localStorage.getItem(memory) && card(message, () =>
    notice("", null, html("div", { class: "beside" }, html("p", {}, message),
      code === "several-boards" && button("Show", () => openPhotos(session)), button("Dismiss", dismiss))));
}

/** Without `fouls` at a live table, which calls them itself. */
export function cardsOf(session, view, palette, { fouls = true } = {}) {
  const { answer, photos, table } = session.game;
  const own = view.cards(session.game, palette, {
    correct: (correction) => session.edit({ board: [correction] }),
    openBoard: () => openCorrection(session, view),
    photoButton: () => photos.length > 0 && !table && cameraButton("Add a photo", addView(session)),
  });
  return [
    saveCard(session),
    ...own.questions.map(({ key, build }) => card(key, build)),
    ...answer.questions.map((question) => questionCard(session, view, palette, question)),
    ...(fouls ? answer.violations : []).map((violation, index) => foulCard(session, view, violation, index)),
    ...own.remarks.map(({ key, build }) => card(key, build)),
    ...answer.advice.filter(({ code }) => !view.ownAdvice.includes(code)).map((advice) => adviceCard(session, advice)),
  ].filter(Boolean);
}

/** Show one card. When it takes another's place, it is deaf for a moment to the finger that is still there. */
export function showCard(container, shown) {
  const hadFocus = container.contains(document.activeElement);
  showChanged(container, shown?.key ?? null, () => {
    if (!shown) return hadFocus && document.querySelector("main").focus({ preventScroll: true });
    const guard = html("fieldset", { class: "field", disabled: container.childElementCount > 0 }, shown.build());
    setTimeout(() => {
      guard.disabled = false;
      if (hadFocus) guard.querySelector("button")?.focus({ preventScroll: true });
    }, UNSEEN_MS);
    return guard;
  });
}
