import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { byId, html, show } from "../dom.js";
import { reporting } from "../messages.js";
import { headline, tallies } from "../score-panel.js";

const start = (hash) => reporting(async () => location.assign(`/live/${(await api("POST", "/tables")).id}${hash}`));

function entry({ id, changed_at: changedAt, game: { result, players, title, tile_names: tileNames } }) {
  const palette = paletteOf(tileNames);
  const when = new Date(changedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html("li", {}, html("a", { href: `/live/${id}` },
    html("h3", {}, headline(result, players, palette)),
    html("div", { class: "row small" }, tallies(result, palette)),
    html("p", { class: "quiet small" }, [title, when].filter(Boolean).join(" · "))));
}

byId("by-camera").addEventListener("click", start("#camera"));
byId("by-photos").addEventListener("click", start(""));
await reporting(async () => {
  const { tables } = await api("GET", "/tables");
  show(byId("tables"), tables.map(entry));
  byId("recent").hidden = tables.length === 0;
})();
