// Reading and repainting the cells of a position. A colour of null is an empty cell.

import { COLOUR_OF_LETTER, columnName } from "../../grid-drawing.js";

export const colourAt = ({ grid }, [row, column]) => COLOUR_OF_LETTER[grid[row][column]] ?? null;
export const includes = (cells, [row, column]) => (cells ?? []).some((cell) => cell[0] === row && cell[1] === column);
export const placeOf = ({ grid }, [row, column]) => `Cell ${columnName(column)}${grid.length - row}`;

const without = (cells, removed) => (cells ?? []).filter((cell) => !includes(removed, cell));

/** The cells that the players have yet to check. A stand-in that counts for a colour is settled. */
export const doubtsOf = ({ checks = [] }) => checks.filter(({ stand_in: isStandIn, read_as: colour }) => !(isStandIn && colour));

/**
 * The position after one correction: {cells, colour} paints, {settles: true} takes every doubt
 * off, and {tileNames} renames the tiles. What a player has painted is no longer in doubt.
 */
export function corrected(position, { cells, colour, settles, tileNames }) {
  if (tileNames) return { ...position, tile_names: tileNames };
  const known = settles ? doubtsOf(position).flatMap((check) => check.cells) : cells;
  const letter = Object.keys(COLOUR_OF_LETTER).find((key) => COLOUR_OF_LETTER[key] === colour) ?? ".";
  return {
    ...position,
    grid: position.grid.map((text, row) => [...text].map((old, column) => (includes(cells, [row, column]) ? letter : old)).join("")),
    uncertain: without(position.uncertain, known),
    stand_ins: colour ? position.stand_ins : without(position.stand_ins, known),
    checks: (position.checks ?? []).map((check) => ({ ...check, cells: without(check.cells, known) })).filter((check) => check.cells.length),
  };
}
