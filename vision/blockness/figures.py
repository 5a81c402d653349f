"""Which feet carry each monster's head and tail."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from blocksight.engine.blockness import Hole
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.chains import chain_ends
from blocksight.vision.blockness.evidence import Samples
from blocksight.vision.blockness.plan import Mark, Part
from blocksight.vision.blockness.proposals import nearest_samples, seen_empty
from blocksight.vision.blockness.shape import Spans

# Where a head or a tail may be, from the shoulder that carries it.
BODY = np.mgrid[-0.3:0.31:3j, -0.3:0.31:3j, 0.2:1.2:5j].reshape(3, -1).T
# Every head and every tail fills at least one of these.
NECK = np.array([(0, 0, 0.35), (0, 0, 0.5), (0, 0, 0.65)])
# A figure in plain view scores about 1.
FAINT_SIGN, MIN_SIGN, PLAIN_SIGN = 0.03, 0.12, 0.25
PLAINLY_BARE = 0.7
CHAIN_BONUS = 0.5  # for a head and a tail at the two ends of one unbroken monster
SURE_MARGIN = 0.25
SURELY_CARRIED, SURELY_NOT_CARRIED = 0.8, 0.05  # the inspection's chances of a figure
HEAD_OVER_TAIL = 2.0  # a tail seen end on can look as much like a head as like a tail


@dataclass(frozen=True)
class Figures:
    head: Hole | None
    tail: Hole | None
    certain: bool
    faint: frozenset[Hole] = frozenset()
    """The feet with any sign of a figure."""
    inferred: frozenset[Hole] = frozenset()
    """The ends that only the chain speaks for."""
    is_tail_certain: bool = True
    bare: frozenset[Hole] = frozenset()
    """The feet that are seen to carry nothing."""
    head_likeness: Mapping[Hole, float] = field(default_factory=dict)
    """How much more like a head than a tail each foot's figure is."""

    def rule_out(self, ends: Collection[Hole]) -> bool:
        """Whether a figure is plainly somewhere other than on `ends`, one of which is bare."""
        seen = {hole for hole in (self.head, self.tail) if hole}
        return bool(seen - self.inferred - set(ends)) and bool(set(ends) - seen - self.faint)

    def have_moved(self, ends: Collection[Hole], onto: Collection[Hole]) -> bool:
        """Whether one of `ends` is plainly bare, or shows no figure while one of `onto` does."""
        left = set(ends) - self.faint
        return bool(left & self.bare or (left and self.faint.intersection(onto)))


def find_figures(spans: Spans, colour: int, views: tuple[Samples, ...]) -> Figures:
    """`spans` are the arches of one colour."""
    arches = [spans.holes(n) for n in range(len(spans))]
    feet = [hole for arch in arches for hole in arch]
    shoulders = spans.ends(on_top=True).reshape(-1, 3)
    heads, tails = np.mean([_signs(shoulders, colour, each) for each in views], axis=0)
    is_bare = (bareness(shoulders, views) > PLAINLY_BARE) & (heads + tails < PLAIN_SIGN)
    signs = Figures(
        None,
        None,
        certain=False,
        faint=frozenset(compress(feet, (heads + tails > FAINT_SIGN) & ~is_bare)),
        inferred=frozenset(compress(feet, heads + tails < PLAIN_SIGN)),
        bare=frozenset(compress(feet, is_bare)),
        head_likeness=dict(zip(feet, (heads - tails).tolist(), strict=True)),
    )
    is_head = heads > np.maximum(HEAD_OVER_TAIL * tails, PLAIN_SIGN)
    # The net knows a figure from an arch better than it knows a head from a tail.
    heads, tails = heads + 0.3 * tails, tails + 0.3 * heads
    merit = heads[:, None] + tails
    every_chain = set(chain_ends(arches))
    chains = {ends for ends in every_chain if signs.bare.isdisjoint(ends)}
    for first, last in chains:
        merit[feet.index(first), feet.index(last)] += CHAIN_BONUS
    np.fill_diagonal(merit, -np.inf)
    head, tail = divmod(int(merit.argmax()), len(feet))
    margin = merit.max() - np.delete(merit, head, axis=0).max()
    has_head, has_tail = heads[head] > MIN_SIGN, tails[tail] > MIN_SIGN
    if (feet[head], feet[tail]) in chains and (has_head or has_tail):
        is_sure = bool(margin > SURE_MARGIN and is_head[head])
        tail_margin = merit.max() - np.delete(merit, tail, axis=1).max()
        return replace(
            signs,
            head=feet[head],
            tail=feet[tail],
            certain=is_sure,
            is_tail_certain=bool(tail_margin > SURE_MARGIN),
        )
    # Off a chain's ends a figure means a foul or a misreading, and must be plain to be believed.
    # Less will do when a whole monster has an end that is plainly bare.
    least = PLAIN_SIGN if every_chain and not chains else 4 * MIN_SIGN
    is_plain = min(heads[head], tails[tail]) > least and margin > SURE_MARGIN
    # Another figure in the same line of sight can pass for one that is hard to see.
    is_plain &= not any(signs.faint.issuperset(ends) for ends in chains)
    return replace(
        signs,
        head=feet[head] if has_head else None,
        tail=feet[tail] if has_tail else None,
        certain=bool(is_plain),
    )


def with_strays_confirmed(figures: Figures, spans: Spans, carried: Floats) -> Figures:
    """Certain of a figure off its monster's end, if inspection finds it there and not on the end.

    `carried` (span, foot) is the inspection's chance of a head or a tail.
    """
    arches = [spans.holes(n) for n in range(len(spans))]
    chances = dict(zip((hole for arch in arches for hole in arch), carried.ravel(), strict=True))
    seen = frozenset(hole for hole, chance in chances.items() if chance > SURELY_CARRIED)
    bare = frozenset(hole for hole, chance in chances.items() if chance < SURELY_NOT_CARRIED)
    chains = set(chain_ends(arches))
    if len(seen) != 2 or not chains or any(bare.isdisjoint(ends) for ends in chains):
        return figures
    tail, head = sorted(seen, key=lambda hole: (figures.head_likeness[hole], hole))
    return replace(
        figures,
        head=head,
        tail=tail,
        certain=True,
        faint=(figures.faint - bare) | seen,
        inferred=figures.inferred - seen,
    )


def bareness(shoulders: Floats, views: Sequence[Samples]) -> Floats:
    """How plainly each of `shoulders` (..., 3) carries nothing, from 0 to 1. Hidden is not bare."""
    return np.asarray(seen_empty(shoulders[..., None, :] + NECK, views).min(axis=-1))


def _signs(shoulders: Floats, colour: int, samples: Samples) -> Floats:
    """How much each shoulder seems to carry a head, and a tail: (2, n)."""
    x, y, z = (shoulders[:, None] + BODY).transpose(2, 0, 1)
    pixels = nearest_samples(samples, x, y, z)
    above = (z - samples.maps[plan.HEIGHT][pixels]) * samples.sharpness[pixels]
    weight = np.where(samples.colours[pixels] == colour, 1, 0.15) / (1 + 0.15 * above**2)
    return np.array(
        [
            (samples.maps[part][pixels] * weight).mean(axis=1) / fill
            + 0.7 * samples.view.mark(mark, shoulders)
            for part, mark, fill in ((Part.HEAD, Mark.HEAD, 0.9), (Part.TAIL, Mark.TAIL, 0.6))
        ]
    )
