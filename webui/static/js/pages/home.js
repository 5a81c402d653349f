import { api, upload } from "../api.js";
import { cornerEditor } from "../corner-editor.js";
import { button, byId, dropdown, html, show } from "../dom.js";
import { notice, reporting } from "../messages.js";
import { acceptDropAndPaste, photoButtons } from "../photo-sources.js";
import { hasView, loadView } from "../views/index.js";

const STAGES = { start: ["start", "by-hand"], reading: ["reading"], noBoard: ["no-board"] };

const allRules = api("GET", "/rules").then(({ games }) => Object.values(games).filter(({ name }) => hasView(name)));
const viewOf = async (rules) => (await loadView(rules.name)).createView(rules);
const emptyBoard = async (rules) => ({ ...rules.empty, tile_names: (await viewOf(rules)).tileSets[0] });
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
  const guideCells = async (rules) => (await viewOf(rules)).guideCells;
  let [chosen] = games;
  const editor = cornerEditor(photo, null, await guideCells(chosen));
  const choose = async (name) => {
    chosen = games.find((rules) => rules.name === name);
    editor.setSize(await guideCells(chosen));
  };
  const start = (byHand) => reporting(async () => {
    const corners = editor.corners();
    const board = byHand ? { position: { ...(await emptyBoard(chosen)), corners } } : { corners };
    openGame(await api("POST", "/games", { game: chosen.name, photo: photo.id, ...board }));
  });

  byId("no-board-reason").textContent = reason;
  show(byId("no-board-photo"),
    button("Try another photo", () => enter("start")),
    html("h2", {}, "Or place the corners yourself"),
    html("p", { class: "quiet small" }, "Drag each ring to a corner of the squares, inside the rim."),
    editor.element,
    dropdown("Game", games.map(({ name, title }) => [name, title]), chosen.name, choose),
    button("Read from these corners", start(false), { class: "primary large" }),
    button("Fill it in by hand over the photo", start(true)));
  enter("noBoard");
  byId("no-board").querySelector("h1").focus();
}

show(byId("sources"), photoButtons(score, { large: true }));
acceptDropAndPaste(score);
// Going back restores the page as it was left, in mid-upload.
addEventListener("pageshow", (event) => event.persisted && enter("start"));

await reporting(async () => {
  const startBlank = (rules) => reporting(async () =>
    openGame(await api("POST", "/games", { game: rules.name, position: await emptyBoard(rules) })));
  show(byId("blank-games"), (await allRules).map((rules) => button(rules.title, startBlank(rules))));
})();

// Fetch the result page's code while the photo is being taken. If that fails, it is fetched later.
Promise.allSettled([import("../game/screen.js"), allRules.then((games) => Promise.all(games.map(viewOf)))]);
