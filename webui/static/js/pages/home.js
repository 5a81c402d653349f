import { addAll, showAgain } from "../adding/batch.js";
import { chooseAndEnter, createGame, enterByHand, resumeByHand } from "../adding/by-hand.js";
import { refusal } from "../adding/refusal.js";
import { api } from "../api.js";
import { cornerEditor } from "../corner-editor.js";
import { button, byId, dropdown, goTo, html, icon, show } from "../dom.js";
import { usualSeating } from "../game/seating.js";
import { sendLeftEdits } from "../game/session.js";
import { loading, progressBar, reporting } from "../messages.js";
import { acceptDropAndPaste, canFilm, filmButton, photoButtons } from "../photo-sources.js";
import { sendNewGame } from "../uploads.js";
import { loadView } from "../views/index.js";

const STAGES = ["start", "reading", "no-board", "many"];

let games = null;
const allRules = async () => (games ??= (await api("GET", "/rules")).games);
const openGame = ({ id, already_here: wasHere }) => goTo(`/games/${id}${wasHere ? "#again" : ""}`);

function enter(stage) {
  for (const id of STAGES) byId(id).hidden = id !== stage;
  byId(stage).querySelector("h1")?.focus();
}

async function score(photo) {
  const [stop, progress] = [new AbortController(), progressBar("Sending")];
  show(byId("problem"));
  show(byId("reading"), progress.element, button("Cancel", () => stop.abort()));
  enter("reading");
  try {
    await openGame(await sendNewGame(photo, { fields: { seating: usualSeating() }, signal: stop.signal, tell: progress.tell }));
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    enter("start");
    // A photo just taken exists nowhere else, and the board may be cleared by now.
    show(byId("problem"), refusal(error, games, { retry: error.mayPass && (() => score(photo)), restored: openGame }));
    if (error.body.photo) await reporting(offerCorners)(error.message, error.body.photo);
  }
}

async function offerCorners(reason, photo) {
  const all = Object.values(await allRules());
  const editor = cornerEditor(photo, null, 0);
  async function choose(name) {
    const view = await loadView(games[name]);
    const read = reporting(() => createGame({ game: name, photo: photo.id, corners: editor.corners() }));
    editor.setSize(view.guideCells);
    show(ways,
      view.readsCorners && button("Read from these corners", read, { class: "primary" }),
      button("Enter by hand", reporting(() => enterByHand(games[name], { photo, corners: editor.corners() }))));
    corners.hidden = !view.readsCorners;
  }
  const ways = html("div", { class: "stack" });
  const corners = html("div", { class: "stack" }, html("p", { class: "small" }, "Or drag each ring to a corner of the board, inside its rim."), editor.element);
  byId("no-board-reason").textContent = reason;
  show(byId("no-board-photo"),
    button("Try another photo", () => enter("start", show(byId("problem")))),
    dropdown("Game", all.map(({ name, title }) => [name, title]), all[0].name, choose), corners, ways);
  await choose(all[0].name);
  enter("no-board");
}

const take = reporting(async (...files) => {
  if (!byId("reading").hidden || !byId("many").hidden) return;
  if (files.length === 1) return score(files[0]);
  await allRules();
  enter("many");
  await addAll(files, games);
});

show(byId("sources"), photoButtons(take, { choose: "Choose photos or a film", large: true, multiple: true, films: true }), canFilm() && filmButton(take));
byId("no-photo").append(button([icon("brush"), "Enter by hand"], reporting(async () => chooseAndEnter(await allRules()))));
acceptDropAndPaste(take);
// A link to the page itself keeps its place in the history, and would show the last batch again.
addEventListener("click", ({ target }) => target.closest('a[href="/"]') && history.replaceState(null, ""));

await loading(async () => {
  await sendLeftEdits(await allRules());
  if (history.state?.batch && byId("many").hidden) {
    await showAgain(history.state.batch, games);
    enter("many");
  }
  // Fetch the result page's code while the photo is being taken. If that fails, it is fetched later.
  Promise.allSettled([import("../game/screen.js"), ...Object.values(games).map(loadView)]);
  await resumeByHand(games);
});
