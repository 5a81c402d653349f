import { api, upload } from "../api.js";
import { cornerEditor } from "../corner-editor.js";
import { button, byId, dropdown, html, show } from "../dom.js";
import { notice, reporting } from "../messages.js";
import { acceptDropAndPaste, photoButtons } from "../photo-sources.js";
import { hasView, loadView } from "../views/index.js";

const STAGES = { start: ["start", "by-hand"], reading: ["reading"], noBoard: ["no-board"] };

const allRules = api("GET", "/rules").then(({ games }) => Object.values(games).filter(({ name }) => hasView(name)));
const openGame = ({ id }) => location.assign(`/games/${id}`);

function enter(stage) {
  for (const id of Object.values(STAGES).flat()) byId(id).hidden = !STAGES[stage].includes(id);
}

async function score(photo) {
  if (!byId("reading").hidden) return;
  show(byId("problem"));
  enter("reading");
  byId("progress").textContent = "Reading the board…";
  const onBusy = () => (byId("progress").textContent = "Many photos are waiting. Yours goes in as soon as there is room…");
  try {
    openGame(await upload("/games", "photo", photo, { onBusy }));
  } catch (error) {
    if (error.code === "no-board") return offerCorners(error.message, error.body.photo);
    enter("start");
    // A photo just taken exists nowhere else, and the board may be cleared by now.
    const mayPass = error.status === 429 || error.status >= 500 || error.code === "offline";
    show(byId("problem"), notice("bad", null, html("p", {}, error.message), mayPass && button("Send it again", () => score(photo))));
  }
}

async function offerCorners(reason, photo) {
  const games = await allRules;
  const guideCells = async (rules) => (await loadView(rules.name)).createView(rules).guideCells;
  let [chosen] = games;
  const editor = cornerEditor(photo, null, await guideCells(chosen));
  const choose = async (name) => {
    chosen = games.find((rules) => rules.name === name);
    editor.setSize(await guideCells(chosen));
  };
  const start = (read) => reporting(async () =>
    openGame(await api("POST", "/games", { game: chosen.name, photo: photo.id, corners: editor.corners(), read })));

  byId("no-board-reason").textContent = reason;
  show(byId("no-board-photo"),
    button("Try another photo", () => enter("start")),
    html("h2", {}, "Or place the corners yourself"),
    html("p", { class: "quiet small" }, "Drag each ring to a corner of the squares, inside the rim."),
    editor.element,
    dropdown("Game", games.map(({ name, title }) => [name, title]), chosen.name, choose),
    button("Read from these corners", start(true), { class: "primary large" }),
    button("Fill it in by hand over the photo", start(false)));
  enter("noBoard");
  byId("no-board").querySelector("h1").focus();
}

show(byId("sources"), photoButtons(score, { large: true }));
acceptDropAndPaste(score);
// Going back restores the page as it was left, in mid-upload.
addEventListener("pageshow", (event) => event.persisted && enter("start"));

await reporting(async () => {
  const startBlank = (game) => reporting(async () => openGame(await api("POST", "/games", { game })));
  show(byId("blank-games"), (await allRules).map(({ name, title }) => button(title, startBlank(name))));
})();
