"""Between two games: telling the first moves of the next from the last being packed away."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace

from blocksight.engine.errors import MismatchError
from blocksight.engine.log import new_moves
from blocksight.engine.options import Options
from blocksight.games.protocol import FrameObservation
from blocksight.model.game import Game

# Two rounds. With more on it, a board that was never seen empty is joined, not begun.
OPENING_PIECES = 8
# Nobody lifts so many pieces between two pictures and leaves just one by chance.
SWEPT_PIECES = 8

Pieces = frozenset[Hashable]


def next_game(
    last: Game, before: Game, as_it_lies: Game, frame: FrameObservation
) -> tuple[Game, Game] | None:
    """A new game's start and its state now, if a move has begun one.

    `before` is what lay on the table when it was last looked at.
    """
    for start in _starts(last, before, as_it_lies):
        with suppress(MismatchError):
            start = _after(last, start)
            game = start.with_record(frame.seen.explain(start.record))
            if new_moves(start.entries, game.entries) and not any(e.foul for e in game.entries):
                return start, game
    return None


def _starts(last: Game, before: Game, as_it_lies: Game) -> Iterator[Game]:
    old, earlier, seen = (each.rules.pieces(each.record) for each in (last, before, as_it_lies))
    if _is_left_over(seen, old, earlier):
        return
    if before.name == as_it_lies.name and earlier and not earlier & old:
        yield before
    if len(seen) <= OPENING_PIECES:
        yield Game(as_it_lies.kind, as_it_lies.kind.empty(as_it_lies.record))


def _is_left_over(seen: Pieces, old: Pieces, earlier: Pieces) -> bool:
    """Whether what is seen is the old game, with pieces gone or added. Games can open alike."""
    kept = len(seen & old)
    if not earlier or not kept:
        return False
    if old <= seen:
        return True
    has_grown = len(earlier) == 1 and len(seen) > 1
    was_swept = kept == 1 and len(earlier) - len(seen) >= SWEPT_PIECES
    return not (has_grown or was_swept or 2 * kept <= len(seen))


def _after(last: Game, start: Game) -> Game:
    """The next game of a kind keeps its players, and what they agreed."""
    if last.name != start.name:
        return replace(start, options=Options(last.options.scoring))
    record = last.rules.corrected(start.record, last.with_agreed_keys(start.record))
    sides = last.options.sides if last.rules.HAS_SCORING_CHOICE else None
    options = Options(last.options.scoring, sides)
    return Game(start.kind, record, options, players=last.players, hints=last.hints)
