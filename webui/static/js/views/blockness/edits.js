// Corrections to a position. They say only what the player did: the rules are the server's.

export const sameHole = (one, other) => String(one) === String(other);
export const standsIn = (arch, hole) => arch.holes.some((foot) => sameHole(foot, hole));
export const inLine = ([row, column], [otherRow, otherColumn]) => (row === otherRow) !== (column === otherColumn);
export const holeName = ([row, column]) => `${row},${column}`;

export const samePlace = (one, other) => one.holes.every((hole) => standsIn(other, hole));

const keeping = (ends, keep) => Object.fromEntries(Object.entries(ends).filter(([colour, hole]) => keep(colour, hole)));

/**
 * The position after one correction. {remove, add} takes out or puts in a segment, and the server
 * then carries heads and tails along. {colour, head, tail} places them by hand. {settles: true}
 * takes every doubt off, and {overOwnEnd} chooses that rule.
 */
export function corrected(position, { remove, add, colour, head, tail, settles, overOwnEnd }) {
  if (settles) return { ...position, doubts: [] };
  if (overOwnEnd) return { ...position, over_own_end: overOwnEnd };
  const following = position.ends_follow ?? [];
  if (colour) {
    const put = (ends, hole) => ({ ...keeping(ends, (each) => each !== colour), ...(hole && { [colour]: hole }) });
    return { ...position, heads: put(position.heads, head), tails: put(position.tails, tail), ends_follow: following.filter((each) => each !== colour) };
  }
  const changed = [remove, add].filter(Boolean);
  const others = position.arches.filter((arch) => !changed.some((each) => samePlace(each, arch)));
  return {
    ...position,
    arches: add ? [...others, add] : others,
    ends_follow: [...new Set([...following, ...changed.map((arch) => arch.colour)])],
  };
}
