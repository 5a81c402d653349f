// What needs the players' attention, most pressing first. Each card is {key, build()}.

import { api, isHost } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, goTo, html, showChanged } from "../dom.js";
import { notice, reporting } from "../messages.js";
import { cameraButton, filmButton } from "../photo-sources.js";
import { nameOf } from "../result.js";
import { openCorrection } from "./correction.js";
import { addView, openPhotos } from "./photos.js";
import { openRules } from "./score-sheet.js";
import { seat } from "./seating.js";

// Long enough to notice that the question is a new one.
const UNSEEN_MS = 500;
const SEATINGS = { 2: "2 players or teams", 3: "3, one colour shared", 4: "4 players" };

const actions = (...buttons) => html("div", { class: "actions" }, buttons);
const card = (key, build) => ({ key: JSON.stringify(key), build });
const asking = (text, ...buttons) => notice("warn", null, html("p", {}, text), actions(buttons));

function saveCard(session) {
  const { clash, trouble, isSaved, isStale } = session;
  if (clash) {
    return card("clash", () => asking("Someone else changed the board, and your correction is not in it.",
      button("Make my change too", () => session.settleClash(true)), button("Drop mine", () => session.settleClash(false))));
  }
  return trouble && card([trouble.message, isSaved, isStale], () =>
    notice("bad", null, html("p", {}, html("strong", {}, isStale ? "Not saved, and not in the score yet. " : "Not saved. "), trouble.message),
      actions(isSaved
        ? button("OK", () => session.forgetTrouble())
        : button("Try again", reporting(() => session.saved())))));
}

function copyCard(session) {
  const { id, copy_of: original, distinct } = session.game;
  const remove = reporting(async () => {
    await api("DELETE", `/games/${id}`);
    await (location.pathname === `/games/${id}` ? goTo(`/games/${original}`) : location.reload());
  });
  return original && !distinct && card(original, () =>
    asking(["This is the same board as in ", html("a", { href: `/games/${original}` }, "an earlier game"), ", so it is not counted twice."],
      button("It is another game", () => session.edit({ distinct: true })), isHost && button("Delete this copy", remove)));
}

/** A kind that is not here is the view's to ask. */
function questionCard(session, view, palette, question) {
  const { kind, message, colour, choices } = question;
  const answer = (label, options) => button(label, () => session.edit({ options }));
  const { players } = session.game;
  const who = colour && nameOf(colour, players, palette);
  const build = {
    "single-last": () => asking(`${who} placed every ${players[colour] ? `${palette.name(colour)} ` : ""}piece. Was the single square the last one?`,
      answer("Yes, it went last", { single_last: { [colour]: true } }), answer("No", { single_last: { [colour]: false } })),
    "who-played": () => asking(message, choices.map((count) => button(SEATINGS[count], () => seat(session, count)))),
  }[kind];
  return build && card([question, who], build);
}

/** A foul as it looks on the table, one line with the player's name, and the rule in a picture. `buttons` go beside that. */
export function foulPicture(session, view, violation, title = "Foul", buttons = []) {
  const { game } = session;
  const [{ rule, colour, cells, message }, palette] = [violation, paletteOf(game.position.tile_names)];
  const line = view.foulLine(violation, nameOf(colour, game.players, palette)) ?? message;
  const picture = view.rulePicture(rule, colour, palette);
  return html("div", { class: "cell-card foul-card" },
    cells.length > 0 && view.closeUp(game, cells, palette),
    html("div", {},
      html("p", {}, html("strong", {}, `${title}. `), line),
      actions(button(picture || "The rules", () => openRules(session, view), { class: "rule-button", "aria-label": "The rules" }), buttons)));
}

function foulCard(session, view, violation, index) {
  const { answer: { violations: { length: count } }, players, photos } = session.game;
  const title = (violation.certain ? "Foul" : "Possible foul") + (count > 1 ? ` ${index + 1} of ${count}` : "");
  return card([violation, count, players[violation.colour], photos[0]], () =>
    notice(violation.certain ? "bad" : "warn", null,
      foulPicture(session, view, violation, title, button("Misread?", () => openCorrection(session, view, violation.cells[0]))),
      actions(view.foulAnswers?.(violation, session))));
}

/** A name for a colour that is not on the board: one tap moves it to a colour that has none. */
function unplacedCard(session, palette) {
  const { players, answer: { colours } } = session.game;
  const absent = Object.keys(players).find((colour) => players[colour] && !(colour in colours));
  const free = Object.keys(colours).filter((colour) => !players[colour]);
  const move = (to) => () => session.edit({ players: { [absent]: "", ...to } });
  return absent && card([absent, players[absent], free], () =>
    asking(`${players[absent]} is down for ${palette.name(absent)}, but this board has none. Which colour did ${players[absent]} play?`,
      free.map((colour) => button([palette.swatch(colour), palette.title(colour)], move({ [colour]: players[absent] }))),
      button("Did not play", move())));
}

/** A card that this device can be told to stop showing: `build(dismiss)`. */
function remarkCard(session, subject, build) {
  const memory = `dismissed-${session.game.id}-${subject}`;
  function dismiss() {
    localStorage.setItem(memory, "yes");
    session.dispatchEvent(new Event("change"));
  }
  return !localStorage.getItem(memory) && card(subject, () => build(dismiss));
}

function adviceCard(session, palette, { code, message }) {
  if (code === "name-unplaced") return unplacedCard(session, palette);
  return remarkCard(session, message, (dismiss) =>
    notice("", null, html("div", { class: "beside" }, html("p", {}, message),
      code === "several-boards" && button("Show", () => openPhotos(session)), button("Dismiss", dismiss))));
}

/** Without `fouls` at a live table, which calls them itself. Without `remarks`, only what wants an answer. */
export function cardsOf(session, view, palette, { fouls = true, remarks = true } = {}) {
  const { id, answer, players, photos, table } = session.game;
  const takesViews = id && photos.length > 0 && !table;
  const own = view.cards(session.game, palette, {
    session,
    who: (colour) => nameOf(colour, players, palette),
    correct: (correction) => session.edit({ board: [correction] }),
    openBoard: () => openCorrection(session, view),
    photoButton: (label = "Add a photo") => takesViews && cameraButton(label, addView(session)),
    filmButton: () => takesViews && filmButton(addView(session), { class: "primary" }),
  });
  const advice = answer.advice.filter(({ code }) => !view.ownAdvice.includes(code) && (remarks || code === "name-unplaced"));
  const cards = [
    copyCard(session),
    ...own.questions.map(({ key, build }) => card(key, build)),
    ...answer.questions.map((question) => questionCard(session, view, palette, question)),
    ...(fouls ? answer.violations : []).map((violation, index) => foulCard(session, view, violation, index)),
    ...(remarks ? own.remarks : []).map(({ key, build }) => remarkCard(session, JSON.stringify(key), build)),
    ...advice.map((each) => adviceCard(session, palette, each)),
  ].filter(Boolean);
  // The answer that is on its way may make any of them needless.
  const waiting = session.isStale && cards.length > 0 && card("waiting", () => notice("waiting", null, html("p", {}, "Working out the score…")));
  return [saveCard(session), ...(waiting ? [waiting] : cards)].filter(Boolean);
}

/** Show one card. When it takes another's place, it is deaf for a moment to the finger that is still there. */
export function showCard(container, shown) {
  const hadFocus = container.contains(document.activeElement);
  showChanged(container, shown?.key ?? null, () => {
    if (!shown) return hadFocus && document.querySelector("main").focus({ preventScroll: true });
    if (hadFocus) Object.assign(container, { tabIndex: -1 }).focus({ preventScroll: true });
    const content = shown.build();
    // So that the board does not jump between two questions.
    if (content.matches(".waiting")) content.style.minHeight = `${container.offsetHeight}px`;
    const guard = html("fieldset", { class: "field", disabled: container.childElementCount > 0 }, content);
    setTimeout(() => {
      guard.disabled = false;
      if (document.activeElement === container) guard.querySelector("button")?.focus({ preventScroll: true });
    }, UNSEEN_MS);
    return guard;
  });
}
