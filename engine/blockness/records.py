"""A game as its list of moves, and the first illegal one among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from blocksight.engine.blockness.fouls import Rule, foul, why_illegal
from blocksight.engine.blockness.position import Move, Position
from blocksight.engine.blockness.rules import OverOwnEnd, Rules, can_move
from blocksight.engine.verdict import Violation


@dataclass(frozen=True)
class IllegalMove:
    number: int  # from 1
    violation: Violation


def seating(moves: Sequence[Move]) -> tuple[str, ...]:
    """The playing order, which the start segments show: nobody can be blocked before theirs."""
    return tuple(dict.fromkeys(move.colour for move in moves))


def skipped(order: Sequence[str], last: str, mover: str) -> list[str]:
    """The colours whose turns lie between `last`'s move and `mover`'s."""
    after = order.index(last) + 1
    queue = [*order[after:], *order[:after]]
    return queue[: queue.index(mover)]


def first_illegal_move(
    moves: Sequence[Move], rules: Rules | None, over_own_end: OverOwnEnd = OverOwnEnd.ALLOWED
) -> IllegalMove | None:
    """With `rules` None any skipped turn is believed, since only a kit shows who could move."""
    order, position = seating(moves), Position()
    for index, move in enumerate(moves):
        violation = why_illegal(position, move, rules, over_own_end)
        passed_over = skipped(order, moves[index - 1].colour, move.colour) if index else []
        if not violation and rules and any(can_move(position, c, rules) for c in passed_over):
            violation = foul(Rule.OUT_OF_TURN, move.colour, move.arch.holes)
        if violation:
            return IllegalMove(index + 1, violation)
        position = position.after(move)
    return None
