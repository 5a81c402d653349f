"""Block Ness behind the `Follower` protocol."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from blocksight.answer import Point
from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import Hole, Kit
from blocksight.engine.blockness.assumed_kit import lake_around
from blocksight.engine.blockness.formats.positions import move_to_dict, position_to_dict
from blocksight.engine.blockness.formats.records import table_from_dict, table_to_dict
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.engine.blockness.table import Doubt, DoubtKind, Table
from blocksight.games import Json
from blocksight.games.blockness_photo import fits_kit
from blocksight.referee.blockness_amend import (
    as_corrected,
    with_fouls_read_better,
    with_moves_read_better,
    with_start_seen_better,
)
from blocksight.referee.blockness_explain import New, explain
from blocksight.referee.blockness_heads import (
    AS_SEEN,
    AS_TOLD,
    Tally,
    head_doubts,
    right_way_round,
    settled,
    tallied,
)
from blocksight.referee.blockness_log import EndsPut, Log, Segment
from blocksight.referee.blockness_names import lookalike_exchanges, renamed_keys, renamed_log
from blocksight.referee.blockness_saved import log_from_dict, log_to_dict, replay, segment_from
from blocksight.referee.blockness_sight import LakeChange, Memory, Span, look_again
from blocksight.referee.events import missing_from
from blocksight.referee.protocol import Covered, Entry, Mismatch, Turn
from blocksight.vision.blockness.locate import locate_lake
from blocksight.vision.blockness.reader import read_lake
from blocksight.vision.blockness.reading import BgrColour, LakeReading
from blocksight.vision.photo import Photo

__all__ = ["LOOK_COST", "join", "observe", "replay", "resume"]

LOOK_COST = 6.0
# Without a kit, each later look moves a segment's top this far towards what it measured.
REMEASURING_WEIGHT = 0.3
WELL_MEASURED = 0.15  # pitches of standard error
HARD_TO_SEE = "{}'s monster was hard to see when the camera joined the game. Check its segments."


@dataclass(frozen=True)
class LakeSight:
    photo: Photo
    kit: Kit | None
    compared_with: "LakeCourse | None" = None
    change: LakeChange | None = None

    @property
    def outline(self) -> Sequence[Point]:
        return [(x, y) for x, y in (self.change or self.afresh[0]).corners]

    @cached_property
    def afresh(self) -> tuple[LakeReading, Kit | None]:
        """The frame read with no game in mind, and the kit if this is its lake."""
        reading = read_lake([self.photo], kit=self.kit)
        if self.kit and not fits_kit(reading, self.kit):
            return read_lake([self.photo]), None
        return reading, self.kit


@dataclass(frozen=True)
class LakeCourse:
    log: Log
    holes: frozenset[Hole]
    paints: Mapping[str, BgrColour]
    doubted: frozenset[str] = frozenset()
    """The colours that were hard to see when the game was joined."""
    overruled: frozenset[Segment] = frozenset()
    """The players have said whether these stand, whatever the camera makes of them."""
    tally: Tally = field(default_factory=dict)
    game: str = "blockness"

    @property
    def entries(self) -> Sequence[Entry]:
        return self.log.outcome.entries

    @property
    def turn(self) -> Turn:
        return self.log.turn

    @property
    def memory(self) -> Memory:
        log = self.log
        spans = {segment: Span(*segment, log.tops[segment]) for segment in sorted(log.standing)}
        loose = {spans[s]: foot for s, foot in log.loose.items() if s not in self.overruled}
        owed = log.turns_owed | dict.fromkeys(self.doubted, SEGMENTS_PER_COLOUR)
        return Memory(
            self.holes, self.paints, tuple(spans.values()), log.kit, log.next_places, loose, owed
        )

    def position(self) -> dict[str, Any]:
        hidden = (
            Doubt(DoubtKind.HIDDEN, HARD_TO_SEE.format(colour.capitalize()), colour)
            for colour in sorted(self.doubted)
        )
        doubts = (*hidden, *head_doubts(self.log, self.tally))
        table = Table(
            self.log.outcome.position, self.log.kit, lake_around(self.holes), doubts=doubts
        )
        return {"game": self.game, **table_to_dict(table)}

    def record(self) -> dict[str, Any]:
        start = self.log.start_position
        fouls = {
            (each.colour, each.cells): str(each.foul.rule) for each in self.entries if each.foul
        }
        moves = []
        for move in self.log.outcome.moves:
            cells, key = [list(hole) for hole in move.arch.holes], (move.colour, move.arch.holes)
            rule = {"rule": fouls[key]} if key in fouls else {}
            moves.append({**move_to_dict(move), "cells": cells, **rule})
        return {"start": position_to_dict(start) if start.arches else None, "moves": moves}

    def after(self, sight: LakeSight) -> Self:
        is_mine = sight.compared_with is self
        change = sight.change if is_mine and sight.change else look_again(sight.photo, self.memory)
        course = self._after_change(change)
        if self._accuses(course):
            moved = self._seen_to_move(change)
            for other in change.close_calls():
                with suppress(Mismatch, Covered):
                    shows_moves = moved <= {span.colour for span in other.new}
                    if shows_moves and not self._accuses(innocent := self._after_change(other)):
                        return innocent
            return course._named_better()
        return course

    def _named_better(self) -> Self:
        """Not once the players have corrected a segment: they have seen the names."""
        kit = None if self.overruled else self.log.kit
        for names in lookalike_exchanges(kit, self.paints) if kit else ():
            if (log := renamed_log(self.log, names)).fouls < self.log.fouls:
                doubted = frozenset(names.get(colour, colour) for colour in self.doubted)
                paints = renamed_keys(self.paints, names)
                return replace(self, log=log, paints=paints, doubted=doubted)
        return self

    def _seen_to_move(self, change: LakeChange) -> set[str]:
        """The colours whose head or tail has left its place for a new arch, however hidden."""
        ends_of = self.log.outcome.position.ends_of
        return {
            span.colour
            for span in change.new
            if change.figures[span.colour].have_moved(ends_of(span.colour).values(), span.holes)
        }

    def _accuses(self, course: Self) -> bool:
        return any(entry.foul for entry in missing_from(self.entries, course.entries))

    def _after_change(self, change: LakeChange) -> Self:
        gone = set(map(_segment, change.gone)) - self.overruled
        new = [
            New(segment, span.height, error)
            for span, error in change.new.items()
            if (segment := _segment(span)) not in self.overruled
        ]
        log, gone, new = with_start_seen_better(self.log, self.doubted, gone, new)
        misread = {_segment(old): _segment(span) for old, span in change.misread.items()}
        log, gone, new = with_moves_read_better(log, misread, gone, new)
        log, gone, new = with_fouls_read_better(log, gone, new)
        ends = {colour: (each.head, each.tail) for colour, each in change.figures.items()}
        sure = {c for c, each in change.figures.items() if each.certain and not change.is_covered}
        if change.is_covered and gone:
            raise Covered
        try:
            told = explain(log, gone, new, ends, sure)
            if unproven := self._misplaced_on_faint_signs(told, change):
                told = explain(log, gone, new, ends, sure - unproven)
            log = told
        except Mismatch:
            if change.is_covered:
                raise Covered from None
            raise
        if change.is_covered and self._accuses(replace(self, log=log)):
            raise Covered
        if right_way_round(log, self.tally) == self.log:
            return self
        tally = tallied(self.tally, log, change.figures)
        log = right_way_round(log, tally)
        return replace(
            self,
            log=self._remeasured(log, change),
            paints={
                c: bgr for c, bgr in change.paints.items() if c in log.outcome.position.colours
            },
            overruled=self._still_overruled(log),
            tally=tally,
        )

    def corrected(self, position: Json) -> Self:
        table = table_from_dict(dict(position))
        log, changed = as_corrected(self.log, table.position)
        return replace(
            self,
            log=log,
            doubted=self.doubted & {doubt.colour for doubt in table.doubts if doubt.concerns_count},
            overruled=self.overruled | changed,
            tally={**self.tally, **settled(log, table.doubts, AS_TOLD)},
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "log": log_to_dict(self.log),
            "holes": sorted(self.holes),
            "paints": dict(self.paints),
            "doubted": sorted(self.doubted),
            "overruled": sorted(self.overruled),
            "tally": sorted(self.tally.items()),
        }

    def _misplaced_on_faint_signs(self, log: Log, change: LakeChange) -> set[str]:
        accused = {s.colour for s in set(log.steps) - set(self.log.steps) if isinstance(s, EndsPut)}
        ends_of = log.outcome.position.ends_of
        return {c for c in accused if not change.figures[c].rule_out(ends_of(c).values())}

    def _remeasured(self, log: Log, change: LakeChange) -> Log:
        tops = dict(log.tops)
        for span, (top, error) in change.measured.items() if log.kit is None else ():
            segment = _segment(span)
            if error < WELL_MEASURED and segment not in self.overruled:
                tops[segment] += REMEASURING_WEIGHT * (top - tops[segment])
        thickness = log.thickness + REMEASURING_WEIGHT * (change.thickness - log.thickness)
        better = replace(log, tops=tops, thickness=thickness)
        return better if better.fouls <= log.fouls else log

    def _still_overruled(self, log: Log) -> frozenset[Segment]:
        """A segment that the players denied may really be played once its colour has moved on."""
        moved = {each.colour for each in log.standing - self.log.standing}
        return frozenset(s for s in self.overruled if s in log.standing or s.colour not in moved)


def _segment(span: Span) -> Segment:
    return Segment(span.colour, span.holes)


def observe(
    photo: Photo, game: str, profile: Profile, course: LakeCourse | None, before: LakeSight | None
) -> LakeSight:
    if course is not None:
        return LakeSight(photo, profile.kit, course, look_again(photo, course.memory))
    locate_lake(photo.bgr)  # refuses another board before the costly reading
    return LakeSight(photo, profile.kit)


def join(sight: LakeSight) -> LakeCourse:
    reading, kit = sight.afresh
    tops = {
        Segment(each.colour, each.holes): reading.level_heights[each.level]
        for each in reading.arches
    }
    position = reading.position
    log = Log(kit, tuple(tops), position.heads, position.tails, tops=tops)
    doubted = {doubt.colour for doubt in reading.doubts if doubt.concerns_count}
    return LakeCourse(
        log,
        kit.holes if kit else reading.holes,
        reading.colours,
        frozenset(c for c in position.colours if c in doubted or None in doubted),
        tally=settled(log, reading.doubts, AS_SEEN),
    )


def resume(saved: Json) -> LakeCourse:
    return LakeCourse(
        log_from_dict(saved["log"]),
        frozenset((row, column) for row, column in saved["holes"]),
        {colour: (blue, green, red) for colour, (blue, green, red) in saved["paints"].items()},
        frozenset(saved["doubted"]),
        frozenset(map(segment_from, saved["overruled"])),
        {(row, column): count for (row, column), count in saved["tally"]},
    )
