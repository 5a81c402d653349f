// The card on which one segment is corrected.

import { button, dropdown, html, icon, segments } from "../../dom.js";
import { holeName, sameHole } from "./edits.js";

const ENDS = [["", "Bare"], ["head", "Head"], ["tail", "Tail"]];

export const archName = (arch, palette) =>
  `${palette.title(arch.colour)}, ${arch.holes.map(holeName).join(" to ")}, height ${arch.height}`;

export const colourChoices = (position, rules, palette) =>
  [...new Set([...position.arches.map(({ colour }) => colour), ...rules.colours, ...rules.more_colours])].map((colour) => [colour, palette.title(colour)]);

/** `actions` has `select(arch or null)` and `moveFoot(index)`. */
export function inspector(draft, rules, palette, arch, actions) {
  const { position } = draft.game;
  const ends = { head: position.heads[arch.colour], tail: position.tails[arch.colour] };
  const heights = Array.from({ length: Math.max(position.levels.length, arch.height) + 1 }, (_, index) => String(index + 1));

  function change(changes) {
    const add = changes && { ...arch, ...changes };
    draft.correct({ remove: arch, add });
    actions.select(add);
  }

  function put(hole, end) {
    const placeOf = (key) => (key === end ? hole : sameHole(ends[key], hole) ? null : ends[key]);
    draft.correct({ colour: arch.colour, head: placeOf("head"), tail: placeOf("tail") });
  }

  const foot = (hole, index) =>
    html("div", { class: "beside", role: "group", "aria-label": `Foot ${holeName(hole)}` },
      segments(`end-${index}`, ENDS, Object.keys(ends).find((key) => sameHole(ends[key], hole)) ?? "", (end) => put(hole, end)),
      button(`Move ${holeName(hole)}`, () => actions.moveFoot(index), { "data-key": `move-${index}` }));

  return [
    html("div", { class: "beside" },
      dropdown("Colour", colourChoices(position, rules, palette), arch.colour, (colour) => change({ colour })),
      dropdown("Height", heights.map((each) => [each, each]), String(arch.height), (height) => change({ height: Number(height) })),
      button(icon("bin"), () => change(null), { "aria-label": "Remove this segment" }),
      button(icon("close"), () => actions.select(null), { "aria-label": "Done with this segment" })),
    arch.holes.map(foot),
  ];
}
