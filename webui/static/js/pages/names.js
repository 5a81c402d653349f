import { api } from "../api.js";
import { byId, show } from "../dom.js";
import { namingRows } from "../game-rows.js";
import { recentGames } from "../game/names.js";
import { sendLeftEdits } from "../game/session.js";
import { loading } from "../messages.js";

await loading(async () => {
  const { games } = await api("GET", "/rules");
  await sendLeftEdits(games);
  const [{ left_out: leftOut }, recent] = await Promise.all([api("GET", `/players${location.search}`), recentGames()]);
  show(byId("games"));
  const addRow = namingRows(byId("games"), games, recent);
  byId("none").hidden = leftOut.count > 0;
  byId("more").hidden = leftOut.count <= leftOut.games.length;
  for (const { id } of [...leftOut.games].reverse()) await addRow(await api("GET", `/games/${id}`));
});
