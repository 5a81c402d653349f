// A line for each colour, move by move.

import { RIM, polygonPath } from "../colours.js";
import { html, svg } from "../dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 110, 24, 10, 9, 16];

/** `values` holds {colour: number} for each step. Returns the element, and `pointAt(step)`. */
export function chart(title, values, palette) {
  const colours = Object.keys(values.at(-1));
  const most = Math.max(1, ...values.flatMap(Object.values));
  const x = (step) => LEFT + ((WIDTH - LEFT - RIGHT) * step) / Math.max(1, values.length - 1);
  const y = (value) => HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * value) / most;
  const label = (text, atX, atY, anchor) => svg("text", { x: atX, y: atY, "text-anchor": anchor }, String(text));
  const line = (colour) => {
    const points = values.map((each, step) => `${x(step)},${y(each[colour])}`).join(" ");
    return [[RIM, 3.5], [palette.look(colour).paint, 2.5]].map(([stroke, width]) =>
      svg("polyline", { points, fill: "none", stroke, "stroke-width": width, "stroke-linejoin": "round" }));
  };
  const now = svg("g");
  const figures = html("div", { class: "row small" });
  const picture = svg("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
    svg("path", { class: "axis", d: `M${LEFT} ${TOP}V${y(0)}H${WIDTH - RIGHT}` }),
    label(most, LEFT - 5, TOP + 4, "end"), label(0, LEFT - 5, y(0), "end"), label(`move ${values.length - 1}`, WIDTH - RIGHT, HEIGHT - 3, "end"),
    colours.map(line), now);

  function pointAt(step) {
    const marker = (colour) => {
      const { paint, ink, symbol } = palette.look(colour);
      return svg("g", { transform: `translate(${x(step)} ${y(values[step][colour])}) scale(15)` },
        svg("circle", { r: 0.45, fill: paint, stroke: RIM, "stroke-width": 0.05 }), symbol.length > 0 && svg("path", { d: polygonPath(symbol), fill: ink }));
    };
    now.replaceChildren(svg("path", { class: "now", d: `M${x(step)} ${TOP}V${y(0)}` }), ...colours.map(marker));
    figures.replaceChildren(...colours.map((colour) =>
      html("span", { class: "tally" }, palette.swatch(colour), html("span", { class: "unseen" }, `${palette.name(colour)} `), values[step][colour])));
  }
  return { element: html("section", {}, html("h3", {}, title), picture, figures), pointAt };
}
