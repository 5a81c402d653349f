// One followed game on the page: whose turn it is, the alerts, the board and the record.

import { paletteOf } from "../colours.js";
import { button, byId, html, showChanged } from "../dom.js";
import { showEnding, showSaveTrouble } from "../game/notices.js";
import { playersForm } from "../game/players-form.js";
import { GameSession } from "../game/session.js";
import { notice, reporting } from "../messages.js";
import { badge, caveats, headline, namesOf, showScores, tallies } from "../score-panel.js";
import { boardPicture } from "../study/board.js";
import { showStudy } from "../study/panel.js";
import { openCorrection } from "./correction.js";

function showTurn({ turn, log }, { answer, players }, palette) {
  const isOver = turn.finished || answer.stopped;
  const due = turn.to_move ?? turn.likely;
  const [name] = due ? namesOf([due], players, palette) : [];
  const title = isOver
    ? headline({ ...answer, finished: true }, players, palette)
    : due ? `${name} to move${turn.to_move ? "" : ", it seems"}` : log.length ? "Next player" : "Ready when you are";
  const badges = [
    ...(isOver ? [["", "Game over"]] : turn.blocked.map((colour) => ["", `${palette.title(colour)} is out`])),
    ...caveats({ ...answer, legal: isOver ? answer.legal : true }),
  ];
  const [colours, latest] = [isOver ? answer.winners : [due].filter(Boolean), log.at(-1)];
  showChanged(byId("turn"), [title, colours, badges, latest, answer.sides, answer.questions], () => [
    html("h1", {}, colours.map(palette.swatch), title),
    html("div", { class: "row" }, tallies(answer, palette), badges.map(badge)),
    latest && latest.event !== "foul" && html("p", { class: "quiet small" }, latest.message),
    answer.uncertain.length > 0 && html("p", { class: "quiet small" }, "Part of the board is in doubt. Check it under Correct the board."),
  ]);
}

/** Returns a function that draws the link's play, for as long as it is this game. */
export function followGame(link, rules, view) {
  let { play } = link;
  const session = new GameSession(play.game, { fetchesNews: false });
  const players = html("div", { class: "stack" });
  const showPlayers = playersForm(players, session, rules, view);
  const correct = () => openCorrection(session, view);
  byId("players").replaceChildren(players);
  byId("correct").onclick = correct;
  byId("to-game").href = `/games/${play.game.id}`;

  const alert = (place) =>
    notice("bad", `Foul by ${namesOf([play.log[place].colour], session.game.players, paletteOf(play.game.position.tile_names))}`,
      html("p", {}, play.log[place].message),
      html("p", { class: "small" }, "This goes away when the board is put right."),
      html("div", { class: "row" },
        button("Let it stand", reporting(() => link.letStand(place))), button("It was misread", correct)));

  function draw() {
    const { game } = session;
    if (link.play?.game.id !== game.id) return;
    const palette = paletteOf(game.position.tile_names);
    const { turn, log, alerts } = play;
    // A foul that was on the board when the referee joined has no alert, but is still ringed.
    const fouls = alerts.length ? alerts.map((place) => log[place]) : game.answer.violations.filter(({ certain }) => certain);
    const marks = { fouls, latest: log.findLast(({ event }) => event === "move")?.cells };
    showChanged(byId("alerts"), [game.id, alerts.map((place) => [place, log[place]]), game.players], () => alerts.map(alert));
    showTurn(play, game, palette);
    showChanged(byId("board"), [game.position, marks], () => [
      boardPicture(view, game.position, palette, "The board as the referee has it", marks),
      !alerts.length && fouls.map(({ message }, index) => html("p", { class: "small" }, `${index + 1}. ${message}`)),
    ]);
    showChanged(byId("log"), log, () =>
      log.map(({ event, message }) => html("li", { class: event === "foul" && "bad" }, event === "foul" && "Foul: ", message)).reverse());
    showStudy(byId("study"), session, view, turn.to_move ?? turn.likely);
    showScores(byId("scores"), game, palette, view);
    showEnding(byId("stop"), session, palette);
    showPlayers(palette);
    showSaveTrouble(byId("save-trouble"), session);
  }

  session.addEventListener("change", draw);
  return async () => {
    const news = link.play;
    await session.learn(news.game);
    play = news;
    draw();
  };
}
