// Reading and repainting the cells of a position. A colour of null is an empty cell.

import { COLOUR_OF_LETTER, columnName } from "../../grid-drawing.js";

export const colourAt = ({ grid }, [row, column]) => COLOUR_OF_LETTER[grid[row][column]] ?? null;
export const includes = (cells, [row, column]) => (cells ?? []).some((cell) => cell[0] === row && cell[1] === column);
export const placeOf = ({ grid }, [row, column]) => `Cell ${columnName(column)}${grid.length - row}`;

const without = (cells, removed) => (cells ?? []).filter((cell) => !includes(removed, cell));

/** The edit that takes the doubt off `cells`, leaving them as they were read. */
export const confirm = (cells) => ({ position }) => ({
  position: { ...position, uncertain: without(position.uncertain, cells), stand_ins: without(position.stand_ins, cells) },
});

/** The edit that paints `cells`. What a player has painted is no longer in doubt. */
export const paint = (cells, colour) => (game) => {
  const letter = Object.keys(COLOUR_OF_LETTER).find((key) => COLOUR_OF_LETTER[key] === colour) ?? ".";
  const { position } = confirm(cells)(game);
  const grid = position.grid.map((text, row) =>
    [...text].map((old, column) => (includes(cells, [row, column]) ? letter : old)).join(""));
  // An imported record's verdict is about the board as the record left it.
  const record = String(grid) === String(position.grid) ? position.record : undefined;
  return { position: { ...position, grid, record } };
};

/** What to ask about, as [{cells, isStandIn}]: each patch of stand-in cells, then each other doubt. */
export function doubtsOf({ uncertain, stand_ins: standIns }) {
  const patches = [];
  for (let left = standIns ?? []; left.length; left = without(left, patches.at(-1))) {
    const patch = [left[0]];
    for (const [row, column] of patch) {
      patch.push(...without(left, patch).filter(([y, x]) => Math.abs(y - row) + Math.abs(x - column) === 1));
    }
    patches.push(patch);
  }
  return [
    ...patches.map((cells) => ({ cells, isStandIn: true })),
    ...without(uncertain, standIns).map((cell) => ({ cells: [cell], isStandIn: false })),
  ];
}
