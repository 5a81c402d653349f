"""A strong move, and why: keep room to grow, take it from the others, and save tall segments."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from random import Random
from statistics import fmean

from blocksight.engine.blockness.kit import MAX_LEVEL
from blocksight.engine.blockness.playout import play_out
from blocksight.engine.blockness.position import Move, Position
from blocksight.engine.blockness.rules import Rules, legal_moves
from blocksight.engine.levels import HINT_LEVEL, LEVELS, checked_level, noticed

# Weights against the logarithm of one's own number of placements.
CROWDING_OTHERS = 1.0
SPENDING_A_LEVEL = 0.3
SPENDING_A_PITCH = -0.1  # long segments are the hardest to fit later, so they go early
# How many of its moves a player of each level sees, on average; None for all.
NOTICES = {1: 1.25, 2: 3, 3: 10, 4: None, 5: None}
# The top level plays its best few moves out, until it has made so many moves in all.
FINALISTS, PLAYOUT_MOVES = 5, 3000
# How far a seated player's mood sways the worth of a move.
WHIM = 0.03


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
    """None if the colour cannot move. The same arguments always give the same move."""
    rng = Random(f"{seed} {sorted(position.skyline)}")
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
        whim = 0 if seed is None else rng.gauss(0, WHIM)
        return worth + whim, Hint(move, own, others_before - sum(theirs))

    moves = noticed(legal_moves(position, colour, rules), NOTICES[checked_level(level)], rng)
    ranked = [each for _, each in sorted(map(weigh, moves), key=lambda pair: -pair[0])]
    if level < LEVELS[-1] or len(ranked) < 2:
        return next(iter(ranked), None)
    return max(ranked[:FINALISTS], key=lambda each: _lead(position, each.move, rules, others, rng))


def _lead(position: Position, move: Move, rules: Rules, others: list[str], rng: Random) -> float:
    """In segments over the others, on average, when quick players go on from the move."""
    start, leads, made = position.after(move), [], 0
    seated = [*start.colours] * 2
    order = seated[seated.index(move.colour) + 1 :][: len(start.colours)]
    while made < PLAYOUT_MOVES / FINALISTS:
        rest = play_out(rules, order, rng, start=start)
        end = reduce(Position.after, rest, start)
        # A higher head only breaks a tie.
        scores = {c: len(end.arches_of(c)) + (end.head_height(c) or 0) / MAX_LEVEL for c in order}
        leads.append(scores[move.colour] - fmean([scores[other] for other in others] or [0]))
        made += len(rest) + len(order)
    return fmean(leads)
