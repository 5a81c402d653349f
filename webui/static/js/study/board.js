// A position to look at, not to touch.

import { html } from "../dom.js";

/** `marks` may hold `latest` cells, a `placement` with `others` like it, and `fouls`. */
export const boardPicture = (view, position, palette, description, marks = {}) =>
  html("div", { class: "board-picture", role: "img", "aria-label": description },
    view.picture({ position, answer: { violations: marks.fouls ?? [] } }, palette, marks));
