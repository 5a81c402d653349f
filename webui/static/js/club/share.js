// Share: the picture of a result or, on a public server, also a link to it.

import { api } from "../api.js";
import { button, html, icon, openDialog, show, tick } from "../dom.js";
import { reporting, toast } from "../messages.js";
import { linkWithButtons } from "./links.js";

export async function openShare(session, sharePicture) {
  if (!("public" in document.body.dataset)) return sharePicture();
  await session.saved();
  const [path, link] = [`/games/${session.game.id}/share`, html("div", { class: "stack" })];
  async function end() {
    await api("DELETE", path);
    draw({ url: null });
    toast("The link opens nothing any more.");
  }
  /** What is shown is only ever what the server has said. */
  function draw(shared) {
    const ask = reporting(async (photo) => {
      draw(shared);
      draw(await api("POST", path, { photo }));
    });
    show(link,
      shared.url ? linkWithButtons(shared.url, "Link to this result") : button("Make a link", () => ask(false)),
      html("p", { class: "quiet small" }, "Whoever has the link sees this game's names, scores and board, and can change nothing."),
      shared.url && session.game.photos.length > 0 && tick("Show the photo too", shared.photo, ask),
      shared.url && button("End the link", reporting(end), { class: "danger" }));
  }
  draw(await api("GET", path));
  openDialog("Share", button([icon("picture"), "Share a picture"], reporting(sharePicture)), link);
}
