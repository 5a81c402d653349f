"""The answer for one game, which the library returns and the commands print."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from blocksight.engine.errors import BlocksightError
from blocksight.engine.levels import HINT_LEVEL
from blocksight.engine.options import Options
from blocksight.engine.verdict import Advice, Cell, Question, Side, Standing, Violation
from blocksight.export.report import format_report, result_line
from blocksight.games import coach_of
from blocksight.games.protocol import Moment, Placement
from blocksight.model.framing import Framing, Point
from blocksight.model.game import Game
from blocksight.model.saved import SCHEMA, answer_keys, position_keys

if TYPE_CHECKING:
    from PIL import Image

    from blocksight.vision.arrays import Bgr


@dataclass(frozen=True, repr=False)
class Answer:
    """What the referee says of a game. A fact that cannot be known is None.

    The attributes are the keys of `to_dict`, which is what `--json` prints. `str` is the report.
    """

    played: Game
    source: str | None = None
    _over_photo: Callable[[Game], Bgr] | None = field(default=None, compare=False)
    _jpegs: Sequence[bytes] = field(default=(), compare=False)
    """The photos of the export that it was loaded from."""

    def __str__(self) -> str:
        return format_report(self.played, self.source)

    def __repr__(self) -> str:
        return f"<Answer for {self.played.kind.title}: {result_line(self.played.verdict)}>"

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        file = io.BytesIO()
        self.overlay().save(file, "PNG", compress_level=1)
        return file.getvalue()

    def __getattr__(self, key: str) -> Any:
        """The keys that have no richer form here, such as `checks` and `arches`, as JSON values."""
        if key.startswith("_") or key == "played" or key not in (keys := self.to_dict()):
            raise AttributeError(f"an Answer has no attribute {key!r}")
        return keys[key]

    @property
    def game(self) -> str:
        return self.played.name

    @property
    def scoring(self) -> str:
        return self.played.options.scoring

    @property
    def stopped(self) -> bool:
        return self.played.options.stopped

    @property
    def board(self) -> dict[str, Any]:
        """The keys that describe the position, as JSON values."""
        return position_keys(self.played)

    @property
    def grid(self) -> list[str] | None:
        """Rows from the top in `B Y R G .`; None for a game that has no grid."""
        return self.board.get("grid")

    @property
    def corners(self) -> tuple[Point, ...] | None:
        return self.played.framing.corners

    @property
    def advice(self) -> tuple[Advice, ...]:
        return self.played.advice

    @property
    def uncertain(self) -> tuple[Cell, ...]:
        return self.played.verdict.uncertain

    @property
    def legal(self) -> bool | None:
        return self.played.verdict.legal

    @property
    def violations(self) -> tuple[Violation, ...]:
        return self.played.verdict.violations

    @property
    def colours(self) -> Mapping[str, Standing]:
        return self.played.verdict.colours

    @property
    def sides(self) -> tuple[Side, ...]:
        return self.played.verdict.sides

    @property
    def places(self) -> tuple[int, ...]:
        return self.played.verdict.places

    @property
    def reason(self) -> str:
        return self.played.verdict.reason

    @property
    def finished(self) -> bool | None:
        return self.played.verdict.finished

    @property
    def winners(self) -> tuple[str, ...]:
        return self.played.verdict.winners

    @property
    def provisional(self) -> bool:
        return self.played.verdict.provisional

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.played.verdict.questions

    @property
    def tile_names(self) -> Mapping[str, str]:
        return self.played.verdict.tile_names

    @property
    def single_last(self) -> Mapping[str, bool]:
        return self.played.verdict.single_last

    def moves(self, colour: str) -> list[Placement]:
        """The colour's legal moves, whoever's turn it is."""
        return coach_of(self.game).moves(self.played.record, colour)

    def hint(
        self, colour: str, level: int = HINT_LEVEL, seed: int | None = None
    ) -> Placement | None:
        """A move of a player of that level, 1 to 5, with its reasons in `message`.

        None if the colour cannot move. It is the same move each time, for each `seed`.
        """
        game = self.played
        return coach_of(self.game).hint(game.record, colour, game.seated, level, seed)

    def review(self, colour: str | None = None) -> list[Moment]:
        """The few moves, by one colour or by any, for which there was a clearly better one."""
        return coach_of(self.game).review(self._recorded().record, self.played.seated, colour)

    def replay(self) -> list[dict[str, Any]]:
        """A recorded game's start and each move, with `position`, `move`, `text` and `series`."""
        return coach_of(self.game).replay(self._recorded().record)

    def at(self, moves: int) -> Answer:
        """The answer for a recorded game as it stood after its first so many moves."""
        game = self._recorded()
        count = self.board.get("record", {}).get("moves", game.move_count)
        if not 0 <= moves <= count:
            raise BlocksightError("bad-option", f"Choose from 0 to {count}: the record ends there.")
        if moves == count:
            return self
        options = Options(
            game.options.scoring, game.options.sides if game.rules.HAS_SCORING_CHOICE else None
        )
        earlier = game.with_record(game.rules.after_moves(game.record, moves))
        return Answer(
            replace(earlier, options=options, answers={}, framing=Framing(), file_id=None),
            self.source,
        )

    def overlay(self) -> Image.Image:
        """The reading drawn over its photo, or else the clean board, with the result beneath."""
        from blocksight.export.pictures import captioned

        return captioned(self.played, self._over_photo(self.played) if self._over_photo else None)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Save as .json, .png, .svg or the game's own format. Another's file is never replaced."""
        from blocksight.export.saving import save_game

        save_game(self.played, Path(file), self.source, self._jpegs)

    def to_dict(self) -> dict[str, Any]:
        return answer_keys(self.played, self.source)

    def _recorded(self) -> Game:
        if self.played.rules.history_keys(self.played.record) is None:
            raise BlocksightError(
                "no-record", "The moves of this game are not known, only its board."
            )
        return self.played


def failure_dict(source: str | None, error: BlocksightError) -> dict[str, Any]:
    """What stands in place of an answer when the input cannot be used."""
    return {
        "schema": SCHEMA,
        "source": source,
        "error": {"code": error.code, "message": error.message},
    }
