"""Only play changes a followed game. Whatever else the camera sees is pending.

Pieces that are lifted or slid, and a foul that is not settled, are shown and called. They join the
record when play goes on from them, or when a person confirms them. Packing up, which no move
follows, never does.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import takewhile
from typing import Any

from blocksight.engine.fields import Field
from blocksight.engine.log import Entry, EntryKind, Turn, missing_from, shared_start
from blocksight.model.game import Game, Pending


def as_it_lies(game: Game) -> Game:
    """The game as if what is pending had joined it. A cleared board shows nothing but the game."""
    if game.pending is None or game.is_final:
        return game
    if is_cleared(game):
        return replace(game, pending=None, stood=game.stood.union(game.alerts))
    seen = game.with_record(game.pending.record)
    return replace(seen, pending=None, stood=seen.stood | game.pending.stood)


def is_cleared(game: Game) -> bool:
    """Whether the game has left the board. To lift its only piece is just a take-back."""
    is_empty = game.pending is not None and not game.rules.pieces(game.pending.record)
    return is_empty and len(game.pieces) > 1


def cleared(game: Game) -> Game:
    if is_cleared(game):
        return game
    return replace(game, pending=Pending(game.kind.empty(game.record)))


def lifted(game: Game) -> frozenset[Hashable]:
    """The pieces of the record that are not in their places."""
    return game.pieces - game.rules.pieces(game.pending.record) if game.pending else frozenset()


def after_look(game: Game, record: Any) -> Game:
    """The game once the camera has seen the board that `record` leads to."""
    if record == (game.pending.record if game.pending else game.record):
        return game
    seen = replace(game.with_record(record), pending=None)
    if _is_better_look(game, seen):
        return replace(seen, is_reopened=game.is_reopened)
    kept = _up_to_last_legal_move(seen) if _is_play(game, as_it_lies(game), seen) else game
    return seen if kept is seen else replace(kept, pending=Pending(record, seen.stood))


def let_stand(game: Game, place: int) -> Game:
    """Closes the alert at a place in the log of the board as it lies.

    No tap confirms a removal, since the players may only be packing up.
    """
    seen = as_it_lies(game)
    if place not in seen.alerts:
        return game
    stood = seen.stood | {place}
    if game.pending and lifted(game):
        own = {at for at in game.alerts if game.entries[at] == seen.entries[place]}
        return replace(game, pending=replace(game.pending, stood=stood), stood=game.stood | own)
    return replace(seen, stood=stood)


def ended(game: Game) -> Game:
    """The game if play stops here: a piece that was only added counts, and nothing else pending."""
    seen = as_it_lies(game)
    kept = seen if game.pieces < seen.pieces else game
    return replace(kept, pending=None, stood=kept.stood.union(kept.alerts))


def corrected(game: Game, position: Field) -> Game:
    """The game with the players' word for the position.

    They may have edited the record or the board as it lies. The telling that keeps more of the
    record is the one that they meant.
    """
    records = [as_it_lies(game).record, *([game.record] if lifted(game) else [])]
    tellings = [game.with_record(game.rules.corrected(each, position)) for each in records]
    return max(tellings, key=lambda told: shared_start(game.entries, told.entries))


def to_play(game: Game) -> Game:
    """The board on which the next move is made: as it lies, with any open foul put right."""
    seen = as_it_lies(game)
    record, entries = seen.record, seen.entries
    for at in () if game.is_final else seen.alerts:
        if entries[at].kind is not EntryKind.LIFT:  # after a false pass, the next piece comes off
            move = next(each for each in entries[at:] if each.kind is EntryKind.MOVE)
            record = game.rules.without_move(record, move.cells)
        elif at >= shared_start(game.entries, entries):
            return replace(game, pending=None)
    return seen.with_record(record)


def turn_at_table(game: Game) -> Turn:
    """Whoever has a misplaced piece or a false pass to put right is the one to move."""
    seen, turn = as_it_lies(game), to_play(game).turn
    fouls = [] if game.is_final else [seen.entries[at] for at in seen.alerts]
    for entry in reversed(fouls):
        if entry.foul and entry.kind is not EntryKind.LIFT and entry.foul.rule != "out-of-turn":
            return replace(turn, to_move=entry.colour, likely=entry.colour)
    return turn


def looks_over(game: Game) -> bool:
    """Whether to ask the players: nobody seems able to move, or they seem to be packing up."""
    seen = as_it_lies(game)
    is_stuck = not seen.alerts and (seen.turn.looks_over or bool(seen.verdict.finished))
    return not (game.is_final or game.is_reopened) and (is_stuck or len(lifted(game)) > 1)


def _is_play(game: Game, before: Game, seen: Game) -> bool:
    """Whether a legal move was made between two looks.

    A piece that was slid is no move. Nor is one that comes into view as others are disturbed.
    """
    deeds, gone = missing_from(before.entries, seen.entries), before.pieces - seen.pieces
    is_laid = len(seen.pieces - before.pieces) >= max(len(gone), 1)
    unsettled = (*deeds, *missing_from(game.entries, seen.entries))
    if not is_laid or (gone and any(deed.kind is EntryKind.LIFT for deed in unsettled)):
        return False
    known = {entry.cells for entry in (*game.entries, *before.entries)}
    brought = _shapes(seen.entries) - (_shapes(game.entries) & _shapes(before.entries))
    return bool(brought & _shapes(d for d in deeds if not d.foul and d.cells not in known))


def _up_to_last_legal_move(seen: Game) -> Game:
    """One look can show a move and, after it, a foul from which nobody has played on."""
    moves = [entry for entry in seen.entries if entry.kind is EntryKind.MOVE]
    for move in takewhile(lambda each: each.foul, reversed(moves)):
        seen = seen.with_record(seen.rules.without_move(seen.record, move.cells))
    return seen


def _is_better_look(game: Game, seen: Game) -> bool:
    """No piece lifted and no new deed, with a foul undone, fewer doubts or the same verdict."""
    if missing_from(game.entries, seen.entries) or not game.pieces <= seen.pieces:
        return False
    was, now = game.verdict, seen.verdict
    is_foul_undone = len(seen.entries) < len(game.entries)
    return is_foul_undone or now == was or {*now.uncertain} < {*was.uncertain}


def _shapes(entries: Iterable[Entry]) -> Counter[Hashable]:
    return Counter((each.colour, each.shape) for each in entries if each.kind is EntryKind.MOVE)
