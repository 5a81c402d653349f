import { api } from "../api.js";
import { hasLiveCamera } from "../camera.js";
import { button, byId, goTo, html, icon, show } from "../dom.js";
import { gameRow } from "../game-rows.js";
import { openSecureWay } from "../live/secure-way.js";
import { loading, reporting } from "../messages.js";

const ownTable = byId("own-table")?.dataset.id;
const tableUrl = async () => `/live/${ownTable ?? (await api("POST", "/tables")).id}`;
const byPhotos = reporting(async () => goTo(await tableUrl()));
const byCamera = reporting(async () => (hasLiveCamera() ? goTo(`${await tableUrl()}#camera`) : openSecureWay(await tableUrl(), goTo)));

show(byId("ways"),
  button([icon("video"), "Watch with this camera"], byCamera, { class: "primary large" }),
  button([icon("camera"), "A photo after each move"], byPhotos, { class: "large" }),
  ownTable && html("a", { class: "button large", href: "/" }, icon("flag"), "Only score the end"));

await loading(async () => {
  const [{ tables }, { games }] = await Promise.all([api("GET", "/tables"), api("GET", "/rules")]);
  show(byId("tables"), tables.map(({ id, game }) => html("li", {}, gameRow(game, games, `/live/${id}`))));
  byId("recent").hidden = tables.length === 0;
});
