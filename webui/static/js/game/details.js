// The second screen, which the result and the live table share: what opens on request.

import { button, byId, goTo, html, icon, openDialog, showChanged } from "../dom.js";
import { counted, reporting } from "../messages.js";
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

/** `cards()` gives every card, of which `shownCards` are on the first screen. Only what would do something is offered. */
export function showDetails(session, view, rules, palette, { cards, shownCards, moreButtons = [], withUndo = true }) {
  const { game } = session;
  const { id, answer, record, photos, table, final, revision } = game;
  const [notes, isBegun] = [cards().length - shownCards, answer.winners.length > 0];
  const isPlayedOut = Object.values(answer.colours).every((facts) => facts.can_move === false);
  const isInPlay = !final && !answer.finished && (view.hasBoard?.(game) ?? true);
  const items = [
    notes > 0 && ["flag", counted(notes, "more note"), () => openNotes(session, cards)],
    ...moreButtons,
    isInPlay && (isBegun || table) && ["bulb", "Moves and hints", () => openHelp(session, view)],
    record?.moves?.length > 0 && ["history", "Replay", () => openReplay(session, view)],
    photos.length > 0 && !table && ["picture", "Photos", () => openPhotos(session, view)],
    isBegun && ["download", "Export", () => openExports(session, rules)],
    isInPlay && isBegun && ["print", "Exercise", () => goTo(`/games/${id}/exercise`)],
    revision > 1 && ["history", "Earlier versions", () => openVersions(session)],
    final && (table || !isPlayedOut) && ["undo", "Reopen the game", () => session.edit({ final: false })],
    withUndo && session.canUndo && ["undo", "Undo", () => session.undo()],
    session.canRedo && ["redo", "Redo", () => session.redo()],
  ].filter(Boolean);
  showChanged(byId("menu"), [id, items], () =>
    items.map(([picture, label, action]) => button([icon(picture), label], reporting(action), { "data-key": label })));
  byId("save-state").textContent = saveState(session);
}
