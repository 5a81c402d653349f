import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { byId, html, show, showChanged } from "../dom.js";
import { asShown, heading } from "../live/telling.js";
import { keepScreenAwake } from "../live/signals.js";
import { counted, loading } from "../messages.js";
import { badge, caveats, points, rankedSides } from "../result.js";
import { boardPicture } from "../study/board.js";
import { loadView } from "../views/index.js";

const POLL_MS = 1000;
const MOST_PLAYERS = 16;

let games;
/** By table id: {element, edition}. */
let tiles = new Map();
let countedAt = null;

/** A game that was scored from a photo is told as a table's would be. */
async function playOf({ id, table }) {
  if (table) return (await api("GET", `/tables/${table}`)).play;
  const game = await api("GET", `/games/${id}`);
  return { game, turn: game.turn, log: [], alerts: [], isFromPhoto: true };
}

async function drawTile(element, name, play) {
  if (!play) return show(element, html("h2", { class: "clipped" }, name), html("p", { class: "quiet" }, "No game yet"));
  const [game, view] = [asShown(play), await loadView(games[play.game.game])];
  const palette = paletteOf(game.position.tile_names);
  const { colours, title, fouls } = heading(play, game, view, palette);
  element.classList.toggle("bad", fouls.length > 0 && !game.final);
  show(element,
    html("h2", { class: "clipped" }, name || games[game.game].title),
    html("p", {}, colours.map(palette.swatch), " ", title, " ", (game.final || play.isFromPhoto) && caveats(game.answer).map(badge)),
    html("div", { class: "board-slot" }, boardPicture(view, game, palette, "The board", { fouls, isBare: true })),
    html("p", { class: "row" }, rankedSides(game.answer, game.players, palette).map((side) =>
      html("span", { class: "tally" }, side.colours.map(palette.swatch), html("span", { class: "unseen" }, `${side.names} `), points(side.score)))));
}

async function showStandings(day) {
  const { players, counted: count, left_out: leftOut } = await api("GET", `/players?from=${day}`);
  const kindOf = ({ game, scoring }) => games[game].title + (scoring === "basic" ? ", basic scoring" : "");
  const kinds = [...new Set(players.map(kindOf))];
  const table = (kind) => html("table", {},
    html("thead", {}, html("tr", {}, [kind, "Games", "Wins"].map((title) => html("th", { scope: "col" }, title)))),
    html("tbody", {}, players.filter((player) => kindOf(player) === kind).slice(0, MOST_PLAYERS / kinds.length).map(({ name, games: played, wins }) =>
      html("tr", {}, html("th", { scope: "row", class: "clipped" }, name), html("td", {}, played), html("td", {}, wins)))));
  show(byId("standings"), kinds.map(table),
    html("p", { class: "quiet small" }, `${counted(count, "game")} counted.`, leftOut.count > 0 && " A game counts once it is over, has names and no open question, and the computer did not play."));
}

async function update() {
  const { day, tables } = await api("GET", "/room");
  tiles = new Map(tables.map(({ id }) => [id, tiles.get(id) ?? { element: html("li", { class: "card" }) }]));
  byId("tables").style.setProperty("--columns", Math.min(tables.length, Math.ceil(Math.sqrt(1.3 * tables.length))) || 1);
  showChanged(byId("tables"), [...tiles.keys()], () => (tiles.size
    ? [...tiles.values()].map(({ element }) => element)
    : html("li", { class: "card" }, "No table is in use. Print table cards under Live, or start a live game.")));
  for (const { id, name, game } of tables) {
    const [tile, edition] = [tiles.get(id), JSON.stringify([name, game])];
    if (tile.edition !== edition) await drawTile(tile.element, name, game && await playOf(game));
    tile.edition = edition;
  }
  if (performance.now() - (countedAt ?? -Infinity) > 3 * POLL_MS) {
    await showStandings(day);
    countedAt = performance.now();
  }
}

/** Nobody is there to tap, so trouble is shown for as long as it lasts. */
async function poll() {
  try {
    await update();
    byId("trouble").hidden = true;
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    Object.assign(byId("trouble"), { hidden: false, textContent: error.message });
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

keepScreenAwake(() => {});
await loading(async () => {
  ({ games } = await api("GET", "/rules"));
  poll();
});
