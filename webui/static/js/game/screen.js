// The game page: one session, drawn by the game's view and the shared panels.

import { api, apiUrl } from "../api.js";
import { paletteOf } from "../colours.js";
import { byId, html, icon, show } from "../dom.js";
import { showEnding, showNotices, showSaveTrouble } from "./notices.js";
import { openCornerDialog, setUpPhotoTools } from "./photo-tools.js";
import { playersForm } from "./players-form.js";
import { GameSession } from "./session.js";
import { showStudy } from "../study/panel.js";
import { sharePicture } from "./share-picture.js";
import { reporting, toast } from "../messages.js";
import { headline, showScores, showVerdict } from "../score-panel.js";
import { loadView } from "../views/index.js";

const EXPORT_LABELS = { json: "JSON", csv: "CSV", blksgf: "Pentobi" };

function setUpUndo(session) {
  byId("undo").addEventListener("click", () => session.undo());
  byId("redo").addEventListener("click", () => session.redo());
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input[type=text]");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) session.redo();
    else session.undo();
  });
}

function setUpExports(session, rules, view) {
  // Fetched, not just linked, so that the file holds the last edit and a refusal can be shown.
  const link = (format) => {
    const path = `/games/${session.game.id}/export.${format}`;
    const onclick = reporting(async (event) => {
      event.preventDefault();
      await session.settled();
      await api("GET", path);
      html("a", { href: apiUrl(path), download: true }).click();
    });
    return html("a", { class: "button", href: apiUrl(path), onclick }, icon("download"), EXPORT_LABELS[format] ?? format);
  };
  show(byId("exports"), rules.exports.map(link));
  byId("share").addEventListener("click", async () => {
    await session.settled();
    const palette = paletteOf(session.game.position.tile_names);
    await sharePicture(session.game, palette, view.picture(session.game, palette));
  });
}

/** Wrap `draw` so that notices coming and going above the board do not move it under a finger. */
function holdingStill(board, draw) {
  let isInUse = false;
  for (const type of ["pointerdown", "keydown"]) {
    document.addEventListener(type, (event) => (isInUse = board.contains(event.target)), { capture: true });
  }
  return () => {
    const before = board.getBoundingClientRect().top;
    draw();
    if (isInUse) scrollBy(0, board.getBoundingClientRect().top - before);
  };
}

async function offerKnownPlayers() {
  const { players } = await api("GET", "/players");
  const names = [...new Set(players.map(({ name }) => name))];
  document.body.append(html("datalist", { id: "known-players" }, names.map((value) => html("option", { value }))));
}

export async function openGame(id) {
  const [first, { games }] = await Promise.all([api("GET", `/games/${id}`), api("GET", "/rules")]);
  const rules = games[first.game];
  const view = (await loadView(first.game)).createView(rules);
  const session = new GameSession(first);
  const moveCorners = () => openCornerDialog(session, view.guideCells);
  const board = view.mount({ board: byId("board"), doubts: byId("doubts"), session, moveCorners });
  const showPlayers = playersForm(byId("players"), session, rules, view);

  function draw() {
    const { game } = session;
    const palette = paletteOf(game.position.tile_names);
    document.title = `${headline(game.answer, game.players, palette)} · blocksight`;
    showVerdict(byId("verdict"), game, palette);
    showNotices(byId("notices"), session, view, board.pointAt);
    board.update(palette);
    showScores(byId("scores"), game, palette, view);
    showEnding(byId("stop"), session, palette);
    showPlayers(palette);
    showStudy(byId("study"), session, view);
    Object.assign(byId("to-table"), { href: `/live/${game.table}`, hidden: !game.table });
    showSaveTrouble(byId("save-trouble"), session);
    byId("undo").disabled = !session.canUndo;
    byId("redo").disabled = !session.canRedo;
    byId("save-state").textContent = session.trouble || session.clash ? "Not saved" : session.isSaved ? "Saved" : "Saving…";
  }

  session.addEventListener("change", holdingStill(byId("board").parentElement, draw));
  session.addEventListener("news", () => toast(session.game.table ? "The game has moved on." : "Updated with a change from another phone."));
  addEventListener("beforeunload", (event) => {
    if (!session.isSaved) event.preventDefault();
  });
  setUpUndo(session);
  setUpPhotoTools(session, view);
  setUpExports(session, rules, view);
  byId("game").hidden = false;
  draw();
  await offerKnownPlayers();
}
