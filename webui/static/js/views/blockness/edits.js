// Corrections to a position, as edits for the game's session.

export const sameHole = (one, other) => String(one) === String(other);
export const standsIn = (arch, hole) => arch.holes.some((foot) => sameHole(foot, hole));
export const inLine = ([row, column], [otherRow, otherColumn]) => (row === otherRow) !== (column === otherColumn);
export const holeName = ([row, column]) => `${row},${column}`;

const sorted = (holes) => [...holes].sort((one, other) => one[0] - other[0] || one[1] - other[1]);
export const sameArch = (one, other) =>
  one.colour === other.colour && one.height === other.height && String(sorted(one.holes)) === String(sorted(other.holes));

const keeping = (ends, keep) => Object.fromEntries(Object.entries(ends).filter(([colour, hole]) => keep(colour, hole)));

/** A record's moves no longer lead to a corrected position, and what was corrected is not in doubt. */
const correction = (arch, change) => ({ position }) => ({
  position: {
    ...position, ...change(position), moves: null,
    doubts: position.doubts.filter(({ colour, holes }) =>
      !(colour === arch.colour && holes.length > 0 && holes.every((hole) => standsIn(arch, hole)))),
  },
});

export const settle = (settled) => ({ position }) => ({
  position: { ...position, doubts: position.doubts.filter((doubt) => !settled.some((each) => JSON.stringify(each) === JSON.stringify(doubt))) },
});

/** Put `next` in the place of `arch`, or remove it. A head or tail on it goes along. */
export const replaceArch = (arch, next) => correction(arch, (position) => {
  const carried = (ends) => {
    const foot = arch.holes.findIndex((hole) => sameHole(hole, ends[arch.colour]));
    if (foot < 0) return ends;
    const others = keeping(ends, (colour) => colour !== arch.colour);
    return next && !(next.colour in others) ? { ...others, [next.colour]: next.holes[foot] } : others;
  };
  const at = position.arches.findIndex((each) => sameArch(each, arch));
  const rest = position.arches.filter((_, index) => index !== at);
  return { arches: next ? [...rest, next] : rest, heads: carried(position.heads), tails: carried(position.tails) };
});

/** To save two taps, an end beside one foot moves to the other. */
export const addArch = (arch) => correction(arch, ({ arches, heads, tails }) => {
  const { colour, holes } = arch;
  const own = arches.filter((each) => each.colour === colour);
  const added = { arches: [...arches, arch] };
  if (!own.length) return { ...added, tails: { ...tails, [colour]: holes[0] }, heads: { ...heads, [colour]: holes[1] } };
  const beside = (one, other) => other && Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) === 1;
  for (const [near, far] of [holes, [...holes].reverse()]) {
    if (beside(near, heads[colour])) return { ...added, heads: { ...heads, [colour]: far } };
    if (beside(near, tails[colour])) return { ...added, tails: { ...tails, [colour]: far } };
  }
  return added;
});

/** `key` is "heads", "tails", or "" for a bare foot. */
export const putEnd = (arch, hole, key) => correction(arch, (position) =>
  Object.fromEntries(["heads", "tails"].map((each) => [each,
    each === key
      ? { ...position[each], [arch.colour]: hole }
      : keeping(position[each], (colour, at) => !(colour === arch.colour && sameHole(at, hole))),
  ])));
