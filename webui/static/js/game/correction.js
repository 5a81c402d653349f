// Correcting the board, on a screen of its own. Nothing is stored until Save: half a repainted
// piece would be a foul.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, html, icon, showChanged } from "../dom.js";
import { confirming } from "../messages.js";
import { tallies } from "../result.js";
import { whileOpen } from "./session.js";

/** `cell` is where to start. */
export function openCorrection(session, view, cell) {
  const [made, undone] = [[], []];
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
    draw();
    const corrections = edition();
    if (!made.length || judged.corrections === corrections) return;
    const preview = await api("POST", `/games/${session.game.id}/preview`, { position: literal() }).catch(() => null);
    if (!preview || corrections !== edition()) return;
    judged = { ...preview, corrections };
    draw();
  }

  const step = (from, to) => () => {
    to.push(...from.splice(-1));
    changed();
  };
  const [undo, redo] = [step(made, undone), step(undone, made)];
  const save = (...more) => () => {
    if (made.length + more.length) session.edit({ board: [...made, ...more] });
    dialog.close();
  };
  function leave(event) {
    event.preventDefault();
    if (made.length) confirming("Drop your corrections?", "They have not been saved.", "Drop them", () => dialog.close());
    else dialog.close();
  }
  function onkeydown(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    (event.shiftKey ? redo : undo)();
  }

  const [score, ending] = [html("div", { class: "row small", role: "status" }), html("div", { class: "actions" })];
  const undoButton = button(icon("undo"), undo, { "aria-label": "Undo", "data-repeats": true });
  const editor = view.editor(draft, cell);
  const dialog = html("dialog", { class: "correction", "aria-label": "Correct the board", oncancel: leave, onkeydown, onclose: () => dialog.remove() },
    html("div", { class: "dialog-head" }, score, undoButton, button(icon("close"), leave, { class: "plain", "aria-label": "Close" })),
    editor.board, editor.tools, ending);

  function draw() {
    const { game } = draft;
    const palette = paletteOf(game.position.tile_names);
    const hasDoubts = view.hasDoubts(game.position);
    editor.update(palette);
    undoButton.disabled = !made.length;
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
}
