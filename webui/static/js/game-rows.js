// Games in a list: a row to open one, and rows on which many are named in turn.

import { thumbnailUrl } from "./api.js";
import { paletteOf } from "./colours.js";
import { assetUrl, button, html, showChanged } from "./dom.js";
import { isNamed, nameFields, namesIn, seatedAsIn } from "./game/names.js";
import { GameSession, saveState } from "./game/session.js";
import { dayOf } from "./messages.js";
import { badge, caveats, headline, tallies } from "./result.js";
import { loadView } from "./views/index.js";

/** `summary` is a row of `GET /games`. Without `href` it is no link. */
export function gameRow({ result, players, title, played_at: playedAt, photo, game, tile_names: tileNames }, games, href) {
  const palette = paletteOf(tileNames);
  return html(href ? "a" : "div", { class: "game-row", href },
    html("img", { class: photo ? "thumbnail" : "thumbnail none", alt: "", loading: "lazy", src: photo ? thumbnailUrl(photo) : assetUrl("logo.svg") }),
    html("div", {},
      html("h2", {}, headline(result, players, palette)),
      html("div", { class: "row small" }, tallies(result, palette), caveats(result).map(badge)),
      html("p", { class: "quiet small" }, [title, games[game].title, dayOf(playedAt)].filter(Boolean).join(" · "))));
}

/** Returns `add(game)`, which puts a row into `list`. A name typed in one row is offered in all. */
export function namingRows(list, games, recent) {
  const [sessions, updates] = [[], []];
  let known = namesIn(recent);

  function learnNames() {
    known = namesIn([...sessions.map(({ game }) => game), ...recent]);
    updates.forEach((update) => update());
  }

  // When a field is left, and not at each letter.
  list.addEventListener("change", () => setTimeout(learnNames));

  return async (game, note) => {
    const view = await loadView(games[game.game]);
    const session = new GameSession(game, view);
    const above = () => [...sessions.slice(0, sessions.indexOf(session)).reverse().map((each) => each.game), ...recent]
      .find((earlier) => earlier.id !== game.id && seatedAsIn(earlier, session.game));
    const names = nameFields(session, Object.keys(game.answer.colours), () => known);
    const [head, foot, state] = [html("div"), html("div", { class: "actions" }), html("span", { class: "quiet small save-state" })];
    function update() {
      const now = session.game;
      const summary = { ...now, result: now.answer, photo: now.photos[0]?.id, tile_names: now.position.tile_names };
      const earlier = !isNamed(now) && above();
      showChanged(head, [now.players, now.answer.sides, now.answer.finished], () => gameRow(summary, games, `/games/${game.id}`));
      showChanged(foot, [earlier?.players, now.final], () => [
        earlier && button(html("span", { class: "clipped" }, `Same players again: ${namesIn([earlier]).join(", ")}`), () => {
          session.edit(seatedAsIn(above(), session.game));
          learnNames();
        }),
        !now.final && button("Game over", () => session.edit({ final: true })),
      ]);
      names.update();
      state.textContent = [note, saveState(session)].filter(Boolean).join(" · ");
    }
    session.addEventListener("change", () => (session.isSaved && !list.contains(document.activeElement?.closest("input")) ? learnNames() : update()));
    sessions.push(session);
    updates.push(update);
    list.append(html("li", { class: "card stack" }, head, names.element, foot, state));
    update();
  };
}
