"""What the players agreed or remember, and no photo shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field

ADVANCED, BASIC = "advanced", "basic"
SCORINGS = (ADVANCED, BASIC)
NOBODY = "none"
MAX_LEFT_OVER = 20

Sides = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Options:
    """Colours are names as typed; the game that uses them checks them."""

    scoring: str = ADVANCED
    sides: Sides | None = None
    """Who scores together. By default each colour in play scores alone."""
    single_last: Mapping[str, bool] = field(default_factory=dict)
    """Answers to "was the single square last?". The key "*" answers for all other colours."""
    stopped: bool = False
    """The players have said that the game is over, whether or not someone could still move."""
    left_over: Mapping[str, int] = field(default_factory=dict)
    """Answers to "how many pieces of this colour are left beside the board?"."""
    highest_head: str | None = None
    """The answer to "whose head is highest?", which breaks a tie."""

    def __post_init__(self) -> None:
        if self.scoring not in SCORINGS:
            raise _bad(f"The scoring must be {' or '.join(SCORINGS)}.")

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """From a saved answer, or from `to_dict`. Raises `bad-option`."""
        single_last, stopped = data.get("single_last") or {}, data.get("stopped") or False
        if _is_names(single_last):
            single_last = parse_single_last(single_last)
        if not isinstance(single_last, dict) or {*map(type, single_last.values())} - {bool}:
            raise _bad('"single_last" must map colours to true or false.')
        if not isinstance(stopped, bool):
            raise _bad('"stopped" must be true or false.')
        answers = Field(dict(data), code="bad-option")
        counts, head = answers["left_over"].by_colour(), answers["highest_head"]
        return cls(
            data.get("scoring") or ADVANCED,
            _saved_sides(data),
            single_last,
            stopped,
            {colour: count.whole(0, MAX_LEFT_OVER) for colour, count in counts.items()},
            head.colour() if head.given else None,
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "scoring": self.scoring,
            "sides": self.sides and [list(side) for side in self.sides],
            "single_last": dict(self.single_last),
            "stopped": self.stopped,
            **self.answers(),
        }

    def answers(self) -> dict[str, Any]:
        """The JSON keys of the answers about pieces left over and heads, where given."""
        given = {"left_over": dict(self.left_over), "highest_head": self.highest_head}
        return {key: value for key, value in given.items() if value}


def parse_sides(sides: str | Iterable[str | Iterable[str]] | None) -> Sides | None:
    """From `blue+red,yellow+green`, or the same as lists."""
    if not sides:
        return None
    groups = sides.split(",") if isinstance(sides, str) else sides
    parsed = tuple(
        tuple(name.strip().lower() for name in (side.split("+") if isinstance(side, str) else side))
        for side in groups
    )
    if not all(side and all(side) for side in parsed):
        raise _bad("A side has no colour. Write sides like blue+red,yellow+green.")
    refuse_repeats([name for side in parsed for name in side])
    return parsed


def refuse_repeats(names_in_sides: Sequence[str]) -> None:
    seen = set()
    for name in names_in_sides:
        if name in seen:
            raise _bad(f"{name[:20]!r} is named twice in the sides. A colour has one side.")
        seen.add(name)


def parse_single_last(colours: str | Iterable[str]) -> dict[str, bool]:
    """A list of all the colours whose single square went last, or `none`, answers for everyone."""
    words = colours.split(",") if isinstance(colours, str) else colours
    names = [name for word in words if (name := word.strip().lower())]
    return {name: True for name in names if name != NOBODY} | {"*": False} if names else {}


def _saved_sides(data: Mapping[str, Any]) -> Sides | None:
    """None if an answer only shows the default, so that it still fits after a correction."""
    saved = data.get("sides") or None
    if saved is None or isinstance(saved, str):
        return parse_sides(saved)
    if not isinstance(saved, list):
        raise _bad('"sides" must be a list.')
    groups: list[Any] = [side.get("colours") if isinstance(side, dict) else side for side in saved]
    if not all(isinstance(group, str) or _is_names(group) for group in groups):
        raise _bad('Each of "sides" must be a list of colours.')
    colours = data.get("colours")
    if isinstance(colours, dict) and groups == [[name] for name in colours]:
        waiting = any(isinstance(c, dict) and c.get("squares") == 0 for c in colours.values())
        if not waiting:  # a colour yet to start is in play only because the sides name it
            return None
    return parse_sides(groups)


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _bad(message: str) -> BlocksightError:
    return BlocksightError("bad-option", message)
