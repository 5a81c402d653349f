"""How each colour stands, by the board and by what the players have said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blocksight.engine.blockness.position import Piece
from blocksight.engine.verdict import Side


@dataclass(frozen=True)
class Standing:
    """Without a kit `pieces_left` is None, and so is `can_move` until all are placed."""

    segments: int
    left_over: int
    head_height: int | None
    pieces_left: tuple[Piece, ...] | None
    can_move: bool | None

    @property
    def score(self) -> int:
        return self.segments

    def to_dict(self) -> dict[str, Any]:
        left = [{"length": p.length, "height": p.height} for p in self.pieces_left or ()]
        return {
            "segments": self.segments,
            "left_over": self.left_over,
            "head_height": self.head_height,
            "pieces_left": None if self.pieces_left is None else left,
            "can_move": self.can_move,
            "score": self.score,
        }


def tied_colours(sides: Sequence[Side]) -> tuple[str, ...]:
    """The colours of the sides that share the most segments; none if one side leads."""
    best = max((side.score for side in sides), default=0)
    most = [side for side in sides if side.score == best]
    return tuple(colour for side in most for colour in side.colours) if most[1:] else ()


def highest_of(heights: Mapping[str, int | None]) -> tuple[str, ...]:
    """The colours with the highest head, in alphabetical order; none if one is not known."""
    known = [height for height in heights.values() if height]
    if len(known) < len(heights):
        return ()
    return tuple(sorted(colour for colour in heights if heights[colour] == max(known)))
