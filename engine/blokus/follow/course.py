"""A followed game: where the referee joined it, and what was done since. The rest is worked out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.follow.pieces_out import PiecesOut
from blocksight.engine.blokus.follow.progress import Batch, Progress
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.pieces import SINGLE, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import TileNames
from blocksight.engine.blokus.variant import Colour


@dataclass(frozen=True)
class Course:
    start: Position
    batches: tuple[Batch, ...]
    history: tuple[Progress, ...] = field(compare=False, repr=False)
    """At the start, and after each batch."""
    unsure: Bitboard = 0
    """Not seen clearly since they were recorded, so a better look may put them right."""
    disputed: Bitboard = 0
    """Look unlike the record, in a way that no move explains."""
    overruled: Mapping[Bitboard, Colour | None] = field(default_factory=dict)
    """Single cells that the players corrected, with what the camera had made of them."""

    @classmethod
    def starting(cls, start: Position, paper: Bitboard = 0, names: TileNames | None = None) -> Self:
        return cls(start, (), (Progress.joining(PiecesOut.of(start, paper, names or {})),))

    @property
    def now(self) -> Progress:
        return self.history[-1]

    @property
    def out(self) -> PiecesOut:
        return self.now.out

    def with_batches(self, batches: Iterable[Batch]) -> Self:
        """Judged again from the first batch that differs."""
        wanted, kept = tuple(tuple(sorted(batch)) for batch in batches if batch), 0
        while kept < min(len(wanted), len(self.batches)) and wanted[kept] == self.batches[kept]:
            kept += 1
        history = list(self.history[: kept + 1])
        history[-1] = _knowing(history[-1], self.out.paper, self.out.names)
        for batch in wanted[kept:]:
            history.append(history[-1].after(batch))
        return replace(self, batches=wanted, history=tuple(history))

    def with_start(self, start: Position, batches: Iterable[Batch]) -> Self:
        history = self.starting(start, self.out.paper, self.out.names).history
        return replace(self, start=start, batches=(), history=history).with_batches(batches)

    def knowing(self, paper: Bitboard, names: TileNames) -> Self:
        return replace(self, history=(*self.history[:-1], _knowing(self.now, paper, names)))

    @property
    def blocked(self) -> list[Colour]:
        return [colour for colour in self.now.in_play if colour in self.out.blocked]

    @property
    def finished(self) -> bool:
        return self.blocked == self.now.in_play

    @property
    def to_move(self) -> Colour | None:
        """None until every possible order agrees."""
        dues = {order.due(self.out.blocked) for order in self.now.orders}
        return dues.pop() if len(dues) == 1 else None

    @property
    def likely_to_move(self) -> Colour | None:
        """None while it could be any of several colours that have yet to start."""
        waiting = set(self.now.in_play) - set(self.out.position.colours_on_board)
        return None if len(waiting) > 1 else self.now.ranked_orders()[0].due(self.out.blocked)

    @property
    def order(self) -> tuple[Colour, ...] | None:
        """Once it is known: the colours in play, from the first that was seen to move."""
        movers = (step.colour for step in self.now.steps if step.placed)
        first = next(movers, self.now.in_play[0])
        rounds = {
            (*order.queue[len(order.before(first)) :], *order.before(first))
            if first in order.queue
            else None
            for order in self.now.orders
        }
        return rounds.pop() if len(rounds) == 1 else None

    @property
    def single_last(self) -> dict[Colour, bool]:
        """For each colour that has placed all 21, if the moves show which piece went last."""
        return dict(self._single_last_answers())

    def _single_last_answers(self) -> Iterator[tuple[Colour, bool]]:
        for colour in self.now.in_play:
            if self.out.in_hand(colour):
                continue
            for batch in reversed(self.batches):
                pieces = {piece_of(a.placed) for a in batch if a.colour == colour and not a.lifted}
                if pieces := pieces - {None}:
                    if SINGLE not in pieces or len(pieces) == 1:
                        yield colour, SINGLE in pieces
                    break

    def as_played(self) -> tuple[Position, list[Move]]:
        """A start and moves that lead to today's board: a moved piece is where it now lies."""
        start, moves = self.start, list[Move]()
        for step in self.now.steps:
            was, placed = Move(step.colour, step.lifted), Move(step.colour, step.placed)
            if not step.lifted:
                moves.append(placed)
            elif was in moves:
                moves[moves.index(was)] = placed
            else:
                start = start.painted(None, was.mask).painted(placed.colour, placed.mask)
        return start, [move for move in moves if move.mask]


def _knowing(progress: Progress, paper: Bitboard, names: TileNames) -> Progress:
    if (progress.out.paper, progress.out.names) == (paper, names):
        return progress
    return replace(progress, out=replace(progress.out, paper=paper, names=names))
