"""Which moves are legal."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from blocksight.engine.blockness.kit import PLAYER_COUNTS, Kit
from blocksight.engine.blockness.position import (
    DIRECTIONS,
    Arch,
    End,
    Hole,
    Move,
    Piece,
    Position,
    neighbours,
)


class OverOwnEnd(StrEnum):
    """Whether an arch may pass over its own colour's head or tail. Tables differ."""

    ALLOWED = "allowed"
    IF_MOVED = "if-moved"  # only over the end that this very move carries away
    FORBIDDEN = "forbidden"


@dataclass(frozen=True)
class Rules:
    """What a game is played with: the set, the number of players, and the table's one option."""

    kit: Kit
    players: int
    over_own_end: OverOwnEnd = OverOwnEnd.ALLOWED

    @property
    def lake(self) -> frozenset[Hole]:
        return self.kit.zone(self.players)

    @property
    def start_zone(self) -> frozenset[Hole]:
        return self.kit.zone(min(PLAYER_COUNTS))


def pieces_left(position: Position, colour: str, kit: Kit) -> list[Piece]:
    """The colour's unplayed segments, lowest first; none for a colour the kit lacks."""
    owned = Counter(kit.sets[colour].pieces if colour in kit.sets else ())
    return sorted((owned - Counter(arch.piece for arch in position.arches_of(colour))).elements())


def ends_in_the_way(position: Position, colour: str, moving: End, option: OverOwnEnd) -> set[Hole]:
    """The heads and tails that `colour` may not pass over while moving that end."""
    return {
        hole
        for end, holes in ((End.HEAD, position.heads), (End.TAIL, position.tails))
        for owner, hole in holes.items()
        if owner != colour
        or option is OverOwnEnd.FORBIDDEN
        or (option is OverOwnEnd.IF_MOVED and end is not moving)
    }


def legal_moves(position: Position, colour: str, rules: Rules) -> list[Move]:
    """Every legal move of `colour`, whoever's turn it is, in a fixed order."""
    return list(_moves(position, colour, rules))


def can_move(position: Position, colour: str, rules: Rules) -> bool:
    return next(_moves(position, colour, rules), None) is not None


def _moves(position: Position, colour: str, rules: Rules) -> Iterator[Move]:
    if colour in position.colours:
        pieces = sorted(set(pieces_left(position, colour, rules.kit)))
        lake = rules.lake
        feet = {end: neighbours(hole) for end, hole in position.ends_of(colour).items()}
    elif colour in rules.kit.sets:
        pieces = rules.kit.sets[colour].starts
        lake = rules.start_zone
        feet = {End.HEAD: sorted(lake)}
    else:
        return
    for end, near_feet in feet.items():
        barred = ends_in_the_way(position, colour, end, rules.over_own_end)
        for foot in near_feet:
            if foot in lake and foot not in position.skyline:
                for far, piece in _landings(position, foot, pieces, lake, barred):
                    yield Move(Arch(colour, (foot, far), piece.height), end, far)


def _landings(
    position: Position, foot: Hole, pieces: list[Piece], lake: frozenset[Hole], barred: set[Hole]
) -> Iterator[tuple[Hole, Piece]]:
    """Walk out from `foot` each way, and yield each free hole with each piece that gets there."""
    skyline = position.skyline
    reach = max((piece.length for piece in pieces), default=0)
    for down, right in DIRECTIONS:
        to_clear = 0
        for length in range(1, reach + 1):
            hole = (foot[0] + down * length, foot[1] + right * length)
            if hole in barred:
                break
            if hole in skyline:
                to_clear = max(to_clear, skyline[hole])
            elif hole in lake:
                for piece in pieces:
                    if piece.length == length and piece.height > to_clear:
                        yield hole, piece
