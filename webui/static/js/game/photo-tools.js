// Going back to the photo: other corners, a second view, or keeping it as a test case.

import { api, upload } from "../api.js";
import { cornerEditor } from "../corner-editor.js";
import { button, byId, html, openDialog, show } from "../dom.js";
import { notice, reporting, toast } from "../messages.js";
import { photoButtons } from "../photo-sources.js";

export function openCornerDialog(session, guideCells) {
  const { id, photos, position } = session.game;
  const editor = cornerEditor(photos[0], position.corners, guideCells);
  const problem = html("div", { role: "alert" });
  const readAgain = button("Read again", async () => {
    readAgain.disabled = true;
    try {
      await session.replace((revision) => api("POST", `/games/${id}/reread`, { revision, corners: editor.corners() }));
      dialog.close();
      toast("Read again from your corners.");
    } catch (error) {
      show(problem, notice("bad", null, error.message));
      readAgain.disabled = false;
    }
  }, { class: "primary large" });
  const help = html("p", { class: "quiet small" }, "Drag each ring to a corner of the squares, inside the rim, until the lines fit.");
  const dialog = openDialog("Move the corners", help, editor.element, problem, readAgain);
}

async function openProfileDialog(session) {
  const { profile } = await api("GET", "/settings");
  const name = html("input", { type: "text", maxlength: 40, required: true, value: profile ?? "Our set" });
  const problem = html("div", { role: "alert" });
  async function save(event) {
    event.preventDefault();
    try {
      await session.settled();
      await api("POST", `/profiles/${encodeURIComponent(name.value.trim())}/corrections`, { game: session.game.id });
      dialog.close();
      toast("Saved. New photos are read with these colours.");
    } catch (error) {
      show(problem, notice("bad", null, error.message));
    }
  }
  const dialog = openDialog("Save to a profile", html("form", { class: "stack", onsubmit: save },
    html("p", {}, "Every tile in this photo teaches its colour, as the board now stands."),
    html("label", { class: "field" }, html("span", {}, "Profile name"), name),
    problem, html("button", { class: "primary large" }, "Save and use these colours")));
}

export function setUpPhotoTools(session, view) {
  const { id, photos } = session.game;
  byId("photo-tools").hidden = photos.length === 0;

  const addPhoto = reporting(async (photo) => {
    toast("Reading both photos…");
    await session.replace((revision) => upload(`/games/${id}/photos`, "photo", photo, { fields: { revision } }));
    toast("The photos are combined.");
    scrollTo(0, 0);
  });
  show(byId("more-photos"), photoButtons(addPhoto, { take: "Take a second photo", choose: "Add a second photo" }));

  if (!view.teachesColours) byId("teach")?.remove();
  byId("teach")?.addEventListener("click", reporting(() => openProfileDialog(session)));

  byId("test-case").addEventListener("click", reporting(async () => {
    await session.settled();
    const { name } = await api("POST", `/games/${id}/test-case`);
    toast(`Saved as test-cases/${name}.jpg in the data folder.`);
  }));
}
