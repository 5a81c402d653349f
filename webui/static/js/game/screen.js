// The result: who won and why, the scores, the board, the one question that matters, and Share.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, byId, goTo, html, icon, show, showChanged } from "../dom.js";
import { listed, reporting, toast } from "../messages.js";
import { badge, caveats, headline, reasonOf, scoreTiles } from "../result.js";
import { boardPicture } from "../study/board.js";
import { openHelp } from "../study/placements.js";
import { loadView } from "../views/index.js";
import { openCorrection } from "./correction.js";
import { showDetails } from "./details.js";
import { isNamed, recentGames } from "./names.js";
import { cardsOf, showCard } from "./notices.js";
import { openPlayers, sameAgainButton } from "./players.js";
import { GameSession } from "./session.js";
import { share } from "./share-picture.js";

function showVerdict(session, view, palette) {
  const { answer, players, final } = session.game;
  const isStale = session.isStale && Boolean(session.trouble);
  const title = isStale ? "Score not up to date" : headline(answer, players, palette);
  const [reason, badges] = [reasonOf(answer, view.unit), [answer.legal && answer.winners.length && ["good", "No fouls"], ...caveats(answer)].filter(Boolean)];
  const mayEnd = !answer.finished && !final && answer.winners.length > 0;
  document.title = `${title} · blocksight`;
  byId("scores").classList.toggle("stale", isStale);
  showChanged(byId("verdict"), [title, reason, badges, mayEnd], () => [
    html("div", {}, html("h1", {}, title), !isStale && html("p", { class: "row small" }, reason && html("span", {}, reason), badges.map(badge))),
    mayEnd && button([icon("flag"), "Game over"], () => session.edit({ final: true })),
  ]);
}

/** Players often stop with a move left that nobody saw. */
function showOverlooked(session, view, palette) {
  const { colours, finished, winners } = session.game.answer;
  const able = Object.keys(colours).filter((colour) => colours[colour].can_move);
  const isWorthSaying = winners.length > 0 && able.length > 0 && (finished || able.length < Object.keys(colours).length);
  const names = listed(able.map((colour, at) => (at ? palette.name(colour) : palette.title(colour))));
  showChanged(byId("overlooked"), [isWorthSaying, names, finished], () => isWorthSaying && [
    html("p", { class: "small" }, `${names} ${finished ? "still had a move" : "can still move"}.`),
    button("Show the move", reporting(() => openHelp(session, view, able[0])), { class: "link" }),
  ]);
}

export async function openGame(id) {
  const [first, { games }] = await Promise.all([api("GET", `/games/${id}`), api("GET", "/rules")]);
  const view = await loadView(games[first.game]);
  const session = new GameSession(first, view, { polls: true });
  let [wantsPhoto, recent] = [true, []];
  const photoToggle = button(icon("picture"), () => draw(wantsPhoto = !wantsPhoto), { "aria-label": "Show the photo", "data-repeats": true });

  function draw() {
    const { game } = session;
    if (game.game !== first.game) return location.reload();
    const palette = paletteOf(game.position.tile_names);
    const cards = () => cardsOf(session, view, palette);
    const [card] = cards();
    const marks = { fouls: game.answer.violations, doubts: true, overPhoto: wantsPhoto };
    showVerdict(session, view, palette);
    showChanged(byId("scores"), [game.answer.sides, game.answer.places, game.players, game.position.tile_names], () => scoreTiles(game, palette));
    showCard(byId("question"), card);
    showOverlooked(session, view, palette);
    showChanged(byId("board"), [game.position, game.photos, marks], () => boardPicture(view, game, palette, "The board as it was read", marks));
    photoToggle.hidden = !view.fitsPhoto(game);
    photoToggle.setAttribute("aria-pressed", String(wantsPhoto));
    showChanged(byId("again"), [isNamed(game), recent.length, Object.keys(game.answer.colours)], () => !isNamed(game) && sameAgainButton(session, recent));
    const moreButtons = game.table ? [["video", "The live table", () => goTo(`/live/${game.table}`)]] : [];
    showDetails(session, view, games[game.game], palette, { cards, shownCards: card ? 1 : 0, moreButtons });
  }

  show(byId("actions"),
    photoToggle,
    button([icon("pointer"), "Correct"], () => openCorrection(session, view)),
    button([icon("people"), "Players"], () => openPlayers(session, view, games)),
    button([icon("share"), "Share"], reporting(() => share(session, view)), { class: "primary" }));
  session.addEventListener("change", draw);
  session.addEventListener("news", () => toast(session.game.table ? "The game has moved on." : "Updated from another phone."));
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog") || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    reporting(() => (event.shiftKey ? session.redo() : session.undo()))();
  });
  if (!isNamed(first)) recent = await recentGames();
  byId("game").hidden = false;
  draw();
}
