// How each colour looks: its paint, and a symbol for those who cannot tell the paints apart.

import { svg } from "./dom.js";

// Symbols are polygons round (0, 0), in cells.
const around = (count, radius, start = -0.25) =>
  Array.from({ length: count }, (_, index) => {
    const angle = 2 * Math.PI * (start + index / count);
    return [radius(index) * Math.cos(angle), radius(index) * Math.sin(angle)];
  });
const DOT = around(14, () => 0.2);
const TRIANGLE = [[0, -0.25], [0.26, 0.2], [-0.26, 0.2]];
const DIAMOND = around(4, () => 0.27);
const SQUARE = around(4, () => 0.26, 0.125);
const STAR = around(10, (index) => (index % 2 ? 0.13 : 0.3));
const BAR = [[-0.28, -0.09], [0.28, -0.09], [0.28, 0.09], [-0.28, 0.09]];
const PLUS = [[-1, -3], [1, -3], [1, -1], [3, -1], [3, 1], [1, 1], [1, 3], [-1, 3], [-1, 1], [-3, 1], [-3, -1], [-1, -1]]
  .map(([x, y]) => [x * 0.085, y * 0.085]);
const swapped = (polygon) => polygon.map(([x, y]) => [y, x]);
const upsideDown = (polygon) => polygon.map(([x, y]) => [x, -y]);

const DARK = "#1b1f27";
const LIGHT = "#ffffff";
const LOOKS = {
  blue: { paint: "#2f6fe4", ink: LIGHT, symbol: DOT },
  yellow: { paint: "#f4c020", ink: DARK, symbol: TRIANGLE },
  red: { paint: "#dc3a3a", ink: LIGHT, symbol: DIAMOND },
  green: { paint: "#1c8a4c", ink: LIGHT, symbol: PLUS },
  purple: { paint: "#8a4fd3", ink: LIGHT, symbol: STAR },
  orange: { paint: "#f5872a", ink: DARK, symbol: SQUARE },
  black: { paint: "#111318", ink: LIGHT, symbol: BAR },
  white: { paint: "#ffffff", ink: DARK, symbol: upsideDown(TRIANGLE) },
  pink: { paint: "#f28bc0", ink: DARK, symbol: swapped(BAR) },
  brown: { paint: "#85582f", ink: LIGHT, symbol: swapped(TRIANGLE) },
};
const UNKNOWN = { paint: "#8691a3", ink: DARK, symbol: [] };
export const RIM = "#7b8698";

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const polygonPath = (points) => `M${points.map(([x, y]) => `${+x.toFixed(2)} ${+y.toFixed(2)}`).join("L")}Z`;

/**
 * The colours of one game. `tileNames` maps the API's colours to what lies on the table,
 * as in Duo, where "blue" is purple or black.
 */
export function paletteOf(tileNames) {
  const name = (colour) => tileNames?.[colour] ?? colour;
  const look = (colour) => LOOKS[name(colour)] ?? UNKNOWN;
  return {
    name,
    look,
    title: (colour) => capitalised(name(colour)),
    /** A tile as an icon; null is an empty cell. */
    swatch(colour) {
      const { paint, ink, symbol } = colour ? look(colour) : { paint: "none", symbol: [] };
      return svg("svg", { class: "swatch", viewBox: "-0.5 -0.5 1 1", "aria-hidden": "true" },
        svg("rect", {
          x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.18,
          fill: paint, stroke: RIM, "stroke-width": colour ? 0.03 : 0.06, "stroke-dasharray": !colour && "0.14 0.1",
        }),
        symbol.length > 0 && svg("path", { d: polygonPath(symbol), fill: ink }));
    },
  };
}
