import { api, isHost, upload } from "../api.js";
import { button, byId, html, icon, show } from "../dom.js";
import { gameRow } from "../game-rows.js";
import { sendLeftEdits } from "../game/session.js";
import { counted, loading, notice, reporting, toast, waitingFor } from "../messages.js";

// A large backup takes a while to unpack.
const IMPORT_SECONDS = 1800;

function entry(game, games) {
  const [item, row] = [html("li", { class: "card beside" }), gameRow(game, games, `/games/${game.id}`)];
  const title = row.querySelector("h2").textContent;
  const showGame = () => show(item, row, isHost && button(icon("bin"), remove, { class: "plain", "aria-label": `Delete: ${title}`, "data-key": "act" }));
  const remove = reporting(async () => {
    await api("DELETE", `/games/${game.id}`);
    // Undo is not where the bin was, and the rows below stay where they are.
    show(item, html("div", { class: "game-row deleted" }, button([icon("undo"), "Undo"], restore, { "data-key": "act" }), `Deleted: ${title}`));
  });
  const restore = reporting(async () => showGame(await api("POST", `/games/${game.id}/restore`)));
  showGame();
  return item;
}

async function showGames(before) {
  const { games } = await api("GET", "/rules");
  await sendLeftEdits(games);
  const page = await api("GET", before ? `/games?before=${encodeURIComponent(before)}` : "/games");
  const entries = page.games.map((game) => entry(game, games));
  if (!before) show(byId("games"));
  byId("games").append(...entries);
  if (before) entries[0]?.querySelector("a").focus();
  show(byId("older"), page.older && button("Show older games", reporting(() => showGames(page.older))));
  byId("empty").hidden = byId("games").children.length > 0;
  for (const link of document.querySelectorAll(".with-games")) link.hidden = !byId("empty").hidden;
}

async function importFiles({ target: input }) {
  const [files, problems] = [[...input.files], []];
  let [added, known] = [0, 0];
  input.value = "";
  await waitingFor("Importing…", async (signal) => {
    for (const file of files) {
      try {
        const outcome = await upload("/import", "file", file, { signal, seconds: IMPORT_SECONDS });
        added += outcome.imported.length;
        known += outcome.already_here;
      } catch (error) {
        problems.push(`${file.name}: ${error.message}`);
      }
    }
  });
  await loading(showGames);
  toast(`Imported ${counted(added, "game")}.${known ? ` ${known} already here.` : ""}`);
  show(byId("import-problems"), problems.map((problem) => notice("bad", null, problem)));
}

byId("import")?.addEventListener("click", () => byId("import-file").click());
byId("import-file")?.addEventListener("change", importFiles);
await loading(showGames);
