"""How nearly one colour's arches form a monster. The search uses it as a soft prior only."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from blocksight.engine.blockness import Hole
from blocksight.engine.blockness.position import neighbours

Feet = tuple[Hole, Hole]
Link = tuple[int, int]  # two feet, numbered 2 * arch + end
MAX_STEPS = 3000  # bounds the search when arches are packed side by side


@lru_cache(maxsize=4096)
def best_links(arches: tuple[Feet, ...], ends: frozenset[Hole] = frozenset()) -> tuple[Link, ...]:
    """As many joints as can be made between neighbouring feet, with no fork and no ring.

    Feet in `ends` carry a head or a tail, and join nothing.
    """
    feet = [hole for arch in arches for hole in arch]
    numbers = {hole: foot for foot, hole in enumerate(feet) if hole not in ends}
    # Neighbours differ in the parity of row + column, so every joint has one even foot.
    options = [
        (foot, partners)
        for hole, foot in numbers.items()
        if sum(hole) % 2 == 0
        and (
            partners := [
                numbers[n] for n in neighbours(hole) if numbers.get(n, foot ^ 1) != foot ^ 1
            ]
        )
    ]
    options.sort(key=lambda option: len(option[1]))
    ceiling = min(len(arches) - 1, len(options), len({p for _, each in options for p in each}))
    far_end = [foot ^ 1 for foot in range(len(feet))]  # of the piece of chain; -1 once joined
    best: tuple[Link, ...] = ()
    steps = 0

    def extend(at: int, links: tuple[Link, ...]) -> None:
        nonlocal best, steps
        steps += 1
        if len(links) > len(best):
            best = links
        if len(links) + len(options) - at <= len(best) or len(best) >= ceiling or steps > MAX_STEPS:
            return
        foot, partners = options[at]
        for partner in partners:
            one, other = far_end[foot], far_end[partner]
            if other >= 0 and one != partner:
                far_end[one], far_end[other], far_end[foot], far_end[partner] = other, one, -1, -1
                extend(at + 1, (*links, (foot, partner)))
                far_end[one], far_end[other], far_end[foot], far_end[partner] = (
                    foot,
                    partner,
                    one,
                    other,
                )
        extend(at + 1, links)

    extend(0, ())
    return best


def chain_ends(arches: Sequence[Feet]) -> Iterator[tuple[Hole, Hole]]:
    """Every (first foot, last foot) of a single chain through all the arches."""
    other_foot = {one: other for feet in arches for one, other in (feet, feet[::-1])}
    steps = 0

    def walk(foot: Hole, used: frozenset[Hole]) -> Iterator[Hole]:
        nonlocal steps
        steps += 1
        far = other_foot[foot]
        used |= {foot, far}
        if len(used) == len(other_foot):
            yield far
        for hole in neighbours(far):
            if hole in other_foot and hole not in used and steps < MAX_STEPS:
                yield from walk(hole, used)

    for first in other_foot:
        for last in set(walk(first, frozenset())):
            yield first, last
