"""Block Ness: its rules and its vision, behind the `BoardGame` protocol."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from blocksight.drawing import Drawing
from blocksight.engine.blockness import Kit, default_kit, kit_from_dict, kit_to_dict
from blocksight.engine.blockness.corrections import corrected, with_ends_following
from blocksight.engine.blockness.formats import records
from blocksight.engine.blockness.formats.histories import history_to_dict
from blocksight.engine.blockness.judge import judge
from blocksight.engine.blockness.record import Memory, Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import MAX_COLOURS, Field
from blocksight.engine.log import Entry, Turn
from blocksight.engine.options import Options
from blocksight.engine.verdict import Verdict
from blocksight.games.blockness import study, text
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

# Two of the real set's colours are not known.
MORE_COLOURS = ("red", "yellow", "pink", "white", "blue", "brown")


class BlockNess:
    name, title = "blockness", "Block Ness"
    has_scoring_choice = False
    agreed_keys: tuple[str, ...] = ("over_own_end", "players")
    look_cost = 4.0

    def __init__(self) -> None:
        self.formats: Mapping[str, FileFormat] = {}

    def empty(self, like: Record | None = None) -> Record:
        if like is None:
            return Record()
        return Record(kit=like.kit, lake=like.lake, memory=like.memory and Memory())

    def recognises(self, position: Json) -> bool:
        return "arches" in position or "moves" in position

    def record_from(self, position: Field, history: Field) -> Record:
        return records.record_from(position, history)

    def position_keys(self, record: Record) -> dict[str, Any]:
        return records.board_to_dict(record)

    def history_keys(self, record: Record) -> dict[str, Any] | None:
        return history_to_dict(record)

    def corrected(self, record: Record, position: Field) -> Record:
        if not position["arches"].given:  # a list of moves
            return records.record_from(position, Field(None))
        follow = [colour.colour() for colour in position["ends_follow"].items(2 * MAX_COLOURS)]
        board = with_ends_following(records.board_from(position), record.position, follow)
        return corrected(record, board)

    def with_stand_ins(self, record: Record, colour: str) -> Record:
        return record

    def parse(self, text: str) -> list[Game] | None:
        return None

    def judge(self, record: Record, options: Options) -> Verdict:
        return judge(record, options)

    def entries(self, record: Record) -> Sequence[Entry]:
        return record.now.entries

    def turn(self, record: Record) -> Turn:
        return record.turn

    def pieces(self, record: Record) -> frozenset[Hashable]:
        return frozenset(arch.holes for arch in record.position.arches)

    def replay(self, record: Record) -> list[dict[str, Any]]:
        return study.replay(record)

    def after_moves(self, record: Record, count: int) -> Record:
        return record.after_moves(count)

    def moves(self, record: Record, colour: str) -> list[Placement]:
        return study.moves(record, colour)

    def hint(self, record: Record, colour: str, options: Options) -> Placement | None:
        return study.hint(record, colour, options)

    def review(self, record: Record, options: Options) -> list[Moment]:
        raise BlocksightError("unknown-game", "A game of Block Ness cannot be reviewed. Replay it.")

    def describe(self, record: Record, verdict: Verdict) -> list[str]:
        return text.describe(record, verdict)

    def compare(self, record: Record, played: Placement, better: Placement) -> list[str]:
        return [f"Played {played}. Better {better}."]

    def drawing(self, record: Record) -> Drawing:
        return text.drawing(record)

    def page_facts(self) -> dict[str, Any]:
        kit = default_kit()
        return {"colours": kit.colours, "more_colours": MORE_COLOURS, "lake": kit.lake}

    def set_from(self, profile: Field) -> object:
        return kit_from_dict(profile["kit"].value) if profile["kit"].given else None

    def add_set(self, profile: dict[str, Any], learnt: Kit | None) -> None:
        profile["kit"] = learnt and kit_to_dict(learnt)

    def with_set(self, record: Record, learnt: Kit) -> Record:
        return replace(record, kit=learnt)

    def lessons(self) -> Mapping[str, Lesson]:
        from blocksight.games.blockness import lessons

        return lessons.LESSONS

    def is_plainly_shown(self, photo: Photo) -> bool:
        from blocksight.vision.blockness.locate import is_plainly_a_lake

        return is_plainly_a_lake(photo)

    def read(self, photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
        from blocksight.games.blockness.photos import read

        return read(photos, request)

    def search_steps(self, photo: Photo, profile: Profile) -> dict[str, Bgr]:
        from blocksight.games.blockness.overlay import search_steps

        return search_steps(photo)

    def observe(
        self,
        photo: Photo,
        request: PhotoRequest,
        record: Record | None,
        before: FrameObservation | None,
    ) -> FrameObservation:
        from blocksight.games.blockness.photos import observe

        return observe(photo, request, record, before)


GAMES: Mapping[str, BoardGame[Record]] = {BlockNess.name: BlockNess()}
