// One followed game on the page: who must act, the scores, the board, and the one thing to do next.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, byId, goTo, html, icon, openDialog, show, showChanged } from "../dom.js";
import { openCorrection } from "../game/correction.js";
import { showDetails } from "../game/details.js";
import { isNamed } from "../game/names.js";
import { cardsOf, foulPicture, showCard } from "../game/notices.js";
import { openPlayers, tileSetOf } from "../game/players.js";
import { showScores } from "../game/score-sheet.js";
import { GameSession } from "../game/session.js";
import { share } from "../game/share-picture.js";
import { notice, reporting } from "../messages.js";
import { badge, caveats, computerBadge } from "../result.js";
import { boardPicture } from "../study/board.js";
import { Seat, canBeSeated, openSeats, seatCard } from "./seat.js";
import { asShown, callsOf, foulCall, heading, openAlerts } from "./telling.js";

// Names and the computer's seat are offered for the first round, and then go under More.
const SETTING_UP_MOVES = 4;

/** The scores are the record's, but the board that is drawn and corrected is the one that lies there. */
class TableSession extends GameSession {
  pending = null;
  #view;

  constructor(game, view) {
    super(game, view);
    this.#view = view;
  }

  get game() {
    const game = super.game;
    const { position } = asShown({ game, pending: this.pending });
    return { ...game, position: { ...position, tile_names: tileSetOf(position, this.#view) ?? position.tile_names } };
  }

  saveBoard(position) { return this.replace((revision) => api("PATCH", `/games/${this.game.id}`, { position, revision })); }
}

/** Returns a function that draws the link's play, for as long as it is this game. `earlier` is the one that lay there before. */
export function followGame(link, games, view, sound, earlier) {
  let { play } = link;
  /** The board on which the players said that the game is not over. */
  let playsOnFrom = null;
  let unended = earlier && !earlier.final && earlier.answer.winners.length > 0 && earlier.id;
  const [session, seat] = [new TableSession(play.game, view), new Seat(link, draw)];
  const boardNow = () => JSON.stringify(view.piecesOf(session.game.position));
  const end = () => session.edit({ final: true });
  const correct = (cell) => openCorrection(session, view, cell, async (board, close) =>
    close(await session.saveBoard(board.reduce((position, each) => view.corrected(position, each), session.game.position))));
  const openLog = () => openDialog("Moves", html("ol", { class: "log small", reversed: true },
    play.log.map(({ event, message }) => html("li", { class: event === "foul" && "bad" }, event === "foul" && "Foul: ", message)).reverse()));

  function alertCard(place, game, palette) {
    const [foul, isMoved] = [play.log[place], play.log[place].rule === "piece-moved"];
    const line = foulCall(foul, game, view, palette);
    return {
      key: JSON.stringify([place, foul, line, game.photos]),
      // The table keeps no picture of a board from which pieces are missing.
      build: () => notice("bad alert", null, isMoved ? html("p", {}, line) : foulPicture(session, { ...view, foulLine: () => line }, foul),
        html("div", { class: "actions" },
          button("Let it stand", reporting(() => session.replace(() => link.letStand(place).then(() => link.play.game)))), button("It was misread", () => correct(foul.cells[0])))),
    };
  }

  const overCard = () => ({
    key: `over ${play.pending?.lifts}`,
    build: () => notice("warn", null,
      html("p", {}, play.pending?.lifts ? "Pieces are leaving the board. The score stays as it was played." : "Nobody seems able to move."),
      html("div", { class: "actions" },
        button("Not yet", () => draw(playsOnFrom = boardNow())), button([icon("flag"), "Yes, game over"], end, { class: "primary" }))),
  });

  async function endEarlier() {
    const { revision } = await api("GET", `/games/${unended}`);
    await api("PATCH", `/games/${unended}`, { revision, final: true });
    draw(unended = null);
  }

  const unendedCard = () => unended && {
    key: unended,
    build: () => notice("", null, html("p", {}, "The game before this one was never ended, so it is not in the standings."),
      html("div", { class: "actions" }, button("Leave it", () => draw(unended = null)), button("It was over", reporting(endEarlier)))),
  };

  /** In mid-game the next look will most likely settle a doubt, so only the end asks about one. */
  function cardFor(now, game, palette) {
    const alerts = openAlerts(now, game);
    if (game.final || session.trouble || session.clash) return cardsOf(session, view, palette, { fouls: false })[0];
    if (now.isWaiting) return null;
    if (alerts.length) return alertCard(alerts.at(-1), game, palette);
    return now.looks_over ? overCard() : seatCard(seat, view, palette, () => seat.keepAsLaid()) || unendedCard();
  }

  function marksFor({ log, pending, offer }, fouls) {
    const latest = offer?.laid ?? (!fouls.length && !offer && (pending?.taken_back.at(-1) ?? log.findLast(({ event }) => event === "move"))?.cells);
    return { fouls, latest, doubts: !offer, placement: offer && { ...offer, corners_gained: [], corners_blocked: [] }, overPhoto: Boolean(offer), isBare: true };
  }

  function draw() {
    if (link.play?.game.id !== session.game.id) return;
    const [game, isWaiting] = [asShown({ game: session.game }), link.status.waiting];
    const looksOver = play.looks_over && playsOnFrom !== boardNow();
    const now = { ...play, isWaiting, looks_over: looksOver, offer: !game.final && !isWaiting && !looksOver && seat.offer };
    const palette = paletteOf(game.position.tile_names);
    const { colours, title, line, fouls } = heading(now, game, view, palette);
    const [badges, card, marks] = [game.final ? [...caveats(game.answer), computerBadge(game)].filter(Boolean) : [], cardFor(now, game, palette), marksFor(now, fouls)];
    const counts = game.final && view.counts?.(session, palette);
    const actions = {
      players: ["people", "Players", () => openPlayers(session, view, games)],
      computer: ["bulb", "Computer", () => openSeats(session, view)],
      reopen: ["undo", "Play on", () => session.edit({ final: false })],
      share: ["share", "Share", reporting(() => share(session, view))],
    };
    const isSettingUp = !isWaiting && !card && play.log.length < SETTING_UP_MOVES && !Object.keys(game.computer).length;
    const isUnnamed = !isNamed(session.game);
    const next = (game.final
      ? [game.options.stopped && "reopen", isUnnamed ? "players" : "share"]
      : isSettingUp ? [isUnnamed && "players", canBeSeated(game) && "computer"] : []).filter(Boolean);

    showChanged(byId("verdict"), [title, colours, line, badges], () =>
      html("div", {}, html("h1", {}, colours.map(palette.swatch), title), html("p", { class: "row small" }, line && html("span", {}, line), badges.map(badge))));
    showScores(session, view, palette);
    showCard(byId("question"), card);
    showChanged(byId("board"), [game.position, game.photos, marks], () => boardPicture(view, game, palette, "The board as the referee has it", marks));
    showChanged(byId("counts"), counts?.key ?? null, () => counts && counts.build());
    showChanged(byId("actions"), [game.id, next, Boolean(card)], () =>
      next.map((name) => actions[name]).map(([picture, label, action], at) => button([icon(picture), label], action, { class: game.final && !card && at === next.length - 1 && "primary" })));
    const moreButtons = [
      ["pointer", "Correct", () => correct()],
      ...["players", !game.final && "computer", game.final && "share"].filter((name) => name && !next.includes(name)).map((name) => actions[name]),
      !game.final && play.log.length + game.answer.winners.length > 0 && ["flag", "Game over", end],
      !game.final && play.pending?.lifts && !play.pending.cleared && ["flag", "Keep it as it lies", () => session.saveBoard(play.pending.position)],
      play.log.length > 0 && ["list", "Moves so far", openLog],
      !game.final && [isWaiting ? "undo" : "video", isWaiting ? "Back to this game" : "Start a new game", () => link.leaveGame(!isWaiting)],
      ["share", "The result page", () => goTo(`/games/${game.id}`)],
    ].filter(Boolean);
    showDetails(session, view, games[game.game], palette, { cards: () => cardsOf(session, view, palette), shownCards: game.final && card ? 1 : 0, moreButtons });
    // The answer and the log must be of one moment, or a sentence could be false.
    if (!session.isStale && game.revision === play.game.revision && sound.announce(callsOf(now, game, view, palette, { withTurns: sound.withTurns && !seat.isAsking })).some(({ needsEyes }) => needsEyes)) scrollTo(0, 0);
  }

  show(byId("menu"));
  session.addEventListener("change", draw);
  return async () => {
    const news = link.play;
    if (news.log.length > play.log.length && !news.alerts.length) sound.play("move");
    await session.learn(news.game);
    seat.renew(JSON.stringify(news.log) === JSON.stringify(play.log));
    [play, session.pending] = [news, news.pending];
    draw();
  };
}
