"""From chances to a position. The rules settle doubtful cells only: clear pixels always win."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import cv2
import numpy as np

from blocksight.engine.blokus import Bitboard, Position, Variant, colour_faults
from blocksight.engine.blokus.bitboard import STRIDE, bit
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blokus.nets import EMPTY, HIDDEN, NEVER, STAND_IN

# Costs are in nats: a reading that costs 3 more is 20 times less likely.
FOUL_COST = 3.0
# A cell is reported when another reading of it costs less than this much more.
DOUBT_MARGIN = 4.0
# Past this many close calls the picture is too poor for the rules to help.
MAX_CLOSE_CALLS = 120
# What a spare piece or a fingertip hides is guessed by the rules. More than this is left empty.
MAX_GUESSED_CELLS = 28
TILE_PREFERENCE = 1.5
EDGES = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

Rereading = tuple[float, int, int, int]
"""The added cost, and a cell's row, column and other kind."""


@dataclass(frozen=True, eq=False)
class Decoding:
    position: Position
    kinds: Ints  # the same, as indices into the chances
    doubtful: Mask  # includes the stand-ins
    stand_ins: Mask


def most_likely_position(
    chances: Floats, variant: Variant, margin: float = DOUBT_MARGIN
) -> Decoding:
    """`chances` is as in `Observation`. A cell that the rules change is always reported."""
    costs = -np.log(chances[..., :STAND_IN] + NEVER)
    covered_cost = -np.log(chances[..., STAND_IN] + chances[..., HIDDEN] + NEVER)
    # What may just as well be a tile counts as one, and is flagged.
    covered = covered_cost < costs.min(-1) - TILE_PREFERENCE * (costs.argmin(-1) != EMPTY)
    # Paper is rare, and either way something lies there: the benefit of the doubt is smaller.
    maybe_covered = covered_cost < costs.min(-1) + margin / 2
    # A stand-in is several cells of one paper, and some of them show it less.
    faintly_covered = covered_cost < costs.min(-1) + margin
    for _ in range(2):
        maybe_covered |= faintly_covered & (cv2.dilate(maybe_covered.astype(np.uint8), EDGES) > 0)
    seen = np.where(covered, EMPTY, costs.argmin(-1))
    search = _Search(variant, costs, seen.copy(), bitboard_of(covered), ~covered)
    search.settle(margin)
    doubtful = maybe_covered | (search.kinds != seen)
    for extra, row, column, _ in search.rereadings(margin):
        doubtful[row, column] |= extra < margin
    stand_ins = covered & (chances[..., STAND_IN] > chances[..., HIDDEN])
    if 0 < (hidden := covered & ~stand_ins).sum() <= MAX_GUESSED_CELLS:
        kinds = np.where(hidden, costs.argmin(-1), search.kinds)
        search = _Search(variant, costs, kinds, bitboard_of(stand_ins), hidden)
        search.settle(margin)
    return Decoding(Position(variant, tuple(search.boards[1:])), search.kinds, doubtful, stand_ins)


def bitboard_of(cells: Mask) -> Bitboard:
    rows = np.zeros((len(cells), STRIDE), bool)
    rows[:, : cells.shape[1]] = cells
    return int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")


def patches_touching(cells: Mask, seeds: Mask) -> Mask:
    patches = cv2.connectedComponents((cells | seeds).astype(np.uint8))[1]
    return np.asarray(cells & np.isin(patches, patches[seeds]))


class _Search:
    """A reading, changed a cell at a time while that lowers its cost in pixels and fouls."""

    def __init__(
        self, variant: Variant, costs: Floats, kinds: Ints, covered: Bitboard, visible: Mask
    ) -> None:
        self.costs, self.kinds, self.visible = costs, kinds, visible
        self.boards = [bitboard_of(kinds == kind) for kind in range(costs.shape[-1])]
        self.fouls = cache(
            lambda own: sum(
                fault.certain for fault in colour_faults(own, variant.any_start, covered)
            )
        )

    def settle(self, margin: float) -> None:
        """No cell changes twice. A change is charged one foul at most, so a ring of them can each
        seem to gain."""
        settled: set[tuple[int, int]] = set()
        while True:
            changes = sorted(each for each in self.rereadings(margin) if each[1:3] not in settled)
            best = changes[:1] if changes and changes[0][0] < -1e-6 else self._best_pair(changes)
            if not best:
                return
            for _, row, column, kind in best:
                settled.add((row, column))
                for changed in (self.kinds[row, column], kind):
                    self.boards[changed] ^= bit(row, column)
                self.kinds[row, column] = kind

    def _best_pair(self, changes: Sequence[Rereading]) -> Sequence[Rereading]:
        """Two doubtful tiles that touch, and make a foul that goes only if neither is there."""
        close = [each for each in changes if each[0] < FOUL_COST and each[3] == EMPTY]
        for pair in combinations(close if len(changes) <= MAX_CLOSE_CALLS else (), 2):
            first, second = (each[1:3] for each in pair)
            own = self.boards[self.kinds[first]]
            is_alike = self.kinds[first] == self.kinds[second] and math.dist(first, second) < 2
            if is_alike and self.fouls(own ^ bit(*first) ^ bit(*second)) < self.fouls(own):
                return pair
        return ()

    def rereadings(self, margin: float) -> Iterator[Rereading]:
        """Each change that the pixels leave open."""
        open_to = self.costs - self.costs.min(-1, keepdims=True) < margin + FOUL_COST
        open_to &= self.visible[..., None] & (np.arange(len(self.boards)) != self.kinds[..., None])
        changes = np.argwhere(open_to).tolist()
        for row, column, kind in changes:
            now = self.kinds[row, column]
            extra = float(self.costs[row, column, kind] - self.costs[row, column, now])
            if len(changes) <= MAX_CLOSE_CALLS:
                boards = [self.boards[each] for each in (now, kind) if each != EMPTY]
                added = sum(self.fouls(own ^ bit(row, column)) - self.fouls(own) for own in boards)
                # However many faults one cell makes or mends, it is one mistake by one player.
                extra += FOUL_COST * np.sign(added)
            yield extra, row, column, kind
