// Correcting the board, on a screen of its own. Nothing is stored until Save: half a repainted
// piece would be a foul. Until then the work waits in this browser, through Back or a reload.

import { paletteOf } from "../colours.js";
import { button, html, icon, showChanged } from "../dom.js";
import { confirming, reporting, toast } from "../messages.js";
import { tallies } from "../result.js";
import { whileOpen } from "./session.js";

const keyOf = ({ id, game, photos }) => `correcting-${id ?? photos[0]?.url ?? game}`;

/** Whether corrections to `game` were left neither saved nor dropped. */
export const hasLeftCorrections = (game) => keyOf(game) in localStorage;

/** `cell` is where to start. Save calls `keep(corrections, close)`. */
export function openCorrection(session, view, cell, keep = (board, close) => close(session.edit({ board }))) {
  const key = keyOf(session.game);
  const [made, undone] = [JSON.parse(localStorage.getItem(key)) ?? [], []];
  let judged = { corrections: null };
  const literal = () => made.reduce((position, each) => view.corrected(position, each), session.game.position);
  const edition = () => JSON.stringify([made, session.game.revision]);
  const draft = {
    /** As the server would store it or, until that is known, just as it was corrected. */
    get game() {
      const { position, answer } = judged.corrections === edition() ? judged : { position: literal(), answer: judged.answer };
      return { ...session.game, position, answer: (made.length && answer) || session.game.answer };
    },
    correct(correction) {
      made.push(correction);
      undone.length = 0;
      changed();
    },
  };

  async function changed() {
    if (made.length) localStorage.setItem(key, JSON.stringify(made));
    else localStorage.removeItem(key);
    draw();
    const corrections = edition();
    if (!made.length || judged.corrections === corrections) return;
    const preview = await session.preview({ position: literal() }).catch(() => null);
    if (!preview || corrections !== edition()) return;
    judged = { ...preview, corrections };
    draw();
  }

  const step = (from, to) => () => {
    to.push(...from.splice(-1));
    changed();
  };
  const [undo, redo] = [step(made, undone), step(undone, made)];
  function close() {
    localStorage.removeItem(key);
    made.length = 0;
    dialog.close();
  }
  const save = (...more) => reporting(() => (made.length + more.length ? keep([...made, ...more], close) : close()));
  function leave(event) {
    event.preventDefault();
    if (made.length) confirming("Drop your corrections?", "They have not been saved.", "Drop them", close);
    else close();
  }
  function onkeydown(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    (event.shiftKey ? redo : undo)();
  }

  const [score, ending] = [html("div", { class: "row small", role: "status" }), html("div", { class: "actions" })];
  const undoButton = button(icon("undo"), undo, { "aria-label": "Undo", "data-repeats": true });
  const redoButton = button(icon("redo"), redo, { "aria-label": "Redo", "data-repeats": true });
  const editor = view.editor(draft, cell);
  const dialog = html("dialog", { class: "correction", "aria-label": "Correct the board", oncancel: leave, onkeydown, onclose: () => dialog.remove() },
    html("div", { class: "dialog-head" }, score, undoButton, redoButton, button(icon("close"), leave, { class: "plain", "aria-label": "Close" })),
    editor.board, editor.tools, ending);

  function draw() {
    const { game } = draft;
    const palette = paletteOf(game.position.tile_names);
    const hasDoubts = view.hasDoubts(game.position);
    editor.update(palette);
    [undoButton.disabled, redoButton.disabled] = [!made.length, !undone.length];
    showChanged(score, game.answer.sides, () => tallies(game.answer, palette));
    showChanged(ending, hasDoubts, () => [
      hasDoubts && button("The rest is right", save({ settles: true })),
      button("Save", save(), { class: "primary", "data-key": "save" }),
    ]);
  }

  document.body.append(dialog);
  dialog.showModal();
  whileOpen(dialog, session, changed);
  editor.board.querySelector("[tabindex]").focus();
  if (made.length) toast("Your corrections are as you left them, and not saved yet.");
}
