// Games in a list: a row to open one, and rows on which many are named in turn.

import { thumbnailUrl } from "./api.js";
import { paletteOf } from "./colours.js";
import { assetUrl, button, html, showChanged } from "./dom.js";
import { isNamed, lastLike, nameFields, namesIn, sameAgainButton, undatedField } from "./game/names.js";
import { cardsOf, showCard } from "./game/notices.js";
import { seatingFields, seatingState } from "./game/seating.js";
import { GameSession, saveState } from "./game/session.js";
import { dayOf } from "./messages.js";
import { badge, caveats, computerBadge, headline, shownNames, tallies } from "./result.js";
import { loadView } from "./views/index.js";

const UNSETTLED = {
  unfinished: "it is not over",
  reopened: "it was reopened",
  question: "the winner hangs on a question",
  unnamed: "its players have no names",
  copy: "it looks like a copy",
  namesakes: "one name is on two sides. Change a name, or how many played",
  computer: "the computer played in it",
};

function standingOf({ unsettled, copy_of: original }) {
  const why = original ? "copy" : unsettled;
  return why ? `Not counted: ${UNSETTLED[why]}.` : "Counted in the standings.";
}

/** `summary` is a row of `GET /games`. Without `href` it is no link. */
export function gameRow(summary, games, href) {
  const { result, title, place, played_at: playedAt, photo, game, tile_names: tileNames } = summary;
  const palette = paletteOf(tileNames);
  return html(href ? "a" : "div", { class: "game-row", href },
    html("img", { class: photo ? "thumbnail" : "thumbnail none", alt: "", loading: "lazy", src: photo ? thumbnailUrl(photo) : assetUrl("logo.svg") }),
    html("div", {},
      html("h2", {}, headline(result, shownNames(summary), palette)),
      html("div", { class: "row small" }, tallies(result, palette), [...caveats(result), computerBadge(summary), summary.copy_of && ["warn", "A copy"]].filter(Boolean).map(badge)),
      html("p", { class: "quiet small" }, [title, place, games[game].title, dayOf(playedAt)].filter(Boolean).join(" · "))));
}

/**
 * Returns `add(game, note)`, which puts a row into `list` with all that settles the game: its names,
 * its question, its date and its end. A name typed in one row is offered in all.
 */
export function namingRows(list, games, recent) {
  const [sessions, updates] = [[], []];
  let known = namesIn(recent);

  /** A name is offered once its field is left, and not at each letter. */
  function updateAll() {
    if (!list.contains(document.activeElement?.closest("input[type=text]"))) learnNames();
    updates.forEach((update) => update());
  }

  const learnNames = () => (known = namesIn([...sessions.map(({ game }) => game), ...recent]));
  list.addEventListener("change", learnNames);

  return async (game, note) => {
    const listed = sessions.find((session) => session.game.id === game.id);
    if (listed) return listed.learn(game);
    const view = await loadView(games[game.game]);
    const session = new GameSession(game, view);
    const above = () => [...sessions.slice(0, sessions.indexOf(session)).reverse().map((each) => each.game), ...recent];
    const names = nameFields(session, Object.keys(game.answer.colours), () => known);
    const [head, question, seating, foot] = [html("div"), html("div"), html("div", { class: "stack" }), html("div", { class: "actions" })];
    const [standing, state] = [html("p", { class: "standing" }), html("span", { class: "quiet save-state" })];
    function update() {
      const now = session.game;
      const palette = paletteOf(now.position.tile_names);
      const summary = { ...now, result: now.answer, photo: now.photos[0]?.id, tile_names: now.position.tile_names };
      const earlier = !isNamed(now) && lastLike(now, above());
      showChanged(head, [now.players, now.played_at, now.answer.sides, now.answer.finished, caveats(now.answer), now.copy_of], () => gameRow(summary, games, `/games/${game.id}`));
      showCard(question, cardsOf(session, view, palette, { fouls: false, remarks: false })[0]);
      showChanged(seating, seatingState(now), () => seatingFields(session, palette));
      showChanged(foot, [earlier?.players, earlier?.seating, now.final], () =>
        [sameAgainButton(session, earlier), !now.final && button("Game over", () => session.edit({ final: true }))]);
      names.update();
      [standing.textContent, state.textContent] = [standingOf(now), saveState(session)];
    }
    session.addEventListener("change", updateAll);
    sessions.push(session);
    updates.push(update);
    list.append(html("li", { class: "card stack" },
      head, note && html("p", { class: "news" }, note), names.element, foot, seating, question, undatedField(session),
      html("div", { class: "beside small" }, standing, state)));
    update();
  };
}
