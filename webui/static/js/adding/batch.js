// Many photos at once. Each becomes a final game, and one that fails does not stop the rest.
// The list is kept with the page's place in the browser's history, so Back finds it again.

import { api } from "../api.js";
import { button, byId, goTo, html, show } from "../dom.js";
import { namingRows } from "../game-rows.js";
import { recentGames } from "../game/names.js";
import { counted, progressBar, reporting } from "../messages.js";
import { sendNewGame } from "../uploads.js";
import { refusal } from "./refusal.js";

const NOT_READ = { message: "It was not read. Choose it again." };
const ALREADY_HERE = "This photo was here already. Its game counts as over.";

const fetched = (id) => api("GET", `/games/${id}`).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** `entries` has one {name, id, note, error} for each photo: an `id` once it is a game, and else why not. */
async function listOf(entries, games) {
  const addRow = namingRows(byId("added"), games, await recentGames());
  /** `retry(entry)` is there while the files are at hand. */
  function draw({ isAdding = false, retry } = {}) {
    const ids = new Set(entries.map(({ id }) => id).filter(Boolean));
    const failed = entries.filter(({ id, error }) => !id && (error !== NOT_READ || !isAdding));
    history.replaceState({ batch: entries }, "");
    byId("many-title").textContent = `${counted(ids.size, "game")} from ${counted(entries.length, "photo")}`;
    show(byId("failed"), failed.map((entry) => refusal(entry.error, games, {
      name: entry.name,
      retry: retry && entry.error.mayPass && (() => retry(entry)),
      restored: async (game) => {
        await addRow(game, "Brought back.");
        entry.id = game.id;
        draw({ isAdding, retry });
      },
    })));
    if (isAdding) return;
    show(byId("many-progress"), ids.size > 0 && html("p", {}, "Name the players below."));
    show(byId("many-next"),
      ids.size > 0 && html("a", { class: "button primary", href: "/standings" }, "See the standings"),
      html("a", { class: "button", href: "/" }, ids.size ? "Add more photos" : "Try other photos"));
  }
  return { addRow, draw };
}

export async function addAll(files, games) {
  const entries = files.map(({ name }) => ({ name, error: NOT_READ }));
  const { addRow, draw } = await listOf(entries, games);
  const [stop, progress] = [new AbortController(), progressBar("Photos read")];

  async function add(entry, signal) {
    const at = entries.indexOf(entry);
    const tell = (_, share = 0) => progress.tell(`Reading photo ${at + 1} of ${files.length}…`, (at + share) / files.length);
    try {
      const game = await sendNewGame(files[at], { fields: { final: true, after: entries[at - 1]?.id }, signal, tell });
      Object.assign(entry, { id: game.id, note: game.already_here && ALREADY_HERE });
      await addRow(game, entry.note);
      // The photo before may have been another view of this game, and has then joined it.
      const before = game.already_here && entries[at - 1]?.id;
      if (before && !(await fetched(before))) entries.filter(({ id }) => id === before).forEach((each) => Object.assign(each, { id: game.id, note: entry.note, isJoined: true }));
    } catch (error) {
      if (typeof error.code !== "string") throw error;
      const { code, message, mayPass, body } = error;
      entry.error = code === "cancelled" ? { ...NOT_READ, mayPass } : { code, message, mayPass, body };
    }
  }

  const retry = reporting(async (entry) => {
    await add(entry);
    draw({ retry });
  });
  show(byId("many-progress"), progress.element);
  show(byId("many-next"), button("Stop", () => stop.abort()));
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: stop.signal });
  for (const entry of entries) {
    draw({ isAdding: true });
    await add(entry, stop.signal);
  }
  stop.abort();
  // Views of one board, or copies of one photo.
  if (entries.every(({ id }) => id && id === entries[0].id)) {
    history.replaceState(null, "");
    return goTo(`/games/${entries[0].id}`);
  }
  draw({ retry });
  if (entries.some(({ isJoined }) => isJoined)) location.reload();
}

/** Show the list again that `entries` tells of. A game that was deleted since is left out. */
export async function showAgain(entries, games) {
  const found = await Promise.all(entries.map(({ id }) => id && fetched(id)));
  const { addRow, draw } = await listOf(entries.filter(({ id }, at) => !id || found[at]), games);
  for (const [at, game] of found.entries()) if (game) await addRow(game, entries[at].note);
  draw();
}
