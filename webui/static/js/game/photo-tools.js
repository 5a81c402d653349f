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

export function setUpPhotoTools(session) {
  const { id, photos } = session.game;
  byId("photo-tools").hidden = photos.length === 0;

  const addPhoto = reporting(async (photo) => {
    toast("Reading both photos…");
    await session.replace((revision) => upload(`/games/${id}/photos`, "photo", photo, { fields: { revision } }));
    toast("The photos are combined.");
    scrollTo(0, 0);
  });
  show(byId("more-photos"), photoButtons(addPhoto, { take: "Take a second photo", choose: "Add a second photo" }));

  byId("test-case").addEventListener("click", reporting(async () => {
    await session.settled();
    const { name } = await api("POST", `/games/${id}/test-case`);
    toast(`Saved as test-cases/${name}.jpg in the data folder.`);
  }));
}
