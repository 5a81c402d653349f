"""The few moves of a recorded game for which there was a clearly better one, and why."""

from collections.abc import Iterator
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from blocksight.engine.blokus.hint import seats_of
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.blokus.search import HINT_WORK, REACH_VALUE, Search
from blocksight.engine.options import Options

MOST_MOMENTS, MOST_SUSPECTS = 3, 7
# Every move gets a quick search. The suspects get a longer one, and are played out.
QUICK_WORK, CLOSE_WORK = HINT_WORK // 25, HINT_WORK // 3
PLAYOUTS = 48
# In placed squares, for choosing what to say.
CORNER_VALUE = 1.2
# Less than this many points, or this many standard errors, is within the noise of the search.
MIN_GAIN_POINTS, MIN_GAIN_ERRORS = 2.5, 3.0


class TurningPoint(NamedTuple):
    number: int
    """Of the move, from 1."""
    played: Move
    better: Move
    why: str
    gain: float
    """In points at the end of the game."""


def turning_points(record: Record, options: Options) -> list[TurningPoint]:
    """In the order of play. The same record always gives the same ones."""
    suspects = sorted(_suspects(record, options), key=lambda each: -each[0])[:MOST_SUSPECTS]
    found = []
    for _, number, played, search in suspects:
        better = Move(played.colour, search.ranked(CLOSE_WORK)[0][1])
        if gain := _clear_gain(search, played, better):
            why = _why(search, played, better, record)
            found.append(TurningPoint(number, played, better, why, gain))
    return sorted(sorted(found, key=lambda each: -each.gain)[:MOST_MOMENTS])


def _suspects(record: Record, options: Options) -> Iterator[tuple[float, int, Move, Search]]:
    """Each legal move that a quick search would improve on, with how much by."""
    moves, earlier = record.as_played()[1], record.after_moves(0)
    for number, move in enumerate(moves, 1):
        search = Search(seats_of(earlier, move.colour, options))
        # Until everyone has started, the start squares are too little to judge by.
        has_begun = len(earlier.position.colours_on_board) == len(record.position.colours_on_board)
        if has_begun and move.mask in search.moves(search.start, 0):
            ranked = search.ranked(QUICK_WORK, also=move.mask)
            if loss := ranked[0][0] - next(value for value, mask in ranked if mask == move.mask):
                yield loss, number, move, search
        earlier = earlier.with_moves(moves[:number])


def _clear_gain(search: Search, played: Move, better: Move) -> float:
    """How many more points `better` ends with when both are played out; 0 unless that is clear."""
    if better == played:
        return 0
    after_played, after_better = (search.after(search.start, 0, m.mask) for m in (played, better))
    gains = [
        search.played_out(after_better, Random(seed))
        - search.played_out(after_played, Random(seed))
        for seed in range(PLAYOUTS)
    ]
    least = max(MIN_GAIN_POINTS, MIN_GAIN_ERRORS * stdev(gains) / PLAYOUTS**0.5)
    return fmean(gains) if fmean(gains) >= least else 0


def _why(search: Search, played: Move, better: Move, record: Record) -> str:
    """The one difference between the two moves that counts for most, in a child's words."""
    name = tile_name(played.colour, record.names).capitalize()
    (corners, reach, theirs), (more_corners, more_reach, fewer) = (
        search.outlook(search.after(search.start, 0, move.mask)) for move in (played, better)
    )
    small, big = played.mask.bit_count(), better.mask.bit_count()
    is_stranded = better.piece in record.placed.in_hand(played.colour)
    is_blocked = played.colour in record.placed.blocked
    fate = "and it never fitted again" if is_blocked else "and it is still waiting"
    reasons = [
        (
            (big - small) * (2 if is_stranded else 1),
            f"{name} kept a big piece of {big} squares for later, {fate}. Play big pieces first."
            if is_stranded
            else f"{name} put down only {small} of the {big} squares that would fit. "
            "Save small pieces for the end.",
        ),
        (
            CORNER_VALUE * (more_corners - corners),
            f"{name} gave up corners. "
            f"The better move leaves {more_corners} to grow from, not {corners}.",
        ),
        (
            -min(search.weights) * REACH_VALUE * (theirs - fewer),
            f"{name} left a way through open. The better move keeps the others out of "
            f"{theirs - fewer} squares.",
        ),
        (
            REACH_VALUE * (more_reach - reach),
            f"{name} stayed where it is crowded. The better move reaches towards "
            f"{more_reach - reach} more free squares.",
        ),
        (0.7, f"The better move leaves {name.lower()}'s other pieces more places to fit later on."),
    ]
    return max(reasons, key=lambda reason: reason[0])[1]
