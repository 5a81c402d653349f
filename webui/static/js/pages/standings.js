import { api, apiUrl, isHost } from "../api.js";
import { button, byId, html, openDialog, show, svg } from "../dom.js";
import { MAX_TEXT_LENGTH } from "../game/names.js";
import { sendLeftEdits } from "../game/session.js";
import { counted, dayOf, loading, notice, reporting, showingNews } from "../messages.js";
import { points } from "../result.js";

const HEADINGS = ["Player", "Games", "Wins", "Average", "Rating"];
const PLACES = ["", "1st", "2nd", "3rd"];
const [CHART_WIDTH, CHART_HEIGHT, CHART_MARGIN] = [100, 40, 4];

const dates = () => new URLSearchParams(["from", "to"].map((key) => [key, byId(key).value]).filter(([, day]) => day));

/** The rating after each of a player's latest games. A win is a filled dot. */
function formChart(form) {
  const ratings = form.map(({ rating }) => rating);
  const [low, high] = [Math.min(...ratings) - 0.5, Math.max(...ratings) + 0.5];
  const dots = ratings.map((rating, at) => [
    CHART_MARGIN + (CHART_WIDTH - 2 * CHART_MARGIN) * (form.length > 1 ? at / (form.length - 1) : 0.5),
    CHART_MARGIN + ((CHART_HEIGHT - 2 * CHART_MARGIN) * (high - rating)) / (high - low),
  ]);
  return svg("svg", { class: "form", viewBox: `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`, role: "img", "aria-label": `Latest places: ${form.map(({ place }) => place).join(", ")}` },
    svg("polyline", { points: dots.join(" ") }),
    dots.map(([cx, cy], at) => svg("circle", { cx, cy, r: 2.2, class: form[at].place === 1 && "win" })));
}

/** Say what a rename did, with the one tap that takes it back. */
async function showRenamed(text, undo) {
  const takeBack = reporting(async () => {
    await api("POST", "/players/undo", undo);
    show(byId("renamed"), notice("", null, "Undone."));
    await loading(showStandings);
  });
  show(byId("renamed"), notice("good", null, html("div", { class: "beside" }, html("p", {}, text), button("Undo", takeBack))));
  await loading(showStandings);
}

/** A new name is given at once. Another player's would merge the two, so that is asked first. */
function renameForm(name, done) {
  const input = html("input", { type: "text", maxlength: MAX_TEXT_LENGTH, value: name, enterkeyhint: "done", oninput: () => show(news) });
  const news = html("div", { role: "alert" });
  async function rename(names) {
    const { games, merges, undo } = await api("POST", "/players/rename", names);
    done();
    await showRenamed(`${name} is ${merges ? "merged into" : "now"} ${names.to}, in ${counted(games, "game")}.`, undo);
  }
  const submit = showingNews(news, async () => {
    const names = { from: name, to: input.value.trim() };
    if (!names.to) return notice("warn", null, "Type a name.");
    const { games, merges, into_games: theirs } = await api("POST", "/players/rename", { ...names, preview: true });
    if (!merges) return rename(names);
    return notice("warn", null,
      html("p", {}, `${names.to} has ${counted(theirs, "game")} already. ${name}'s ${counted(games, "game")} will be added, and they will be one player.`),
      button(`Merge into ${names.to}`, showingNews(news, () => rename(names)), { class: "primary" }));
  });
  return html("form", { class: "stack", onsubmit: (event) => submit(event.preventDefault()) },
    html("div", { class: "beside" }, html("label", { class: "field" }, html("span", {}, "Name"), input), html("button", {}, "Rename")), news);
}

function openPlayer({ name, form, games, wins }) {
  const dialog = openDialog(name,
    html("p", {}, `${counted(wins, "win")} in ${counted(games, "game")}. The rating over the last ${counted(form.length, "game")}:`),
    formChart(form),
    html("ol", { class: "list" }, [...form].reverse().map(({ id, played_at: time, place, sides }) =>
      html("li", {}, html("a", { href: `/games/${id}` }, `${dayOf(time)}: ${PLACES[place] ?? `${place}th`} of ${sides}`)))),
    isHost && renameForm(name, () => dialog.close()));
}

async function showStandings() {
  const range = String(dates());
  const { games } = await api("GET", "/rules");
  await sendLeftEdits(games);
  const { players, counted: count, left_out: leftOut } = await api("GET", `/players?${range}`).catch((error) => {
    // The table on show is of other dates.
    show(byId("tables"));
    show(byId("counted"));
    byId("with-table").hidden = true;
    throw error;
  });
  if (range !== String(dates())) return;
  const kindOf = ({ game, scoring }) => games[game].title + (scoring === "basic" ? ", basic scoring" : "");
  const row = (player) =>
    html("tr", {},
      html("th", { scope: "row" }, button(player.name, () => openPlayer(player), { class: "link" })),
      [player.games, player.wins, points(player.average.toFixed(1)), points(player.rating.toFixed(1))].map((value) => html("td", {}, value)));
  const table = (kind) =>
    html("table", { class: "card" },
      html("caption", {}, kind),
      html("thead", {}, html("tr", {}, HEADINGS.map((heading) => html("th", { scope: "col" }, heading)))),
      html("tbody", {}, players.filter((player) => kindOf(player) === kind).map(row)));
  show(byId("tables"), [...new Set(players.map(kindOf))].sort().map(table));
  show(byId("counted"), `${counted(count, "game")} counted. `, leftOut.count > 0 &&
    html("a", { href: `/names?${range}` }, `${counted(leftOut.count, "game")} left out. See why.`));
  byId("with-table").hidden = !players.length;
  byId("dates").hidden = !range && !count;
  byId("csv").href = apiUrl(`/players.csv?${range}`);
  history.replaceState(null, "", range ? `?${range}` : location.pathname);
}

for (const key of ["from", "to"]) {
  byId(key).value = new URLSearchParams(location.search).get(key) ?? "";
  byId(key).addEventListener("change", () => loading(showStandings));
}
await loading(showStandings);
