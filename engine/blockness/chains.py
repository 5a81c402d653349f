"""The ways in which one colour's arches link up, foot beside foot, into a monster."""

from collections.abc import Sequence
from dataclasses import dataclass

from blocksight.engine.blockness.position import Arch, Hole, neighbours

# Ten arches take a few hundred steps. Only a made-up heap of arches gets near this.
MAX_SEARCH_STEPS = 20_000


@dataclass(frozen=True)
class Link:
    """An arch in a chain, with its feet in order from the tail's side to the head's."""

    arch: Arch
    back: Hole
    front: Hole


Chain = tuple[Link, ...]


def longest_chains(arches: Sequence[Arch]) -> list[Chain]:
    """All chains of the greatest length, each once in either direction."""
    links = [
        (number, Link(arch, back, arch.other_foot(back)))
        for number, arch in enumerate(arches)
        for back in arch.holes
    ]
    by_back: dict[Hole, list[tuple[int, Link]]] = {}
    for number, link in links:
        by_back.setdefault(link.back, []).append((number, link))
    longest: list[Chain] = []
    pending: list[tuple[Chain, frozenset[int]]] = [((link,), frozenset({n})) for n, link in links]
    for _ in range(MAX_SEARCH_STEPS):
        if not pending:
            break
        chain, used = pending.pop()
        if not longest or len(chain) > len(longest[0]):
            longest = []
        if not longest or len(chain) == len(longest[0]):
            longest.append(chain)
        pending += [
            ((*chain, link), used | {number})
            for hole in neighbours(chain[-1].front)
            for number, link in by_back.get(hole, ())
            if number not in used
        ]
    return longest


def runs_between(chain: Chain, tail: Hole | None, head: Hole | None) -> bool:
    """Whether the chain ends at this tail and head. One that is not known fits anywhere."""
    return tail in (None, chain[0].back) and head in (None, chain[-1].front)
