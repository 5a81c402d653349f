"""What the players of any game agree, and no photo shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field

ADVANCED, BASIC = "advanced", "basic"
SCORINGS = (ADVANCED, BASIC)
NOBODY = "none"

Sides = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Options:
    """Colours are names as typed; the game that uses them checks them."""

    scoring: str = ADVANCED
    sides: Sides | None = None
    """Who scores together. By default each colour in play scores alone."""
    stopped: bool = False
    """The players have said that the game is over, whether or not someone could still move."""

    def __post_init__(self) -> None:
        if self.scoring not in SCORINGS:
            raise _bad(f"The scoring must be {' or '.join(SCORINGS)}.")

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """From a saved answer, or from `to_dict`. Raises `bad-option`."""
        stopped = Field(dict(data), code="bad-option")["stopped"].flag()
        return cls(data.get("scoring") or ADVANCED, _saved_sides(data), stopped)

    def to_dict(self) -> dict[str, Any]:
        sides = self.sides and [list(side) for side in self.sides]
        return {"scoring": self.scoring, "sides": sides, "stopped": self.stopped}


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
