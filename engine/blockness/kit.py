"""The kit: one set's hole map, zones, pieces and sizes. It is data, since sets may differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from blocksight.engine.blockness.position import Hole, Piece

PLAYER_COUNTS = (2, 3, 4)
NO_HOLE = "."
MAX_LEVEL = 20


@dataclass(frozen=True)
class PieceSet:
    """One colour's segments. The first is its start segment, which is its lowest.

    A photo does not show which of several equally low ones that is: `start_known` is then False.
    """

    rgb: tuple[int, int, int]
    pieces: tuple[Piece, ...]
    start_known: bool = True

    @property
    def starts(self) -> list[Piece]:
        """The pieces that the colour may begin with."""
        first = self.pieces[0]
        lowest = sorted({piece for piece in self.pieces if piece.height == first.height})
        return [first] if self.start_known else lowest


@dataclass(frozen=True)
class Kit:
    """One physical set.

    `lake` has a character for each lattice point: the fewest players ("2", "3" or "4") for whom
    that hole is in play, or "." for no hole. `levels_mm[n - 1]` is the height of the top of a
    level-n arch above the lake, and `thickness_mm` that of its bar and legs. `calibrated` says
    that the figures come from the user's own set, so that a foul may be called on them.
    """

    name: str
    lake: tuple[str, ...]
    sets: Mapping[str, PieceSet]
    pitch_mm: float
    thickness_mm: float
    levels_mm: tuple[float, ...]
    calibrated: bool = False

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(self.sets)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of the lake's bounding box."""
        return len(self.lake), len(self.lake[0])

    @property
    def holes(self) -> frozenset[Hole]:
        return self.zone(max(PLAYER_COUNTS))

    def zone(self, players: int) -> frozenset[Hole]:
        """The holes in play for that many players."""
        return self._zones[min(max(players, min(PLAYER_COUNTS)), max(PLAYER_COUNTS))]

    @property
    def tops_in_pitches(self) -> list[float]:
        return [height / self.pitch_mm for height in self.levels_mm]

    def top_in_pitches(self, level: int) -> float:
        return self.levels_mm[level - 1] / self.pitch_mm

    @cached_property
    def _zones(self) -> dict[int, frozenset[Hole]]:
        return {players: holes_of(self.lake, players) for players in PLAYER_COUNTS}


def holes_of(lake: Sequence[str], players: int = max(PLAYER_COUNTS)) -> frozenset[Hole]:
    """The holes in play for so many players, from rows as in `Kit.lake`."""
    return frozenset(
        (row, column)
        for row, marks in enumerate(lake)
        for column, mark in enumerate(marks)
        if mark != NO_HOLE and int(mark) <= players
    )
