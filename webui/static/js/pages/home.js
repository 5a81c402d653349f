import { SLOW_SECONDS, api, upload } from "../api.js";
import { cornerEditor } from "../corner-editor.js";
import { button, byId, dropdown, goTo, html, show } from "../dom.js";
import { namingRows } from "../game-rows.js";
import { recentGames } from "../game/names.js";
import { counted, loading, notice, reporting } from "../messages.js";
import { acceptDropAndPaste, filmButton, photoButtons } from "../photo-sources.js";
import { loadView } from "../views/index.js";

const STAGES = ["start", "reading", "no-board", "many"];

let games = null;
const allRules = async () => (games ??= (await api("GET", "/rules")).games);
const emptyBoard = async (rules) => ({ ...rules.empty, tile_names: (await loadView(rules)).tileSets[0] });
const openGame = ({ id }) => goTo(`/games/${id}`);

function enter(stage) {
  for (const id of STAGES) byId(id).hidden = id !== stage;
  byId(stage).querySelector("h1")?.focus();
}

/** With `isRetry`, the server may have this photo already, though its answer never came. */
async function score(photo, isRetry = false) {
  const [stop, say] = [new AbortController(), (text) => (byId("progress").textContent = text)];
  show(byId("problem"));
  show(byId("cancel"), button("Cancel", () => stop.abort()));
  enter("reading");
  say("Reading the board…");
  try {
    await openGame(await upload("/games", "photo", photo, {
      fields: { once: isRetry },
      signal: stop.signal,
      onProgress: (share) => say(share < 1 ? `Sending: ${Math.floor(100 * share)}%` : "Reading the board…"),
      onBusy: () => say("Many photos are waiting. Yours goes in as soon as there is room…"),
    }));
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    enter("start");
    // A photo just taken exists nowhere else, and the board may be cleared by now.
    show(byId("problem"), notice("bad", null, html("p", {}, error.message), error.mayPass && button("Send it again", () => score(photo, true))));
    if (error.body.photo) await reporting(offerCorners)(error.message, error.body.photo);
  }
}

async function offerCorners(reason, photo) {
  const all = Object.values(await allRules());
  const editor = cornerEditor(photo, null, 0);
  async function choose(name) {
    const rules = games[name];
    const view = await loadView(rules);
    const start = (board) => reporting(async () =>
      openGame(await api("POST", "/games", { game: name, photo: photo.id, ...(await board(editor.corners())) }, { seconds: SLOW_SECONDS })));
    editor.setSize(view.guideCells);
    show(ways,
      view.readsCorners && button("Read from these corners", start((corners) => ({ corners })), { class: "primary" }),
      button("Fill it in by hand over the photo", start(async (corners) => ({ position: { ...(await emptyBoard(rules)), corners } }))));
  }
  const ways = html("div", { class: "stack" });
  byId("no-board-reason").textContent = reason;
  show(byId("no-board-photo"),
    button("Try another photo", () => enter("start", show(byId("problem")))),
    html("p", { class: "small" }, "Or drag each ring to a corner of the board, inside its rim."),
    editor.element, dropdown("Game", all.map(({ name, title }) => [name, title]), all[0].name, choose), ways);
  await choose(all[0].name);
  enter("no-board");
}

/** Each photo becomes a final game. One that fails does not stop the rest. */
async function addAll(photos) {
  const addRow = namingRows(byId("added"), await allRules(), await recentGames());
  const [stop, bar, ids] = [new AbortController(), byId("bar"), new Set()];
  async function add(photo) {
    const game = await upload("/games", "photo", photo, { fields: { final: true, once: true }, signal: stop.signal });
    if (!ids.has(game.id)) await addRow(game, game.already_here && "Already here");
    ids.add(game.id);
  }
  function showFailure(photo, error) {
    const again = reporting(async () => {
      await add(photo);
      row.remove();
    });
    const row = notice("bad", null, html("p", {}, `${photo.name}: ${error.message}`), error.mayPass && button("Send it again", again));
    byId("failed").append(row);
  }
  Object.assign(bar, { max: photos.length, value: 0 });
  show(byId("many-next"), button("Stop", () => stop.abort()));
  enter("many");
  for (const photo of photos) {
    byId("many-progress").textContent = `Reading photo ${bar.value + 1} of ${photos.length}…`;
    await add(photo).catch((error) => error.code === "cancelled" || showFailure(photo, error));
    if (stop.signal.aborted) break;
    bar.value += 1;
  }
  byId("many-progress").textContent = `${counted(ids.size, "game")} from ${counted(bar.value, "photo")}. Name the players below.`;
  show(byId("many-next"), html("a", { class: "button primary", href: "/standings" }, "See the standings"));
}

function take(...files) {
  if (byId("reading").hidden && byId("many").hidden) (files.length > 1 ? reporting(addAll)(files) : score(files[0]));
}

show(byId("sources"), photoButtons(take, { choose: "Choose photos", large: true, multiple: true }), filmButton(take));
acceptDropAndPaste(take);

await loading(async () => {
  const startBlank = (rules) => reporting(async () => openGame(await api("POST", "/games", { game: rules.name, position: await emptyBoard(rules) })));
  show(byId("blank-games"), Object.values(await allRules()).map((rules) => button(rules.title, startBlank(rules))));
  // Fetch the result page's code while the photo is being taken. If that fails, it is fetched later.
  Promise.allSettled([import("../game/screen.js"), ...Object.values(games).map(loadView)]);
});
