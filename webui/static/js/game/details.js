// The second screen, which the result and the live table share: what opens on request.

import { button, byId, html, icon, openDialog, showChanged } from "../dom.js";
import { counted, reporting } from "../messages.js";
import { piecesLeft } from "../result.js";
import { openHelp } from "../study/placements.js";
import { openReplay } from "../study/replay.js";
import { openExports, openVersions } from "./more.js";
import { openPhotos } from "./photos.js";
import { saveState, whileOpen } from "./session.js";

function openNotes(session, cards) {
  const list = html("div", { class: "stack" });
  const dialog = openDialog("Notes on this game", list);
  whileOpen(dialog, session, () => {
    const now = cards();
    if (!now.length) dialog.close();
    showChanged(list, now.map(({ key }) => key), () => now.map(({ build }) => build()));
  });
}

/** `cards()` gives every card, of which `shownCards` are on the first screen. */
export function showDetails(session, view, rules, palette, { cards, shownCards, moreButtons = [] }) {
  const { id, answer, record, photos, table, final } = session.game;
  const [notes, hasMoves] = [cards().length - shownCards, record?.moves?.length > 0];
  const item = (picture, label, action, attributes) => button([icon(picture), label], reporting(action), { "data-key": label, ...attributes });
  showChanged(byId("menu"), [id, notes, hasMoves, photos.length, final, session.canUndo, session.canRedo, moreButtons.map(([, label]) => label)], () => [
    notes > 0 && item("flag", counted(notes, "more note"), () => openNotes(session, cards)),
    moreButtons.map((each) => item(...each)),
    !final && item("bulb", "Moves and hints", () => openHelp(session, view)),
    hasMoves && item("history", "Replay", () => openReplay(session, view)),
    photos.length > 0 && !table && item("picture", "Photos", () => openPhotos(session, view)),
    item("download", "Export", () => openExports(session, rules)),
    html("a", { class: "button", href: `/games/${id}/exercise` }, icon("print"), "Exercise"),
    item("history", "Earlier versions", () => openVersions(session)),
    final && item("undo", "Reopen the game", () => session.edit({ final: false })),
    session.canUndo && item("undo", "Undo", () => session.undo()),
    session.canRedo && item("redo", "Redo", () => session.redo()),
  ]);
  showChanged(byId("pieces"), [answer.colours, answer.sides, answer.tile_names], () => piecesLeft(answer, palette, view));
  byId("save-state").textContent = saveState(session);
}
