"""The record of a game: where it started, and what was done since. The rest is worked out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from blocksight.engine.blokus.bitboard import Bitboard, from_cells
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.pieces import SINGLE, piece_of
from blocksight.engine.blokus.placed import PlacedPieces
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.progress import Batch, Change, Progress
from blocksight.engine.blokus.rules import TileNames
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.log import shared_start
from blocksight.engine.verdict import Cell, Violation


class IllegalMove(NamedTuple):
    number: int
    """Counted from 1 along its own line of play."""
    violation: Violation


@dataclass(frozen=True)
class Record:
    """`Record(position)` is a bare position, as from a photo or a grid."""

    start: Position
    batches: tuple[Batch, ...] = ()
    names: TileNames = field(default_factory=dict)
    unsure: Bitboard = 0
    """Cells that were not seen clearly, so that a better look may put them right."""
    paper: Bitboard = 0
    """Cells where something other than a tile lies. Those that hold a colour count for it."""
    suspects: tuple[Bitboard, ...] = field(default=(), compare=False)
    """Doubtful cells, the likeliest error first, as far as that is known."""

    # What a written record says, and a table only shows in time.
    order: tuple[Colour, ...] = ()
    """The colours in play, from the one that moves first."""
    starts: Mapping[Colour, Bitboard] = field(default_factory=dict)
    cited: IllegalMove | None = None
    """The file's first illegal move. It may lie in a variation, or before a set-up."""

    unlisted_moves: int = 0
    """How many moves led to `start`, where a saved answer gives only their number."""
    before_setup: "Record | None" = field(default=None, compare=False, repr=False)
    """The game up to the last set-up of a file, whose moves are the unlisted ones."""

    # What a camera has made of the game.
    is_followed: bool = False
    disputed: Bitboard = 0
    """Cells that look unlike the record, in a way that no move explains."""
    overruled: Mapping[Bitboard, Colour | None] = field(default_factory=dict)
    """Single cells that the players corrected, with what the camera had made of them."""

    # What was last worked out for this record or one made from it, so that little is judged again.
    _worked_out: list[tuple[object, tuple[Batch, ...], tuple[Progress, ...]]] = field(
        default_factory=lambda: [(None, (), ())], compare=False, repr=False
    )

    @cached_property
    def history(self) -> tuple[Progress, ...]:
        """The progress at the start, and after each batch."""
        unclaimed = self.paper & ~self.start.occupied
        unclaimed &= ~sum({change.placed for batch in self.batches for change in batch})
        setting = self.start, unclaimed, self.names, self.starts
        outset, batches, known = self._worked_out[0]
        if outset == (setting, self.order):
            history = list(known[: 1 + shared_start(self.batches, batches)])
        else:
            history = [Progress.joining(PlacedPieces.of(*setting), self.order)]
        for batch in self.batches[len(history) - 1 :]:
            history.append(history[-1].after(batch))
        self._worked_out[0] = (setting, self.order), self.batches, tuple(history)
        return tuple(history)

    @property
    def now(self) -> Progress:
        return self.history[-1]

    @property
    def placed(self) -> PlacedPieces:
        return self.now.placed

    @property
    def position(self) -> Position:
        return self.placed.position if self.batches else self.start

    @property
    def variant(self) -> Variant:
        return self.start.variant

    @property
    def doubtful(self) -> Bitboard:
        """The cells that may have been misread. Paper that counts for a colour is settled."""
        return (self.unsure | self.disputed) & ~self.paper | self.paper & ~self.position.occupied

    def with_batches(self, batches: Iterable[Batch]) -> Self:
        wanted = tuple(tuple(sorted(batch)) for batch in batches if batch)
        return replace(self, batches=wanted)

    def with_moves(self, moves: Iterable[Move]) -> Self:
        return self.with_batches((Change(*move),) for move in moves)

    def without_move(self, cells: Iterable[Cell]) -> Self:
        """Less the move that covered just these cells."""
        mask = from_cells(cells)
        return self.with_batches(
            tuple(change for change in batch if change.placed != mask) for batch in self.batches
        )

    @property
    def blocked(self) -> list[Colour]:
        return [colour for colour in self.now.in_play if colour in self.placed.blocked]

    @property
    def to_move(self) -> Colour | None:
        """None until every possible order agrees."""
        dues = {order.due(self.placed.blocked) for order in self.now.orders}
        return dues.pop() if len(dues) == 1 else None

    @property
    def likely_to_move(self) -> Colour | None:
        """None while it could be any of several colours that have yet to start."""
        waiting = set(self.now.in_play) - set(self.position.colours_on_board)
        guess = self.now.ranked_orders()[0].due(self.placed.blocked)
        return self.to_move or (None if len(waiting) > 1 else guess)

    @property
    def known_order(self) -> tuple[Colour, ...] | None:
        """Once it is known: the colours in play, from the first that was seen to move."""
        movers = (step.colour for step in self.now.steps if step.placed)
        first = next(movers, (self.order or self.now.in_play)[0])
        rounds = {o.led_by(first).queue if first in o.queue else None for o in self.now.orders}
        return rounds.pop() if len(rounds) == 1 else None

    @property
    def single_last(self) -> dict[Colour, bool]:
        """For each colour that has placed all 21, if the moves show which piece went last."""
        return dict(self._single_last_answers()) if self.batches else {}

    def _single_last_answers(self) -> Iterator[tuple[Colour, bool]]:
        for colour in self.now.in_play:
            if self.placed.in_hand(colour):
                continue
            for batch in reversed(self.batches):
                pieces = {piece_of(c.placed) for c in batch if c.colour == colour and not c.lifted}
                if pieces := pieces - {None}:
                    if SINGLE not in pieces or len(pieces) == 1:
                        yield colour, SINGLE in pieces
                    break

    def as_played(self) -> tuple[Position, list[Move]]:
        """A start and moves that lead to today's board: a moved piece is where it now lies."""
        start, moves = self.start, list[Move]()
        for step in self.now.steps if self.batches else ():
            was, placed = Move(step.colour, step.lifted), Move(step.colour, step.placed)
            if not step.lifted:
                moves.append(placed)
            elif was in moves:
                moves[moves.index(was)] = placed
            else:
                start = start.painted(None, was.mask).painted(placed.colour, placed.mask)
        return start, [move for move in moves if move.mask]

    def after_moves(self, count: int) -> "Record":
        """The game as it stood after its first `count` moves."""
        start, moves = self.as_played()
        cited = self.cited if self.cited and self.cited.number <= count else None
        earlier = Record(start, (), self.names, order=self.order, starts=self.starts, cited=cited)
        return earlier.with_moves(moves[:count])
