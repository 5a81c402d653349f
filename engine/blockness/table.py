"""All that is known of one game: the position, the set it is played with, and what is in doubt."""

from dataclasses import dataclass
from enum import StrEnum

from blocksight.engine.blockness.assumed_kit import assumed_kit
from blocksight.engine.blockness.kit import Kit
from blocksight.engine.blockness.position import Hole, Move, Position
from blocksight.engine.blockness.rules import OverOwnEnd, Rules


class DoubtKind(StrEnum):
    HIDDEN = "hidden"  # there may be an arch that was not seen
    ARCH = "arch"  # this arch may not be there
    PLACE = "place"  # it is there, but a foot may be in another hole
    HEIGHT = "height"
    END = "head-or-tail"


@dataclass(frozen=True)
class Doubt:
    """Something a photo left open. With no colour it may concern any."""

    kind: DoubtKind
    message: str
    colour: str | None = None
    holes: tuple[Hole, ...] = ()

    @property
    def concerns_count(self) -> bool:
        return self.kind in (DoubtKind.HIDDEN, DoubtKind.ARCH)


@dataclass(frozen=True)
class Table:
    position: Position
    kit: Kit | None = None
    """None if the set is not known. No foul is then called that depends on it."""
    lake: tuple[str, ...] | None = None
    """Without a kit: the holes that a photo showed, in the form of `Kit.lake`."""
    players: int | None = None
    """By default, as many as there are colours on the lake."""
    over_own_end: OverOwnEnd = OverOwnEnd.ALLOWED
    doubts: tuple[Doubt, ...] = ()
    moves: tuple[Move, ...] | None = None
    """The moves that led to the position, if they were recorded."""

    @property
    def rules(self) -> Rules | None:
        return self.likely_rules if self.kit else None

    @property
    def likely_rules(self) -> Rules:
        """The kit's rules, or else a guess that is only fit for suggesting moves."""
        kit = self.kit or assumed_kit(self.position, self.lake)
        return Rules(kit, self.players or len(self.position.colours), self.over_own_end)
