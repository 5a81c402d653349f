// One followed game on the page: who must act, the scores, the board and the record.

import { paletteOf } from "../colours.js";
import { button, byId, goTo, html, icon, openDialog, show, showChanged } from "../dom.js";
import { openCorrection } from "../game/correction.js";
import { showDetails } from "../game/details.js";
import { cardsOf, showCard } from "../game/notices.js";
import { openPlayers } from "../game/players.js";
import { GameSession } from "../game/session.js";
import { share } from "../game/share-picture.js";
import { listed, notice, reporting } from "../messages.js";
import { badge, caveats, headline, namesOf, reasonOf, scoreTiles } from "../result.js";
import { boardPicture } from "../study/board.js";

/** [colours, title, line]: whom the table is waiting for. */
function heading({ turn, log, alerts }, { answer, players, final }, view, palette, isWaiting) {
  const who = (colour) => namesOf([colour], players, palette)[0];
  if (final) return [answer.winners, headline(answer, players, palette), reasonOf(answer, view.unit)];
  if (isWaiting) return [[], "Ready for the next game", "Clear the board and play."];
  if (alerts.length) {
    const { colour } = log[alerts.at(-1)];
    return [[colour], `${who(colour)} must put it right`, ""];
  }
  const due = turn.to_move ?? turn.likely;
  const title = due ? `${who(due)} to move${turn.to_move ? "" : ", it seems"}` : log.length ? "Next player" : "Ready when you are";
  const out = turn.blocked.length ? `${listed(turn.blocked.map(palette.title))} cannot move again. ` : "";
  return [[due].filter(Boolean), title, out + (log.at(-1)?.event === "foul" ? "" : log.at(-1)?.message ?? "")];
}

/** Returns a function that draws the link's play, for as long as it is this game. */
export function followGame(link, games, view) {
  let { play } = link;
  const session = new GameSession(play.game, view);
  const openLog = () => openDialog("Moves", html("ol", { class: "log small", reversed: true },
    play.log.map(({ event, message }) => html("li", { class: event === "foul" && "bad" }, event === "foul" && "Foul: ", message)).reverse()));

  const alertCard = (place) => ({
    key: JSON.stringify([place, play.log[place]]),
    build: () => notice("bad alert", null, html("p", {}, play.log[place].message),
      html("div", { class: "actions" },
        button("Let it stand", reporting(() => link.letStand(place))),
        button("It was misread", () => openCorrection(session, view, play.log[place].cells[0])))),
  });

  function draw() {
    const { game } = session;
    if (link.play?.game.id !== game.id) return;
    const [palette, isWaiting] = [paletteOf(game.position.tile_names), link.status.waiting];
    const alerts = isWaiting ? [] : play.alerts;
    const [colours, title, latest] = heading({ ...play, alerts }, game, view, palette, isWaiting);
    const badges = game.final ? caveats(game.answer) : [];
    // A foul that was on the board when the referee joined has no alert, but is still ringed and named.
    const fouls = alerts.length ? alerts.map((place) => play.log[place]) : game.answer.violations.filter(({ certain }) => certain);
    const line = !play.log.length && !isWaiting && !game.final && fouls.length ? `Foul: ${fouls[0].message}` : latest;
    const marks = { fouls, doubts: true, latest: !alerts.length && play.log.findLast(({ event }) => event === "move")?.cells };
    const cards = () => cardsOf(session, view, palette);
    // In mid-game the next look will most likely settle a doubt, so only the end asks.
    const pressing = game.final || session.trouble || session.clash ? cardsOf(session, view, palette, { fouls: false })[0] : null;
    const card = alerts.length && !session.trouble ? alertCard(alerts.at(-1)) : pressing;

    showChanged(byId("verdict"), [title, colours, line, badges], () =>
      html("div", {}, html("h1", {}, colours.map(palette.swatch), title), html("p", { class: "row small" }, line && html("span", {}, line), badges.map(badge))));
    showChanged(byId("scores"), [game.answer.sides, game.answer.places, game.players], () => scoreTiles(game, palette));
    showCard(byId("question"), card);
    showChanged(byId("board"), [game.position, marks], () => boardPicture(view, game, palette, "The board as the referee has it", marks));
    showChanged(byId("actions"), [game.id, game.final, isWaiting], () => [
      button([icon("pointer"), "Correct"], () => openCorrection(session, view)),
      button([icon("people"), "Players"], () => openPlayers(session, view, games)),
      game.final
        ? button([icon("share"), "Share"], reporting(() => share(session, view)), { class: "primary" })
        : button([icon("flag"), "Game over"], () => session.edit({ final: true })),
    ]);
    const moreButtons = [
      ["list", "Moves so far", openLog],
      !game.final && [isWaiting ? "undo" : "video", isWaiting ? "Back to this game" : "Start a new game", () => link.leaveGame(!isWaiting)],
      ["share", "The result page", () => goTo(`/games/${game.id}`)],
    ].filter(Boolean);
    showDetails(session, view, games[game.game], palette, { cards, shownCards: card && card === pressing ? 1 : 0, moreButtons });
  }

  show(byId("menu"));
  session.addEventListener("change", draw);
  return async () => {
    const news = link.play;
    await session.learn(news.game);
    play = news;
    draw();
  };
}
