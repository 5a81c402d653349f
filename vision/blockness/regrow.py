"""Growing one monster anew, joint by joint: a beam search that changes many arches at once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from blocksight.engine.blockness import Hole
from blocksight.engine.blockness.position import neighbours
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.search import (
    FIGURE_AT_JOINT_COST,
    SCORE_UNIT,
    SEGMENTS_PER_COLOUR,
    Scene,
    Search,
    score_of,
)

BEAM_WIDTH = 30
SEEDS = 3
CHILDREN = 14  # tried for each end of each chain
CHAINS_TRIED = 10
# An arch that fits the picture worse than this is not worth any joint that it could make.
WORST_GAIN = -100.0


@dataclass(frozen=True, eq=False)
class _Chain:
    gain: float
    spans: frozenset[int]
    ends: tuple[Hole, ...]
    front: Ints
    blocked: Mask


@dataclass(frozen=True, eq=False)
class _Continuations:
    """The spans with a foot next to one hole, and all their samples end to end."""

    spans: Ints
    far_feet: list[Hole]
    starts: Ints
    pixels: Ints
    packed: Ints
    priors: Floats


def with_monsters_regrown(search: Search, scene: Scene) -> Scene:
    """The best of `scene` and its rivals in which one colour is a single unbroken chain."""
    for colour in sorted({colour for _, colour in scene}):
        scene = max([scene, *regrown(search, scene, colour)], key=search.worth)
    return scene


def regrown(search: Search, scene: Scene, colour: int) -> list[Scene]:
    others = frozenset(choice for choice in scene if choice[1] != colour)
    surest = sorted(scene - others, key=lambda choice: search.worth(scene - {choice}))[:SEEDS]
    chains = _Grower(search, others, colour).chains([span for span, _ in surest])
    best = sorted(chains, key=lambda chain: -chain[0])[:CHAINS_TRIED]
    return [others.union((span, colour) for span in spans) for _, spans in best]


class _Grower:
    def __init__(self, search: Search, others: Scene, colour: int) -> None:
        self._search, self._colour = search, colour
        pool, front = search.pool, search.layers(sorted(others))[1]
        blocked = np.zeros(len(pool.spans), bool)
        for span, _ in others:
            blocked |= search.blocked_by(span)
        self._root = _Chain(0.0, frozenset(), (), front, blocked)
        self._packed = search.packed(slice(None), colour)
        changes = _changes(self._packed, front[pool.pixels])
        self._gains = np.bincount(pool.owners, changes, len(pool.spans)) + search.own
        self._by_foot: dict[Hole, list[tuple[int, Hole]]] = defaultdict(list)
        is_usable = (self._gains > WORST_GAIN) & ~blocked & (np.diff(pool.starts) > 0)
        for span in np.flatnonzero(is_usable).tolist():
            for near, far in (search.feet[span], search.feet[span][::-1]):
                self._by_foot[near].append((span, far))
        self._carriers: dict[Hole, list[int]] = defaultdict(list)
        for span, holes in enumerate(search.figures):
            for hole in holes:
                self._carriers[hole].append(span)
        self._continuations: dict[Hole, _Continuations | None] = {}

    def chains(self, seeds: list[int]) -> Iterator[tuple[float, frozenset[int]]]:
        feet = self._search.feet
        beam = [self._longer(self._root, self._gains[span], span, feet[span]) for span in seeds]
        for _ in range(SEGMENTS_PER_COLOUR - 1):
            yield from ((chain.gain, chain.spans) for chain in beam)
            beam = self._next(beam)
        yield from ((chain.gain, chain.spans) for chain in beam)

    def _next(self, beam: list[_Chain]) -> list[_Chain]:
        """Only the best chain between two ends is kept, which leaves room for unlikely turns."""
        best: dict[frozenset[Hole], tuple[float, _Chain, int]] = {}
        for chain in beam:
            for end, other_end in (chain.ends, chain.ends[::-1]):
                for gain, span, far in self._children(chain, end):
                    ends = frozenset((other_end, far))
                    if ends not in best or gain > best[ends][0]:
                        best[ends] = gain, chain, span
        kept = sorted(best.items(), key=lambda each: -each[1][0])[:BEAM_WIDTH]
        return [self._longer(chain, gain, span, tuple(ends)) for ends, (gain, chain, span) in kept]

    def _children(self, chain: _Chain, end: Hole) -> Iterator[tuple[float, int, Hole]]:
        if end not in self._continuations:
            self._continuations[end] = self._gather(end)
        if not (ways := self._continuations[end]):
            return
        changes = _changes(ways.packed, chain.front[ways.pixels])
        gains = chain.gain + np.add.reduceat(changes, ways.starts) + ways.priors
        if not chain.spans.isdisjoint(self._carriers[end]):
            gains -= FIGURE_AT_JOINT_COST
        free = np.flatnonzero(~chain.blocked[ways.spans])
        best = free[np.argsort(-gains[free])[:CHILDREN]]
        far_feet = [ways.far_feet[at] for at in best.tolist()]
        yield from zip(gains[best].tolist(), ways.spans[best].tolist(), far_feet, strict=True)

    def _gather(self, end: Hole) -> _Continuations | None:
        search, pool = self._search, self._search.pool
        ways = [(*way, near) for near in neighbours(end) for way in self._by_foot.get(near, ())]
        if not ways:
            return None
        spans = np.array([span for span, _, _ in ways])
        entries = np.concatenate([np.arange(*pool.starts[span : span + 2]) for span in spans])
        sizes = np.diff(pool.starts)[spans]
        under_figure = np.array([near in search.figures[span] for span, _, near in ways])
        return _Continuations(
            spans,
            [far for _, far, _ in ways],
            np.cumsum(sizes) - sizes,
            pool.pixels[entries],
            self._packed[entries],
            search.own[spans] - FIGURE_AT_JOINT_COST * under_figure,
        )

    def _longer(self, chain: _Chain, gain: float, span: int, ends: tuple[Hole, ...]) -> _Chain:
        pixels, packed = self._search.drawn((span, self._colour))
        front = chain.front.copy()
        front[pixels] = np.maximum(front[pixels], packed)
        blocked = chain.blocked | self._search.blocked_by(span)
        return _Chain(gain, chain.spans | {span}, ends, front, blocked)


def _changes(packed: Ints, front: Ints) -> Floats:
    """What each sample gains if the new surface is drawn too."""
    return np.asarray((score_of(packed) - score_of(front)) * (packed > front) * SCORE_UNIT)
