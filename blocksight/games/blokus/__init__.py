"""Blokus and Duo: their rules and their vision, behind the `BoardGame` protocol."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from blocksight.drawing import Drawing
from blocksight.engine.blokus import CLASSIC, DUO, PIECES, Position, Variant, to_cells
from blocksight.engine.blokus.corrections import corrected
from blocksight.engine.blokus.formats import records
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.log import entries_of, turn_of
from blocksight.engine.blokus.record import Record
from blocksight.engine.fields import Field
from blocksight.engine.log import Entry, Turn
from blocksight.engine.options import NOBODY, Options
from blocksight.engine.verdict import Verdict
from blocksight.games.blokus import files, study, text
from blocksight.games.protocol import (
    BoardGame,
    FileFormat,
    FrameObservation,
    Json,
    Lesson,
    Moment,
    PhotoReading,
    PhotoRequest,
    Placement,
)

if TYPE_CHECKING:  # commands on text do not wait for OpenCV
    from blocksight.calibration.profile import Profile
    from blocksight.game import Game
    from blocksight.vision.arrays import Bgr
    from blocksight.vision.photo import Photo


class Blokus:
    has_scoring_choice = True
    agreed_keys: tuple[str, ...] = ()
    look_cost = 1.0

    def __init__(self, variant: Variant, title: str) -> None:
        self.variant, self.name, self.title = variant, variant.name, title
        self.formats: Mapping[str, FileFormat] = {"blksgf": files.BLKSGF}

    def empty(self, like: Record | None = None) -> Record:
        bare = Record(Position.empty(self.variant))
        return replace(bare, names=like.names, is_followed=like.is_followed) if like else bare

    def recognises(self, position: Json) -> bool:
        grid = position.get("grid")
        return isinstance(grid, list | tuple) and len(grid) == self.variant.size

    def record_from(self, position: Field, history: Field) -> Record:
        return records.record_from(position, history, self.variant)

    def position_keys(self, record: Record) -> dict[str, Any]:
        return records.position_to_dict(record)

    def history_keys(self, record: Record) -> dict[str, Any] | None:
        return records.history_to_dict(record)

    def corrected(self, record: Record, position: Field) -> Record:
        return corrected(record, records.board_from(position, self.variant))

    def with_stand_ins(self, record: Record, colour: str) -> Record:
        owner = None if colour.strip().lower() == NOBODY else self.variant.colour_named(colour)
        position, paper = record.position.painted(owner, record.paper), record.paper if owner else 0
        return corrected(record, Record(position, (), record.names, record.unsure, paper))

    def parse(self, text: str) -> list[Game] | None:
        return files.parse(text)

    def judge(self, record: Record, options: Options) -> Verdict:
        return judge(record, options)

    def entries(self, record: Record) -> Sequence[Entry]:
        return entries_of(record) if record.batches else ()

    def turn(self, record: Record) -> Turn:
        return turn_of(record)

    def pieces(self, record: Record) -> frozenset[Hashable]:
        return frozenset(record.placed.pieces)

    def replay(self, record: Record) -> list[dict[str, Any]]:
        return study.replay(record)

    def after_moves(self, record: Record, count: int) -> Record:
        return record.after_moves(count)

    def moves(self, record: Record, colour: str) -> list[Placement]:
        return study.moves(record, self.variant.colour_named(colour))

    def hint(self, record: Record, colour: str, options: Options) -> Placement | None:
        return study.hint(record, self.variant.colour_named(colour), options)

    def review(self, record: Record, options: Options) -> list[Moment]:
        return study.review(record, options)

    def describe(self, record: Record, verdict: Verdict) -> list[str]:
        return text.describe(record, verdict)

    def compare(self, record: Record, played: Placement, better: Placement) -> list[str]:
        return text.compare(record, played.cells, better.cells)

    def drawing(self, record: Record) -> Drawing:
        return text.drawing(record)

    def page_facts(self) -> dict[str, Any]:
        return {
            "colours": self.variant.colours,
            "starts": to_cells(self.variant.any_start),
            "pieces": {piece.name: piece.shape for piece in PIECES},
        }

    def set_from(self, profile: Field) -> object:
        from blocksight.games.blokus import lessons

        return lessons.palette_from(profile, self.variant)

    def add_set(self, profile: dict[str, Any], learnt: Any) -> None:
        palettes = profile.setdefault("palettes", {})
        if learnt:
            palettes[self.name] = {colour: list(rgb) for colour, rgb in learnt.colours.items()}

    def with_set(self, record: Record, learnt: Any) -> Record:
        return record

    def lessons(self) -> Mapping[str, Lesson]:
        from blocksight.games.blokus import lessons

        return lessons.LESSONS

    def is_plainly_shown(self, photo: Photo) -> bool:
        return False

    def read(self, photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
        from blocksight.games.blokus.photos import read

        return read(photos, self.variant, request)

    def search_steps(self, photo: Photo, profile: Profile) -> dict[str, Bgr]:
        from blocksight.vision.blokus.pictures import search_picture

        return {"2-cell-centres": search_picture(photo)}

    def observe(
        self,
        photo: Photo,
        request: PhotoRequest,
        record: Record | None,
        before: FrameObservation | None,
    ) -> FrameObservation:
        from blocksight.games.blokus.photos import observe

        return observe(photo, self.variant, request, record, before)


GAMES: Mapping[str, BoardGame[Record]] = {
    each.name: each for each in (Blokus(CLASSIC, "Blokus"), Blokus(DUO, "Blokus Duo"))
}
