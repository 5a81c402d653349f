// Correcting a followed game. The edits are sent together: half a repainted piece would be a foul.

import { paletteOf } from "../colours.js";
import { button, html, openDialog } from "../dom.js";

export function openCorrection(session, view) {
  const [doubts, board] = [html("div", { class: "stack" }), html("div", { class: "stack" })];
  const edits = [];
  const draft = {
    game: session.game,
    edit(change) {
      edits.push(change);
      draft.game = { ...draft.game, ...change(draft.game) };
      draw();
      return true;
    },
  };
  const editor = view.mount({ board, doubts, session: draft });
  const draw = () => editor.update(paletteOf(draft.game.position.tile_names));
  // Made again on the game as it is by then, since the referee may have seen another move.
  const apply = () => {
    session.edit((game) => ({ position: edits.reduce((now, edit) => ({ ...now, ...edit(now) }), game).position }));
    dialog.close();
  };
  const dialog = openDialog("Make it match the real board", doubts, board, button("Done", apply, { class: "primary large" }));
  draw();
}
