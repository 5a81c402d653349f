import { api, apiUrl, isHost, upload } from "../api.js";
import { paletteOf } from "../colours.js";
import { assetUrl, button, byId, html, icon, show } from "../dom.js";
import { reporting, toast } from "../messages.js";
import { badge, caveats, headline, points, tallies } from "../score-panel.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const allRules = api("GET", "/rules");
let older = null;

function entry(game, rules) {
  const palette = paletteOf(game.tile_names);
  const title = headline(game.result, game.players, palette);
  const when = WHEN.format(new Date(game.played_at));
  const item = html("li", { class: "entry card" });

  const showGame = () => show(item,
    html("a", { href: `/games/${game.id}` },
      html("img", {
        class: game.photo ? "thumbnail" : "thumbnail none", alt: "", loading: "lazy",
        src: game.photo ? apiUrl(`/photos/${game.photo}/thumbnail.jpg`) : assetUrl("logo.svg"),
      }),
      html("div", { class: "stack" },
        html("h2", {}, title),
        html("div", { class: "row small" }, tallies(game.result, palette), caveats(game.result).map(badge)),
        html("p", { class: "quiet small" }, [game.title, rules[game.game].title, when].filter(Boolean).join(" · ")))),
    isHost && button(icon("bin"), remove, { class: "plain", "aria-label": `Delete: ${title}, ${when}`, "data-key": "act" }));

  const remove = reporting(async () => {
    await api("DELETE", `/games/${game.id}`);
    item.classList.add("deleted");
    show(item, html("p", {}, `Deleted: ${title}`), button([icon("undo"), "Undo"], restore, { "data-key": "act" }));
    await showTotals();
  });
  const restore = reporting(async () => {
    await api("POST", `/games/${game.id}/restore`);
    item.classList.remove("deleted");
    showGame();
    await showTotals();
  });

  showGame();
  return item;
}

async function showGames(before) {
  const [page, { games: rules }] = await Promise.all([api("GET", before ? `/games?before=${encodeURIComponent(before)}` : "/games"), allRules]);
  const entries = page.games.map((game) => entry(game, rules));
  if (!before) show(byId("games"));
  byId("games").append(...entries);
  if (before) entries[0]?.querySelector("a").focus();
  older = page.older;
  byId("older").hidden = !older;
  byId("empty").hidden = byId("games").children.length > 0;
}

async function showTotals() {
  const [{ players }, { games: rules }] = await Promise.all([api("GET", "/players"), allRules]);
  const kindOf = ({ game, scoring }) => rules[game].title + (scoring === "basic" ? ", basic scoring" : "");
  const row = ({ name, games, wins, average }) =>
    html("tr", {}, html("th", { scope: "row" }, name), [games, wins, points(average.toFixed(1))].map((value) => html("td", {}, value)));
  const table = (kind) =>
    html("table", {},
      html("caption", {}, kind),
      html("thead", {}, html("tr", {}, ["Player", "Games", "Wins", "Average"].map((heading) => html("th", { scope: "col" }, heading)))),
      html("tbody", {}, players.filter((player) => kindOf(player) === kind).map(row)));
  show(byId("totals"), [...new Set(players.map(kindOf))].sort().map(table));
}

const refresh = reporting(() => Promise.all([showGames(), showTotals()]));

async function importFiles({ target: input }) {
  const files = [...input.files];
  input.value = "";
  toast("Importing…");
  let [added, known] = [0, 0];
  const problems = [];
  for (const file of files) {
    try {
      const outcome = await upload("/import", "file", file);
      added += outcome.imported.length;
      known += outcome.already_here;
    } catch (error) {
      problems.push(`${file.name}: ${error.message}`);
    }
  }
  await refresh();
  toast([`Imported ${added} game${added === 1 ? "" : "s"}.`, known > 0 && `${known} already here.`].filter(Boolean).join(" "));
  show(byId("import-problems"), problems.map((problem) => html("p", { class: "notice bad" }, problem)));
}

byId("older").addEventListener("click", reporting(() => showGames(older)));
byId("import")?.addEventListener("click", () => byId("import-file").click());
byId("import-file")?.addEventListener("change", importFiles);
addEventListener("pageshow", (event) => event.persisted && refresh());
await refresh();
