"""A strong move, and why: keep room to grow, take it from the others, and save tall segments."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from blocksight.engine.blockness.position import Move, Position
from blocksight.engine.blockness.rules import Rules, legal_moves
from blocksight.engine.levels import HINT_LEVEL, checked_level, noticed

# Weights against the logarithm of one's own number of placements.
CROWDING_OTHERS = 1.0
SPENDING_A_LEVEL = 0.3
SPENDING_A_PITCH = -0.1  # long segments are the hardest to fit later, so they go early


@dataclass(frozen=True)
class Hint:
    move: Move
    placements_after: int
    placements_blocked: int

    @property
    def reason(self) -> str:
        own, blocked = self.placements_after, self.placements_blocked
        return (
            f"It leaves you {own} {'way' if own == 1 else 'ways'} to go on, "
            f"and takes {blocked} from the others."
        )


def hint(
    position: Position,
    colour: str,
    rules: Rules,
    partners: Collection[str] = (),
    level: int = HINT_LEVEL,
    seed: int | None = None,
) -> Hint | None:
    """The best move by one turn's look ahead; None if the colour cannot move."""
    others = [other for other in position.colours if other != colour and other not in partners]
    others_before = sum(len(legal_moves(position, other, rules)) for other in others)

    def weigh(move: Move) -> tuple[float, Hint]:
        after = position.after(move)
        own = len(legal_moves(after, colour, rules))
        theirs = [len(legal_moves(after, other, rules)) for other in others]
        worth = (
            math.log1p(own)
            - CROWDING_OTHERS * sum(map(math.log1p, theirs)) / max(len(theirs), 1)
            - SPENDING_A_LEVEL * move.arch.height
            - SPENDING_A_PITCH * move.arch.length
        )
        return worth, Hint(move, own, others_before - sum(theirs))

    weighed = [
        weigh(move)
        for move in noticed(
            legal_moves(position, colour, rules),
            (1, 2, 5, None, None)[checked_level(level) - 1],
            Random(seed or 0),
        )
    ]
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None
