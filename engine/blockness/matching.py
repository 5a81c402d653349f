"""Matching two readings of one lake, which may number and name things differently."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeVar

from blocksight.engine.blockness.position import DIRECTIONS, Arch, Hole, Position
from blocksight.engine.blockness.record import Record

Label = TypeVar("Label")


@dataclass(frozen=True)
class Match:
    """What the holes, colours and levels of an earlier reading are in a later one."""

    turn: tuple[int, int]
    """The cosine and sine of some quarter turns."""
    shift: Hole = (0, 0)
    colours: Mapping[str, str] = field(default_factory=dict)
    heights: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def between(cls, record: Record, later: Position) -> "Match | None":
        """The match that lays most segments on each other; None if that is not most of them."""
        earlier = record.position.arches
        votes: Counter[tuple[Hole, Hole]] = Counter()
        for turn, arch in product(DIRECTIONS, earlier):
            turned = cls(turn).arch(arch)
            for other in later.arches:
                feet = zip(turned.holes, other.holes, strict=True)
                first, second = ((to[0] - foot[0], to[1] - foot[1]) for foot, to in feet)
                votes[turn, first] += first == second
        if 2 * max(votes.values(), default=0) <= min(len(earlier), len(later.arches)):
            return None
        match, now = cls(*votes.most_common(1)[0][0]), {a.holes: a for a in later.arches}
        read = (match.arch(arch) for arch in earlier if arch not in record.told.arches)
        twins = [(arch, now[arch.holes]) for arch in read if arch.holes in now]
        return replace(
            match,
            colours=_commonest((old.colour, new.colour) for old, new in twins),
            heights=_commonest((old.height, new.height) for old, new in twins),
        )

    def hole(self, hole: Hole) -> Hole:
        (row, column), (cos, sin) = hole, self.turn
        return row * cos - column * sin + self.shift[0], row * sin + column * cos + self.shift[1]

    def arch(self, arch: Arch) -> Arch:
        return Arch(
            self.colours.get(arch.colour, arch.colour),
            (self.hole(arch.holes[0]), self.hole(arch.holes[1])),
            self.heights.get(arch.height, arch.height),
        )

    def position(self, position: Position) -> Position:
        ends = (
            {self.colours.get(colour, colour): self.hole(hole) for colour, hole in each.items()}
            for each in position.both_ends
        )
        return Position(tuple(map(self.arch, position.arches)), *ends)


def _commonest(pairs: Iterable[tuple[Label, Label]]) -> dict[Label, Label]:
    """For each first of a pair, the second that it has most often."""
    return dict(pair for pair, _ in reversed(Counter(pairs).most_common()))
