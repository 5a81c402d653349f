"""What one look does to the game at a table, and when the next game begins."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from blocksight.engine.errors import MismatchError
from blocksight.engine.options import Options
from blocksight.games import game_named
from blocksight.games.protocol import FrameObservation
from blocksight.model.game import Game
from blocksight.model.pending import after_look, as_it_lies, cleared, is_cleared, lifted
from blocksight.reading.loading import Agreed, as_agreed
from blocksight.referee.events import Event, changes, end_event, start_event

# Two rounds. With more on it, a board that was never seen empty is joined, not begun.
OPENING_PIECES = 8
# Games can open alike, so a board that grows to so few pieces is a new game whatever they are.
ALIKE_PIECES = 3


@dataclass(frozen=True)
class Follower:
    """All that is believed of one table, for any kind of game. It never changes a final game."""

    game: Game | None = None
    """None until a board has been seen."""
    is_left: bool = False
    """The players want to begin another game."""
    board: Game | None = None
    """What lay on the board at the last look, whether or not it was the game."""
    games_begun: int = 0
    start: Game | None = None
    """The latest game that was begun, before any move that was seen."""
    agreed: Agreed = field(default_factory=Agreed)
    """For the first game. Each later one takes after the one before."""

    @property
    def is_waiting(self) -> bool:
        """Whether the game is done with, so that only the next one's first move matters."""
        return self.game is not None and (self.is_left or self.game.is_final)

    @cached_property
    def shown(self) -> Game | None:
        return self.game and as_it_lies(self.game)

    def after(self, frame: FrameObservation) -> Follower:
        """Itself if nothing has changed. Raises CoveredError."""
        game = self.game
        if game is None:
            start, first = _joined(frame)
            first = as_agreed(first, self.agreed)
            return self._begun(replace(start, options=Options(first.options.scoring)), first)
        later = None if self.is_waiting else _followed(game, frame)
        if later is None or is_cleared(game):
            board = _bare(frame)
            if self.board and (begun := _next_game(game, self.board, board, frame)):
                return self._begun(*begun)
        if later:
            return self if later is game else replace(self, game=later, board=as_it_lies(later))
        later = game if self.is_waiting else cleared(game)
        is_same = later is game and self.board and self.board.pieces == board.pieces
        return self if is_same else replace(self, game=later, board=board)

    def agrees_with(self, other: Follower) -> bool:
        """On the deeds and the pieces. What is in doubt may flicker from look to look."""
        mine, theirs = (
            [f.games_begun, *(g and (g.entries, g.pieces) for g in (f.shown, f.board))]
            for f in (self, other)
        )
        return mine == theirs

    def events_since(self, earlier: Follower) -> list[Event]:
        before, game, events = earlier.shown, self.shown, []
        if self.start and self.games_begun > earlier.games_begun:
            before, events = self.start, [start_event(self.start)]
        elif earlier.is_waiting or (self.game and is_cleared(self.game)):
            return []
        assert before and game and self.game
        events += changes(before.entries, game.entries, [game.entries[at] for at in game.stood])
        return [*events, end_event(self.game)] if self.game.is_final else events

    def _begun(self, start: Game, game: Game) -> Follower:
        start = game if start.record == game.record else start
        return Follower(game, False, game, self.games_begun + 1, start, self.agreed)


def _bare(frame: FrameObservation) -> Game:
    return Game(game_named(frame.game), frame.seen.as_record())


def _played(start: Game, frame: FrameObservation) -> Game | None:
    """`start` with the moves that the frame shows, if there are some and all are legal."""
    with suppress(MismatchError):
        game = start.with_record(frame.seen.explain(start.record))
        if game.move_count and not any(entry.foul for entry in game.entries):
            return game
    return None


def _empty(like: Game) -> Game:
    return Game(like.kind, like.kind.empty(like.record))


def _joined(frame: FrameObservation) -> tuple[Game, Game]:
    """A game's start and its state now. A board in its first round gets its moves."""
    bare = _bare(frame)
    is_first_round = 0 < len(bare.pieces) <= len(bare.verdict.colours)
    game = _played(_empty(bare), frame) if is_first_round else None
    return (_empty(bare), game) if game and game.move_count == len(bare.pieces) else (bare, bare)


def _followed(game: Game, frame: FrameObservation) -> Game | None:
    """None unless two of its pieces still lie there or, once it is cleared, most are back."""
    try:
        record = _explained(game, frame)
    except MismatchError:
        return None
    kept = game.pieces & game.rules.pieces(record)
    count = len(game.pieces)
    least = count // 2 + 1 if is_cleared(game) else min(2, count - 1)
    return after_look(game, record) if len(kept) >= least else None


def _explained(game: Game, frame: FrameObservation) -> Any:
    """The record that leads to the frame. Raises MismatchError.

    With pieces lifted it is told from the game, as they may be back. But a new piece can cover the
    place of a lifted one, and is then told better from the board as it lay.
    """
    before = as_it_lies(game).record
    if not lifted(game):
        return frame.seen.explain(before)

    def fouls(record: Any) -> int:
        return sum(entry.foul is not None for entry in game.rules.entries(record))

    record = frame.seen.explain(game.record)
    is_back = bool(lifted(game) & game.rules.pieces(record))
    if is_back or fouls(record) > fouls(before):
        with suppress(MismatchError):
            other = frame.seen.explain(before)
            is_another = is_back and game.rules.pieces(other) != game.rules.pieces(record)
            return min(*((other, record) if is_another else (record, other)), key=fouls)
    return record


def _next_game(
    last: Game, before: Game, now: Game, frame: FrameObservation
) -> tuple[Game, Game] | None:
    """A new game's start and its state now. It begins only with a move, so packing begins none."""
    for start in _starts(last, before, now):
        start = _after(last, start)
        if game := _played(start, frame):
            return start, game
    return None


def _starts(last: Game, before: Game, now: Game) -> Iterator[Game]:
    """What a new game may have been played on from, given what lay there at the look before."""

    def is_last_game(board: Game) -> bool:
        return 2 * len(board.pieces & last.pieces) > len(board.pieces)

    has_grown = len(now.pieces) > len(before.pieces)
    was_whole = 2 * len(before.pieces & last.pieces) > len(last.pieces)
    is_swept = was_whole and before.pieces.isdisjoint(now.pieces)
    is_opening = not was_whole and len(now.pieces) == len(before.pieces) + 1 <= ALIKE_PIECES
    if is_opening or ((has_grown or is_swept) and not is_last_game(now)):
        if len(now.pieces) <= OPENING_PIECES:
            yield _empty(now)
        if has_grown and before.name == now.name and not is_last_game(before):
            yield before


def _after(last: Game, start: Game) -> Game:
    """The next game of a kind keeps its players, and what they agreed."""
    if last.name != start.name:
        return replace(start, options=Options(last.options.scoring))
    record = last.rules.corrected(start.record, last.with_agreed_keys(start.record))
    sides = last.options.sides if last.rules.HAS_SCORING_CHOICE else None
    options = Options(last.options.scoring, sides)
    return Game(
        start.kind, record, options, players=last.players, hints=last.hints, computer=last.computer
    )
