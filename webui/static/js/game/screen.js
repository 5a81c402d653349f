// The result: who won and why, the scores, the board, the one question that matters, and Share.

import { openShare } from "../club/share.js";
import { paletteOf } from "../colours.js";
import { button, byId, goTo, html, icon, show, showChanged } from "../dom.js";
import { listed, reporting, toast } from "../messages.js";
import { badge, caveats, computerBadge, headline, nameOf, reasonOf, shownNames } from "../result.js";
import { boardPicture } from "../study/board.js";
import { openHelp } from "../study/placements.js";
import { loadView } from "../views/index.js";
import { hasLeftCorrections, openCorrection } from "./correction.js";
import { showDetails } from "./details.js";
import { isNamed, lastLike, sameAgainButton, undatedField } from "./names.js";
import { cardsOf, showCard } from "./notices.js";
import { openPlayers } from "./players.js";
import { showScores } from "./score-sheet.js";
import { seatingFields, seatingState } from "./seating.js";
import { GameSession } from "./session.js";
import { share } from "./share-picture.js";

function showVerdict(session, view, palette) {
  const [{ answer, final }, players] = [session.game, shownNames(session.game)];
  const isStale = session.isStale && Boolean(session.trouble);
  const title = isStale ? "Score not up to date" : headline(answer, players, palette);
  const [reason, badges] = [reasonOf(answer, view.unit), [answer.legal && answer.winners.length && view.hasBoard?.(session.game) !== false && ["good", "No fouls"], ...caveats(answer), computerBadge(session.game)].filter(Boolean)];
  const mayEnd = !answer.finished && !final && answer.winners.length > 0;
  document.title = `${title} · blocksight`;
  byId("verdict").classList.toggle("stale", session.isStale && !isStale);
  showChanged(byId("verdict"), [title, reason, badges, mayEnd], () => [
    html("div", {}, html("h1", {}, title), !isStale && html("p", { class: "row small" }, reason && html("span", {}, reason), badges.map(badge))),
    mayEnd && button([icon("flag"), "Game over"], () => session.edit({ final: true })),
  ]);
}

/** Players often stop with a move left that nobody saw. */
function showOverlooked(session, view, palette) {
  const { id, players, answer: { colours, finished, winners } } = session.game;
  const able = Object.keys(colours).filter((colour) => colours[colour].can_move);
  const isWorthSaying = id && winners.length > 0 && able.length > 0 && (finished || able.length < Object.keys(colours).length);
  const names = listed(new Set(able.map((colour) => nameOf(colour, players, palette))));
  showChanged(byId("overlooked"), [isWorthSaying, names, finished], () => isWorthSaying && [
    html("p", { class: "small" }, `${names} ${finished ? "still had a move" : "can still move"}.`),
    button("Show the move", reporting(() => openHelp(session, view, able[0])), { class: "link" }),
  ]);
}

/** Show the game `first`. A draft, which has no id, has nothing to name, share or undo. */
export async function showGame(first, games, recent = []) {
  const view = await loadView(games[first.game]);
  const isKept = Boolean(first.id);
  const session = new GameSession(first, view, { polls: isKept });
  let wantsPhoto = true;
  const photoToggle = button(icon("picture"), () => draw(wantsPhoto = !wantsPhoto), { "aria-label": "Show the photo", "data-repeats": true });
  const undo = button(icon("undo"), reporting(() => session.undo()), { "aria-label": "Undo" });
  const correct = button([icon("pointer"), "Correct"], () => openCorrection(session, view));

  function draw() {
    const { game } = session;
    if (game.game !== first.game) return location.reload();
    const palette = paletteOf(game.position.tile_names);
    const cards = () => cardsOf(session, view, palette);
    const [[card], counts, hasBoard] = [cards(), view.counts?.(session, palette), view.hasBoard?.(game) ?? true];
    const marks = { fouls: game.answer.violations, doubts: true, overPhoto: wantsPhoto, isBare: true };
    showVerdict(session, view, palette);
    showScores(session, view, palette);
    showChanged(byId("seating"), seatingState(game), () => seatingFields(session, palette));
    showCard(byId("question"), card);
    showOverlooked(session, view, palette);
    showChanged(byId("board"), [game.position, game.photos, marks], () => boardPicture(view, game, palette, "The board as it was read", marks));
    showChanged(byId("counts"), counts?.key ?? null, () => counts?.build());
    [byId("board").hidden, correct.hidden, photoToggle.hidden, undo.hidden] = [!hasBoard, !hasBoard, !view.fitsPhoto(game), !session.canUndo];
    photoToggle.setAttribute("aria-pressed", String(wantsPhoto));
    if (!isKept) return;
    showChanged(byId("again"), [isNamed(game), Object.keys(game.answer.colours)], () => !isNamed(game) && sameAgainButton(session, lastLike(game, recent)));
    const moreButtons = game.table ? [["video", "The live table", () => goTo(`/live/${game.table}`)]] : [];
    showDetails(session, view, games[game.game], palette, { cards, shownCards: card ? 1 : 0, moreButtons, withUndo: false });
  }

  show(byId("undated"), isKept && undatedField(session));
  show(byId("actions"), undo, photoToggle, correct, isKept
    ? [
      button([icon("people"), "Players"], () => openPlayers(session, view, games)),
      button([icon("share"), "Share"], reporting(() => openShare(session, () => share(session, view))), { class: "primary" }),
    ]
    : html("a", { class: "button primary", href: "/" }, icon("camera"), "Score your own"));
  session.addEventListener("change", draw);
  session.addEventListener("news", () => toast(session.game.table ? "The game has moved on." : "Updated from another phone."));
  document.addEventListener("keydown", (event) => {
    if (!isKept || document.querySelector("dialog") || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    reporting(() => (event.shiftKey ? session.redo() : session.undo()))();
  });
  byId("game").hidden = false;
  draw();
  if (hasLeftCorrections(first)) openCorrection(session, view);
}
