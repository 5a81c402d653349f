"""The few moves of a recorded game for which there was a clearly better one, and why.

What a move cost is the search's estimate. Every other claim is counted on the board, or in the
record.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from blocksight.engine.blokus.choices import corners_of, options_of
from blocksight.engine.blokus.hint import counted, rivals_of, search_for
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.blokus.search import Strength
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.options import Options

MOST_MOMENTS, MOST_SUSPECTS = 3, 7
# Every move gets a glance. For the suspects, the better move is sought and both are weighed.
SEEKING, WEIGHING_WORK = Strength(None, 60_000), 60_000
# A smaller difference, in squares, is within the noise of the search.
MIN_COST = 3
# In placed squares, for choosing what to say.
CORNER_VALUE, REACH_VALUE, LEAST_REASON = 0.8, 0.2, 0.7


class Reason(StrEnum):
    LAST_CHANCE = "last-chance"
    """The better move's piece fitted on none of the colour's later turns."""
    NEVER_PLAYED = "never-played"
    """It fitted on some of them, but stayed in hand."""
    SMALL_PIECE = "small-piece"
    CORNERS = "corners"
    REACH = "reach"
    BLOCKING = "blocking"
    LOOKING_AHEAD = "looking-ahead"
    """No count shows the difference."""


class TurningPoint(NamedTuple):
    number: int
    """Of the move, from 1."""
    played: Move
    better: Move
    cost: int
    """How many squares of its lead over the others the move is likely to have lost."""
    reason: Reason
    why: str


def turning_points(
    record: Record, options: Options, colour: Colour | None = None
) -> list[TurningPoint]:
    """One colour's or anyone's, in the order of play. The same record always gives the same."""
    moves = record.as_played()[1]
    stages = list(accumulate(moves, _after, initial=record.after_moves(0)))
    losses = {
        at: search_for(stages[at], move.colour, options).loss_at_a_glance(move.mask)
        for at, move in enumerate(moves)
        if colour in (None, move.colour) and _can_be_judged(move, stages[at], record)
    }
    found = []
    for at in sorted(losses, key=lambda at: -losses[at])[:MOST_SUSPECTS]:
        played, before = moves[at], stages[at]
        better = Move(played.colour, search_for(before, played.colour, options).best(SEEKING) or 0)
        if (cost := _gain(before, options, played, better)) >= MIN_COST:
            turns = [
                stages[n] for n in range(at + 1, len(moves)) if moves[n].colour == played.colour
            ]
            reasons = [
                *_piece_reasons(played, better, turns, stages[-1]),
                *_board_reasons(played, better, before, options),
            ]
            _, reason, why = max(reasons, key=lambda each: each[0])
            name = tile_name(played.colour, record.names)
            why += f" With good play after it, this move cost {name} about {cost} squares."
            found.append(TurningPoint(at + 1, played, better, cost, reason, why))
    return sorted(sorted(found, key=lambda each: -each.cost)[:MOST_MOMENTS])


def compared(record: Record, options: Options, played: Move, other: Move) -> tuple[int, bool, str]:
    """The gain of `other`, whether it is clearly better, and that in words. Both are legal."""
    squares = _gain(record, options, played, other)
    if other == played:
        words = "That is the move that was played."
    elif abs(squares) < MIN_COST:
        words = "It is about as good as the move that was played."
    else:
        verdict = "better" if squares > 0 else "worse"
        words = f"It is about {abs(squares)} squares {verdict} than the move that was played."
    return squares, squares >= MIN_COST, words


def _gain(record: Record, options: Options, played: Move, other: Move) -> int:
    """How many squares further ahead `other` is likely to end than `played`."""
    if other == played:
        return 0
    search = search_for(record, played.colour, options)
    return round(search.lead(other.mask, WEIGHING_WORK) - search.lead(played.mask, WEIGHING_WORK))


def _after(record: Record, move: Move) -> Record:
    return record.with_moves([*record.as_played()[1], move])


def _can_be_judged(move: Move, before: Record, end: Record) -> bool:
    """Until everyone has started, the start squares are too little to judge by."""
    has_begun = before.position.colours_on_board == end.position.colours_on_board
    return has_begun and move in options_of(before, move.colour)


def _piece_reasons(
    played: Move, better: Move, later_turns: Sequence[Record], end: Record
) -> Iterator[tuple[float, Reason, str]]:
    """What the choice of piece came to, each with its weight in squares."""
    colour, small, big = played.colour, played.mask.bit_count(), better.mask.bit_count()
    name = tile_name(colour, end.names)
    if big <= small:
        return
    choice = (
        f"{name.capitalize()} put down {counted(small, 'square')} when a piece of {big} fitted."
    )
    yield big - small, Reason.SMALL_PIECE, f"{choice} Big pieces are harder to fit later."
    if better.piece in end.placed.in_hand(colour) and colour in end.placed.blocked:
        chances = sum(
            any(move.piece is better.piece for move in options_of(turn, colour))
            for turn in later_turns
        )
        if chances:
            fate = (
                f"That piece also fitted on {counted(chances, 'later turn')}, but was never played."
            )
        else:
            fate = f"It was {name}'s last turn with room for that piece."
        reason = Reason.NEVER_PLAYED if chances else Reason.LAST_CHANCE
        yield (big - small) * (1.5 if chances else 3), reason, f"{choice} {fate}"


def _board_reasons(
    played: Move, better: Move, before: Record, options: Options
) -> Iterator[tuple[float, Reason, str]]:
    """How the boards after the two moves differ, each with its weight in squares."""
    colour, rivals = played.colour, rivals_of(before, played.colour, options)
    name, boards = tile_name(colour, before.names), [_after(before, m) for m in (played, better)]
    corners, more_corners = (
        (_reach(b, [colour]) & corners_of(b, colour)).bit_count() for b in boards
    )
    reach, more_reach = (_reach(board, [colour]).bit_count() for board in boards)
    theirs, fewer = (_reach(board, rivals).bit_count() for board in boards)
    others = tile_name(rivals[0], before.names) if len(rivals) == 1 else "the others"
    yield (
        CORNER_VALUE * (more_corners - corners),
        Reason.CORNERS,
        f"The better move leaves {name} {counted(more_corners, 'corner')} to grow from, "
        f"not {corners}.",
    )
    yield (
        REACH_VALUE * (more_reach - reach),
        Reason.REACH,
        f"The better move puts {counted(more_reach, 'free square')} within reach of {name}'s next "
        f"piece, not {reach}.",
    )
    yield (
        REACH_VALUE * (theirs - fewer) / max(1, len(rivals)),
        Reason.BLOCKING,
        f"The better move gets in the way: it leaves {others} {counted(fewer, 'free square')} "
        f"within reach, not {theirs}.",
    )
    yield LEAST_REASON, Reason.LOOKING_AHEAD, "The computer found a better move by looking ahead."


def _reach(record: Record, colours: Sequence[Colour]) -> int:
    """The cells that one of the colours could cover with its next piece."""
    return reduce(or_, (move.mask for each in colours for move in options_of(record, each)), 0)
