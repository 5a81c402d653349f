"""What the players have said about the segments left over, and about the heads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from blocksight.engine.fields import Field

MAX_LEFT_OVER = 20


@dataclass(frozen=True)
class Answers:
    left_over: Mapping[str, int] = field(default_factory=dict)
    """How many segments of a colour are left beside the board."""
    highest_head: str | None = None
    """Whose head is highest, which breaks a tie."""

    @classmethod
    def from_dict(cls, options: Mapping[str, Any]) -> Self:
        """Raises `bad-option`."""
        given = Field(dict(options), code="bad-option")
        counts, head = given["left_over"].by_colour(), given["highest_head"]
        return cls(
            {colour: count.whole(0, MAX_LEFT_OVER) for colour, count in counts.items()},
            head.colour() if head.given else None,
        )

    def to_dict(self) -> dict[str, Any]:
        given = {"left_over": dict(self.left_over), "highest_head": self.highest_head}
        return {key: value for key, value in given.items() if value}
