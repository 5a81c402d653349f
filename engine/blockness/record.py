"""The record of a game: its set, where it started, what was done since, and what is in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, reduce
from typing import NamedTuple

from blocksight.engine.blockness.assumed_kit import assumed_kit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR, Rule
from blocksight.engine.blockness.kit import PLAYER_COUNTS, Kit
from blocksight.engine.blockness.position import Arch, Hole, Move, Place, Position
from blocksight.engine.blockness.progress import Change, Progress
from blocksight.engine.blockness.rules import OverOwnEnd, Rules
from blocksight.engine.verdict import Violation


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
    readings: tuple[Position, ...] = ()
    """For a count: what the monster may be, the likeliest first. Other colours are ignored."""
    shown: int = 0
    """Which of them the board is drawn from."""

    @property
    def concerns_count(self) -> bool:
        return self.kind in (DoubtKind.HIDDEN, DoubtKind.ARCH)


class Track(NamedTuple):
    """What all the looks at a followed game add up to, for an arch that may stand in one place."""

    odds: float
    """Log-odds that it stands there now."""
    since: int
    """How many moves had been made when it was last clearly not there."""
    top: float
    """In hole pitches."""
    top_error: float
    paint: tuple[float, ...]
    """Blue, green and red from 0 to 1."""
    paint_weight: float


@dataclass(frozen=True)
class Memory:
    """What a camera has made of a game."""

    tracks: Mapping[Place, Track] = field(default_factory=dict)
    overruled: frozenset[Place] = frozenset()
    """The players have said what stands here, whatever the camera makes of it."""
    headward: Mapping[Hole, float] = field(default_factory=dict)
    """For each hole from which a monster has grown: the log-odds that its head is on that side."""


@dataclass(frozen=True)
class Record:
    """`Record(position)` is a bare position; `Record(changes=moves)` a game from its start."""

    start: Position = field(default_factory=Position)
    changes: tuple[Change, ...] = ()
    kit: Kit | None = None
    """None if the set is not known. No foul is then called that depends on it."""
    lake: tuple[str, ...] | None = None
    """Without a kit: the holes that a photo showed, in the form of `Kit.lake`."""
    players: int | None = None
    """By default, as many as there are colours on the lake."""
    over_own_end: OverOwnEnd = OverOwnEnd.ALLOWED
    doubts: tuple[Doubt, ...] = ()
    levels: tuple[float, ...] = ()
    """The top of each level in hole pitches, as measured."""
    memory: Memory | None = None
    """None unless a camera has followed the game."""
    told: Position = field(default_factory=Position)
    """The segments, heads and tails that the players have put in by correcting the board."""
    struck: tuple[Arch, ...] = ()
    """The segments that were read, and that they have taken out or changed."""

    @property
    def is_corrected(self) -> bool:
        return bool(self.struck) or self.told != Position()

    @property
    def is_by_hand(self) -> bool:
        """Whether no segment comes from a picture or a file. The lake may be empty."""
        return set(self.position.arches) <= set(self.told.arches)

    def owned(self, colour: str) -> int:
        """How many segments the colour has in all."""
        known = self.kit.sets.get(colour) if self.kit else None
        return len(known.pieces) if known else SEGMENTS_PER_COLOUR

    def has_doubt_of(self, foul: Violation) -> bool:
        """Whether something that the pictures left open could explain the foul away."""
        if foul.rule is Rule.NOT_IN_SET:  # one level out is enough for that
            return bool(self.doubts)
        return any(
            doubt.colour in (None, foul.colour) or {*doubt.holes} & {*foul.cells}
            for doubt in self.doubts
        )

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(change for change in self.changes if isinstance(change, Move))

    @cached_property
    def opening(self) -> Progress:
        """The game before its changes. The start segments show the order: nobody skips theirs."""
        movers = tuple(dict.fromkeys(move.colour for move in self.moves))
        players = self.players or len({*self.start.colours, *movers})
        rules = Rules(self.kit, players, self.over_own_end) if self.kit else None
        return Progress(self.start, rules, self.over_own_end, () if self.start.arches else movers)

    @cached_property
    def now(self) -> Progress:
        return reduce(Progress.after, self.changes, self.opening)

    @property
    def position(self) -> Position:
        return self.now.position

    @property
    def likely_rules(self) -> Rules:
        """The kit's rules, or else a guess that is only fit for suggesting moves."""
        kit = self.kit or assumed_kit(self.position, self.lake)
        return Rules(kit, self.players or len(self.position.colours), self.over_own_end)

    def after_moves(self, count: int) -> "Record":
        """The game as it stood after its first `count` moves."""
        players = self.players or max(min(PLAYER_COUNTS), len(self.position.colours))
        return replace(self, changes=self.moves[:count], players=players, doubts=(), memory=None)
