import { api } from "../api.js";
import { button, byId, goTo, html, icon, show } from "../dom.js";
import { gameRow } from "../game-rows.js";
import { loading, reporting } from "../messages.js";

const start = (hash) => reporting(async () => goTo(`/live/${(await api("POST", "/tables")).id}${hash}`));

show(byId("ways"),
  button([icon("video"), "Watch with this camera"], start("#camera"), { class: "primary large" }),
  button([icon("camera"), "A photo after each move"], start(""), { class: "large" }));

await loading(async () => {
  const [{ tables }, { games }] = await Promise.all([api("GET", "/tables"), api("GET", "/rules")]);
  show(byId("tables"), tables.map(({ id, game }) => html("li", {}, gameRow(game, games, `/live/${id}`))));
  byId("recent").hidden = tables.length === 0;
});
