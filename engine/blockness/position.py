"""Arches, moves and positions: what stands on the lake, whether or not it is legal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

Hole = tuple[int, int]
"""(row, column), from the top left of the lake's bounding box."""

Place = tuple[Hole, Hole]
"""The two holes of an arch, in reading order."""

DIRECTIONS: tuple[Hole, ...] = ((-1, 0), (0, -1), (0, 1), (1, 0))


def neighbours(hole: Hole) -> list[Hole]:
    return [(hole[0] + down, hole[1] + right) for down, right in DIRECTIONS]


def are_neighbours(one: Hole, other: Hole) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


class End(StrEnum):
    HEAD = "head"
    TAIL = "tail"


@dataclass(frozen=True, order=True)
class Piece:
    """A segment off the board. `length` is in hole pitches from foot to foot."""

    height: int
    length: int


@dataclass(frozen=True, order=True)
class Arch:
    """A segment on the lake. `height` is a level from 1; `holes` are kept in reading order.

    Raises ValueError unless the holes are two different ones of a row or a column.
    """

    colour: str
    holes: Place
    height: int

    def __post_init__(self) -> None:
        first, last = sorted((int(row), int(column)) for row, column in self.holes)
        if (first[0] == last[0]) == (first[1] == last[1]):
            raise ValueError("an arch stands in two holes of one row or one column")
        object.__setattr__(self, "holes", (first, last))

    @property
    def length(self) -> int:
        first, last = self.holes
        return last[0] - first[0] + last[1] - first[1]

    @property
    def piece(self) -> Piece:
        return Piece(self.height, self.length)

    @cached_property
    def footprint(self) -> tuple[Hole, ...]:
        """Every lattice point from one foot to the other, both included."""
        (top, left), (bottom, right) = self.holes
        return tuple((r, c) for r in range(top, bottom + 1) for c in range(left, right + 1))

    @property
    def spanned(self) -> tuple[Hole, ...]:
        """The lattice points under the arch, between its feet."""
        return self.footprint[1:-1]

    def other_foot(self, foot: Hole) -> Hole:
        return self.holes[1] if foot == self.holes[0] else self.holes[0]


@dataclass(frozen=True, order=True)
class Move:
    """Place `arch`, and carry `end` to its foot in hole `to`.

    A colour's first move is written with the head; the tail goes on the other foot.
    """

    arch: Arch
    end: End
    to: Hole

    @property
    def colour(self) -> str:
        return self.arch.colour

    @property
    def near_foot(self) -> Hole:
        """The foot that stands next to where the head or tail was."""
        return self.arch.other_foot(self.to)


@dataclass(frozen=True)
class Position:
    """The arches (kept sorted), and the hole under each colour's head and tail, where known."""

    arches: tuple[Arch, ...] = ()
    heads: Mapping[str, Hole] = field(default_factory=dict)
    tails: Mapping[str, Hole] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "arches", tuple(sorted(self.arches)))

    def __hash__(self) -> int:
        return hash((self.arches, frozenset(self.heads.items()), frozenset(self.tails.items())))

    @cached_property
    def colours(self) -> tuple[str, ...]:
        """The colours with an arch on the lake, in alphabetical order."""
        return tuple(dict.fromkeys(arch.colour for arch in self.arches))

    @cached_property
    def skyline(self) -> Mapping[Hole, int]:
        """For each lattice point that holds a foot or is spanned, the highest level there."""
        levels: dict[Hole, int] = {}
        for arch in self.arches:
            for hole in arch.footprint:
                if levels.get(hole, 0) < arch.height:
                    levels[hole] = arch.height
        return levels

    def arches_of(self, colour: str) -> tuple[Arch, ...]:
        return tuple(arch for arch in self.arches if arch.colour == colour)

    def arch_at(self, foot: Hole, colour: str) -> Arch | None:
        return next((arch for arch in self.arches_of(colour) if foot in arch.holes), None)

    def ends_of(self, colour: str) -> dict[End, Hole]:
        both = ((End.HEAD, self.heads), (End.TAIL, self.tails))
        return {end: holes[colour] for end, holes in both if colour in holes}

    @property
    def both_ends(self) -> tuple[Mapping[str, Hole], Mapping[str, Hole]]:
        return self.heads, self.tails

    def with_ends(self, colour: str, head: Hole | None, tail: Hole | None) -> "Position":
        heads, tails = (
            {each: at for each, at in {**ends, colour: hole}.items() if at}
            for ends, hole in zip(self.both_ends, (head, tail), strict=True)
        )
        return Position(self.arches, heads, tails)

    def monster(self, colour: str) -> "Position":
        """One colour alone."""
        ends = self.heads.get(colour), self.tails.get(colour)
        return Position(self.arches_of(colour)).with_ends(colour, *ends)

    def with_monster(self, colour: str, other: "Position") -> "Position":
        """With one colour as it stands in another position."""
        arches = (*(a for a in self.arches if a.colour != colour), *other.arches_of(colour))
        ends = other.heads.get(colour), other.tails.get(colour)
        return Position(arches, *self.both_ends).with_ends(colour, *ends)

    def head_height(self, colour: str) -> int | None:
        """The level of the arch under the colour's head; None if the head is on none."""
        arch = self.arch_at(self.heads[colour], colour) if colour in self.heads else None
        return arch.height if arch else None

    def after(self, move: Move) -> "Position":
        """The position once `move` is made. No rule is enforced."""
        heads, tails = dict(self.heads), dict(self.tails)
        moved, other = (heads, tails) if move.end is End.HEAD else (tails, heads)
        moved[move.colour] = move.to
        if move.colour not in self.colours:
            other[move.colour] = move.near_foot
        return Position((*self.arches, move.arch), heads, tails)
