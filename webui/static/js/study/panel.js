// The buttons that look into a game: placements, a hint and the replay.

import { paletteOf } from "../colours.js";
import { button, dropdown, html, icon, showChanged } from "../dom.js";
import { reporting } from "../messages.js";
import { openHint, openPlacements } from "./placements.js";
import { openReplay } from "./replay.js";

/** `due` is the colour to move, if that is known. */
export function showStudy(container, session, view, due) {
  const { answer, hints, record, position } = session.game;
  const palette = paletteOf(position.tile_names);
  const colours = view.mayMove(answer);
  const [isOpen, hasMoves] = [!answer.finished && colours.length > 0, record?.moves?.length > 0];
  container.hidden = !isOpen && !hasMoves;
  showChanged(container, [session.game.id, colours.map(palette.name), due, hints, isOpen, hasMoves], () => {
    let colour = due ?? colours.find((each) => answer.colours[each]?.can_move) ?? colours[0];
    const opening = (open) => reporting(async () => {
      await session.settled();
      await open(session.game, view, palette, colour);
    });
    const allowHints = ({ target }) => session.edit(() => ({ hints: target.checked }));
    return [
      html("h2", {}, isOpen ? "Help and replay" : "Replay"),
      isOpen && dropdown("For", colours.map((each) => [each, palette.title(each)]), colour, (chosen) => (colour = chosen)),
      html("div", { class: "row" },
        isOpen && button("Can I still move?", opening(openPlacements), { "data-key": "placements" }),
        isOpen && hints && button([icon("bulb"), "Hint"], opening(openHint), { "data-key": "hint" }),
        hasMoves && button([icon("history"), "Replay"], opening(openReplay), { "data-key": "replay" })),
      isOpen && html("label", { class: "tick" },
        html("input", { type: "checkbox", checked: hints, "data-key": "hints", onchange: allowHints }), "Allow hints in this game"),
    ];
  });
}
