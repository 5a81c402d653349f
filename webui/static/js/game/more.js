// The rest of what can be done with a game: its files, and its earlier versions.

import { api, apiUrl } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, html, icon, openDialog } from "../dom.js";
import { reporting, timeOf, toast } from "../messages.js";
import { headline, tallies } from "../result.js";

const FORMATS = { json: "JSON", csv: "CSV", blksgf: "Pentobi", png: "PNG", svg: "SVG" };
const CAUSES = {
  created: "First saved", edit: "Changed", photo: "Read again", move: "A move",
  camera: "Seen by the camera", restore: "Undone or restored", import: "Imported",
};

/** Asked for first, so that a refusal can be shown in place of a broken download. */
export const exportButton = (session, format, query = () => "") =>
  button([icon("download"), FORMATS[format] ?? format], reporting(async () => {
    const path = `/games/${session.game.id}/export.${format}${query()}`;
    await session.saved();
    await api("GET", path);
    html("a", { href: apiUrl(path), download: true }).click();
  }));

export const openExports = (session, rules) =>
  openDialog("Export", html("div", { class: "menu" }, rules.exports.map((format) => exportButton(session, format))),
    html("p", { class: "quiet small" }, "The JSON holds everything, with the photos. PNG and SVG are the clean board."));

export async function openVersions(session) {
  await session.saved();
  const { revisions } = await api("GET", `/games/${session.game.id}/revisions`);
  const restore = (number) => reporting(async () => {
    await session.restore(number);
    dialog.close();
    toast("That version is back. The later ones are kept too.");
  });
  const entry = ({ revision, made_at: time, cause, result, players, tile_names: tileNames }, index) => {
    const palette = paletteOf(tileNames);
    return html("li", { class: "beside" },
      html("div", {},
        html("h3", {}, headline(result, players, palette)),
        html("div", { class: "row small" }, tallies(result, palette)),
        html("p", { class: "small" }, Object.values(players).join(", ")),
        html("p", { class: "quiet small" }, `${CAUSES[cause] ?? cause} · ${timeOf(time)}`)),
      index ? button("Restore", restore(revision), { "aria-label": `Restore version ${revision}` }) : html("span", { class: "badge" }, "Now"));
  };
  const dialog = openDialog("Earlier versions", html("ol", { class: "list" }, revisions.map(entry)));
}
