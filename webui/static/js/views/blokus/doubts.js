// The cells that the reader was not sure of, one at a time, each settled by one tap.

import { button, html, showChanged } from "../../dom.js";
import { notice } from "../../messages.js";
import { colourAt, confirm, doubtsOf, paint, placeOf } from "./cells.js";
import { closeUp, colourButtons } from "./close-up.js";

export function showDoubts(container, session, rules, palette) {
  const { game } = session;
  const doubts = doubtsOf(game.position);
  const hadFocus = container.contains(document.activeElement);
  showChanged(container, [doubts, game.position.corners, game.position.tile_names], () => {
    if (!doubts.length) return null;
    const [{ cells, isStandIn }] = doubts;
    const read = colourAt(game.position, cells[0]);
    const question = isStandIn
      ? "This does not look like a tile. Which colour does it stand in for?"
      : `${placeOf(game.position, cells[0])} looks ${read ? palette.name(read) : "empty"}. Tap what it is.`;
    const acceptAll = () => session.edit(confirm(doubts.flatMap((doubt) => doubt.cells)));
    return notice("warn", null,
      html("div", { class: "cell-card" },
        closeUp(game, cells, palette),
        html("div", { "aria-live": "polite" },
          html("h2", {}, doubts.length === 1 ? "One thing to check" : `${doubts.length} things to check`),
          html("p", {}, question))),
      colourButtons("What is there", rules.colours, palette, isStandIn ? undefined : read,
        (colour) => session.edit(paint(cells, colour))),
      doubts.length > 1 && button("All are right as shown", acceptAll, { "data-key": "accept" }));
  });
  if (hadFocus && !doubts.length) document.querySelector("main").focus({ preventScroll: true });
}
