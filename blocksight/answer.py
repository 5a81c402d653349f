"""The answer for one position, in either game. `to_dict` is what `--json` prints."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from blocksight.engine.errors import BlocksightError
from blocksight.engine.verdict import Cell, Question, Side, Violation, legality

SCHEMA = 1

Point = tuple[float, float]
"""x and y in pixels of the upright photo."""


class ColourStanding(Protocol):
    """How one colour stands. Each game adds its own counts."""

    @property
    def score(self) -> int: ...
    @property
    def can_move(self) -> bool | None: ...
    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Advice:
    """A remark on the input, such as how to take a better photo."""

    code: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A fact that cannot be known is None."""

    game: str
    scoring: str
    board: Mapping[str, Any]
    """The game's own keys, as JSON values: `grid`, or `arches`, `heads`, `tails` and `kit`."""
    violations: tuple[Violation, ...]
    colours: Mapping[str, ColourStanding]
    sides: tuple[Side, ...]
    finished: bool | None
    winners: tuple[str, ...]
    questions: tuple[Question, ...]
    source: str | None = None
    corners: tuple[Point, ...] | None = None
    uncertain: tuple[Cell, ...] = ()
    advice: tuple[Advice, ...] = ()
    tile_names: Mapping[str, str] = field(default_factory=dict)
    """What people call a colour where that is not its key: {"blue": "purple"} in Duo."""
    single_last: Mapping[str, bool] = field(default_factory=dict)
    stopped: bool = False

    @property
    def grid(self) -> list[str] | None:
        """Rows from the top in `B Y R G .`; None for a game that has no grid."""
        return list(self.board["grid"]) if "grid" in self.board else None

    @property
    def legal(self) -> bool | None:
        return legality(self.violations)

    @property
    def provisional(self) -> bool:
        """A question is asked only if its answer could change a score."""
        return bool(self.questions)

    def name_of(self, colour: str) -> str:
        return self.tile_names.get(colour, str(colour))

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "source": self.source,
            "game": self.game,
            "scoring": self.scoring,
            **self.board,
            "corners": self.corners and [[round(x, 1), round(y, 1)] for x, y in self.corners],
            "uncertain": [list(cell) for cell in self.uncertain],
            "legal": self.legal,
            "violations": [violation.to_dict() for violation in self.violations],
            "colours": {str(name): each.to_dict() for name, each in self.colours.items()},
            "sides": [side.to_dict() for side in self.sides],
            "finished": self.finished,
            "winners": [str(colour) for colour in self.winners],
            "provisional": self.provisional,
            "questions": [question.to_dict() for question in self.questions],
            "advice": [{"code": each.code, "message": each.message} for each in self.advice],
            "tile_names": {str(colour): name for colour, name in self.tile_names.items()},
            "single_last": {str(colour): last for colour, last in self.single_last.items()},
            "stopped": self.stopped,
        }


def failure_dict(source: str | None, error: BlocksightError) -> dict[str, Any]:
    """What stands in place of an answer when the input cannot be used."""
    return {
        "schema": SCHEMA,
        "source": source,
        "error": {"code": error.code, "message": error.message},
    }
