// Going back to a game's photos: adding a view, removing one, other corners, or learning from them.

import { SLOW_SECONDS, api, isHost, photoUrl } from "../api.js";
import { polygonPath } from "../colours.js";
import { cornerEditor } from "../corner-editor.js";
import { button, html, icon, openDialog, showChanged, svg } from "../dom.js";
import { reporting, toast, waitingFor } from "../messages.js";
import { canFilm, filmButton, photoButtons } from "../photo-sources.js";
import { profileField } from "../profiles.js";
import { sendView } from "../uploads.js";
import { whileOpen } from "./session.js";

const reading = (session, request) =>
  waitingFor("Reading the board…", (signal, tell) =>
    session.replace((revision) => request(`/games/${session.game.id}`, revision, { signal, tell, seconds: SLOW_SECONDS })));

/** `changes` may hold other `corners`, or another `game`. */
export const readAgain = (session, changes) =>
  reading(session, (path, revision, options) => api("POST", `${path}/reread`, { revision, ...changes }, options));

export const addView = (session) => reporting(async (file) => {
  await reading(session, (path, revision, options) => sendView(session.game.id, file, { fields: { revision }, ...options }));
  toast("The views are combined.");
});

function openCorners(session, view) {
  const { photos, position } = session.game;
  const editor = cornerEditor(photos[0], position.corners, view.guideCells);
  const read = reporting(async () => {
    await readAgain(session, { corners: editor.corners() });
    dialog.close();
    toast("Read again from your corners.");
  });
  const help = html("p", { class: "quiet small" }, "Drag each ring to a corner of the squares, inside the rim, until the lines fit.");
  const dialog = openDialog("Move the corners", help, editor.element, button("Read again", read, { class: "primary large" }));
}

async function openTeaching(session) {
  const field = await profileField();
  const save = reporting(async () => {
    await session.saved();
    await api("POST", `${field.path()}/corrections`, { game: session.game.id }, { seconds: SLOW_SECONDS });
    dialog.close();
    toast("Saved. New photos are read with these colours.");
  });
  const dialog = openDialog("Save to a profile",
    html("p", {}, "Every tile in this photo teaches its colour, as the board now stands."),
    field.element, button("Save and use these colours", save, { class: "primary large" }));
}

/** Without a `view`, it only shows them. The first has the outline of the board that was read. */
export function openPhotos(session, view) {
  const list = html("div", { class: "photos" });
  const remove = (photo) => reporting(() =>
    reading(session, (path, revision, options) => api("DELETE", `${path}/photos/${photo.id}?revision=${revision}`, undefined, options)));
  const dialog = openDialog("Photos", list, view && [
    html("p", { class: "quiet small" }, "A view from another side sees what this one hides. ",
      view.readsCorners ? "The board is then read afresh; Undo brings your corrections back." : "Your corrections and answers stay."),
    html("div", { class: "actions" }, photoButtons(addView(session), { choose: "Add a photo or film", films: true })),
    html("div", { class: "actions" },
      view.readsCorners ? button([icon("corners"), "Corners"], () => openCorners(session, view)) : canFilm() && filmButton(addView(session)),
      isHost && view.teachesColours && button("Save to a profile", reporting(() => openTeaching(session)))),
  ]);
  whileOpen(dialog, session, () => {
    const { photos, position: { corners } } = session.game;
    showChanged(list, [photos, corners], () => photos.map((photo, index) =>
      html("div", {},
        svg("svg", { viewBox: `0 0 ${photo.width} ${photo.height}`, role: "img", "aria-label": `Photo ${index + 1}` },
          svg("image", { href: photoUrl(photo), width: photo.width, height: photo.height }),
          index === 0 && corners && svg("path", { class: "outline", d: polygonPath(corners) })),
        view && photos.length > 1 && button(icon("bin"), remove(photo), { "aria-label": `Remove photo ${index + 1}` }))));
  });
}
