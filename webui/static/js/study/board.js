// A position to look at, not to touch.

import { html } from "../dom.js";

/** docs/architecture.md lists what `marks` may hold. */
export const boardPicture = (view, game, palette, description, marks = {}) =>
  html("div", { class: "board-picture", role: "img", "aria-label": description }, view.picture(game, palette, marks));

/** The game, with these keys of its position changed. */
export const withPosition = (game, position) => ({ ...game, position: { ...game.position, ...position } });
