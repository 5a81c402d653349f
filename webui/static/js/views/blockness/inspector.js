// The card on which one segment is corrected.

import { button, dropdown, html, icon, segments } from "../../dom.js";
import { holeName, putEnd, replaceArch, sameHole } from "./edits.js";

const ENDS = [["", "Bare"], ["heads", "Head"], ["tails", "Tail"]];

export const archName = (arch, palette) =>
  `${palette.title(arch.colour)}, ${arch.holes.map(holeName).join(" to ")}, height ${arch.height}`;

/** `actions` has `select(arch or null)` and `moveFoot(index)`. */
export function inspector(session, rules, palette, arch, actions) {
  const { position } = session.game;
  const change = (changes) => {
    const next = changes && { ...arch, ...changes };
    session.edit(replaceArch(arch, next));
    actions.select(next);
  };
  const colours = [...new Set([...position.arches.map(({ colour }) => colour), ...rules.colours, ...rules.more_colours])];
  const heights = Array.from({ length: Math.max(position.levels.length, arch.height) + 1 }, (_, index) => String(index + 1));
  const foot = (hole, index) =>
    html("div", { class: "board-bar", role: "group", "aria-label": `Foot ${holeName(hole)}` },
      segments(`end-${index}`, ENDS, ENDS.find(([key]) => key && sameHole(position[key][arch.colour], hole))?.[0] ?? "",
        (key) => session.edit(putEnd(arch, hole, key))),
      button(holeName(hole), () => actions.moveFoot(index), { "aria-label": `Move the foot in ${holeName(hole)}`, "data-key": `move-${index}` }));
  return html("div", { class: "stack" },
    html("div", { class: "board-bar" },
      html("h3", { class: "row" }, archName(arch, palette)),
      button(icon("close"), () => actions.select(null), { class: "plain", "aria-label": "Done with this segment" })),
    html("div", { class: "row" },
      dropdown("Colour", colours.map((colour) => [colour, palette.title(colour)]), arch.colour, (colour) => change({ colour })),
      dropdown("Height", heights.map((each) => [each, each]), String(arch.height), (height) => change({ height: Number(height) }))),
    html("p", { class: "quiet small" }, "What each foot carries. Tap its hole's number to move it."),
    arch.holes.map(foot),
    button("Remove this segment", () => change(null)));
}
