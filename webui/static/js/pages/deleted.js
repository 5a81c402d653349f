import { api } from "../api.js";
import { button, byId, html, show } from "../dom.js";
import { gameRow } from "../game-rows.js";
import { confirming, loading, reporting } from "../messages.js";

function entry(game, games) {
  const actions = html("div", { class: "actions" });
  const done = (...words) => show(actions, html("p", { class: "outcome", role: "status" }, words));
  const restore = reporting(async () => {
    await api("POST", `/games/${game.id}/restore`);
    done("Restored. ", html("a", { href: `/games/${game.id}` }, "Open it"));
  });
  const erase = () => confirming("Erase this game?", "The game, its earlier versions and its photos go for good.", "Erase it", async () => {
    await api("DELETE", `/deleted/${game.id}`);
    done("Erased.");
  });
  show(actions, button("Restore", restore), button("Erase now", erase));
  return html("li", { class: "card stack" }, gameRow(game, games), actions);
}

await loading(async () => {
  const [deleted, { games }] = await Promise.all([api("GET", "/deleted"), api("GET", "/rules")]);
  show(byId("games"), deleted.games.map((game) => entry(game, games)));
  byId("none").hidden = deleted.games.length > 0;
});
