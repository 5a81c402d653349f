import { api, apiUrl, isHost } from "../api.js";
import { button, byId, html, openDialog, show, svg } from "../dom.js";
import { MAX_TEXT_LENGTH } from "../game/names.js";
import { counted, dayOf, loading, reporting, toast } from "../messages.js";
import { points } from "../result.js";

const HEADINGS = ["Player", "Games", "Wins", "Average", "Rating", "Form"];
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

function openPlayer({ name, form, games, wins }) {
  const input = html("input", { type: "text", maxlength: MAX_TEXT_LENGTH, value: name });
  const rename = reporting(async () => {
    const changed = await api("POST", "/players/rename", { from: name, to: input.value });
    dialog.close();
    toast(`Renamed in ${counted(changed.games, "game")}.`);
    await loading(showStandings);
  });
  const dialog = openDialog(name,
    html("p", {}, `${counted(wins, "win")} in ${counted(games, "game")}. The rating over the last ${counted(form.length, "game")}:`),
    formChart(form),
    html("ol", { class: "list" }, [...form].reverse().map(({ id, played_at: time, place, sides }) =>
      html("li", {}, html("a", { href: `/games/${id}` }, `${dayOf(time)}: ${PLACES[place] ?? `${place}th`} of ${sides}`)))),
    isHost && [
      html("div", { class: "beside" }, html("label", { class: "field" }, html("span", {}, "Name"), input), button("Rename", rename)),
      html("p", { class: "quiet small" }, "Another player's name merges the two, in every game."),
    ]);
}

async function showStandings() {
  const range = String(dates());
  const [{ players, counted: count, left_out: leftOut }, { games }] = await Promise.all([api("GET", `/players?${range}`), api("GET", "/rules")]);
  if (range !== String(dates())) return;
  const kindOf = ({ game, scoring }) => games[game].title + (scoring === "basic" ? ", basic scoring" : "");
  const row = (player) =>
    html("tr", {},
      html("th", { scope: "row" }, button(player.name, () => openPlayer(player), { class: "link" })),
      [player.games, player.wins, points(player.average.toFixed(1)), points(player.rating.toFixed(1)), formChart(player.form)].map((value) => html("td", {}, value)));
  const table = (kind) =>
    html("table", { class: "card" },
      html("caption", {}, kind),
      html("thead", {}, html("tr", {}, HEADINGS.map((heading) => html("th", { scope: "col" }, heading)))),
      html("tbody", {}, players.filter((player) => kindOf(player) === kind).map(row)));
  show(byId("tables"), [...new Set(players.map(kindOf))].sort().map(table));
  show(byId("counted"), `${counted(count, "game")} counted. `, leftOut.count > 0 &&
    html("a", { href: `/names?${range}` }, `${counted(leftOut.count, "game")} left out: not over, or with no names.`));
  byId("csv").href = apiUrl(`/players.csv?${range}`);
  history.replaceState(null, "", range ? `?${range}` : location.pathname);
}

for (const key of ["from", "to"]) {
  byId(key).value = new URLSearchParams(location.search).get(key) ?? "";
  byId(key).addEventListener("change", () => loading(showStandings));
}
await loading(showStandings);
