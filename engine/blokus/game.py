"""Playing through a game whose order is agreed beforehand, as a file's or a made-up game's is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.moves import Move, can_move, legal_moves
from blocksight.engine.blokus.pieces import SINGLE, Piece
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import TileNames, why_illegal
from blocksight.engine.blokus.scoring import placed_all
from blocksight.engine.blokus.turns import Order, pass_foul, turn_foul
from blocksight.engine.blokus.variant import CLASSIC, Colour, Variant
from blocksight.engine.verdict import Violation


@dataclass(frozen=True)
class GameState:
    """Who plays a colour, alone, in a team or in turns, changes only the scoring: see `judge`."""

    position: Position
    order: tuple[Colour, ...]
    """The colours in play, in turn order."""
    due: Colour
    """Whose turn comes next, if that colour can move."""
    starts: Mapping[Colour, Bitboard] = field(default_factory=dict)
    """A colour not listed may take any free start square."""
    last_pieces: Mapping[Colour, Piece | None] = field(default_factory=dict)

    @classmethod
    def new(
        cls,
        variant: Variant = CLASSIC,
        order: Sequence[Colour] | None = None,
        starts: Mapping[Colour, Bitboard] | None = None,
    ) -> Self:
        colours = tuple(order or variant.colours)
        return cls(Position.empty(variant), colours, colours[0], starts or {})

    @cached_property
    def to_move(self) -> Colour | None:
        """Blocked colours are passed over. None when the game is finished."""
        return next(filter(self.can_move, Order(self.order).led_by(self.due).queue), None)

    @property
    def finished(self) -> bool:
        return self.to_move is None

    @property
    def single_last(self) -> dict[str, bool]:
        """For `judge`: of each colour seen to place its 21st piece, whether it was the single."""
        return {
            colour.value: piece is SINGLE
            for colour, piece in self.last_pieces.items()
            if placed_all(self.position, colour)
        }

    def can_move(self, colour: Colour) -> bool:
        return can_move(self.position, colour, start=self.starts.get(colour))

    def legal_moves(self, colour: Colour) -> list[Move]:
        """Where the colour could play, were it its turn."""
        return legal_moves(self.position, colour, start=self.starts.get(colour))

    def why_illegal(self, move: Move, names: TileNames | None = None) -> Violation | None:
        if move.is_pass:
            moves = self.legal_moves(move.colour)
            return pass_foul(self.position, moves, names) if moves else None
        misplaced = why_illegal(
            self.position, move, start=self.starts.get(move.colour), names=names
        )
        if misplaced or self.to_move == move.colour:
            return misplaced
        return turn_foul(move, self.to_move, names)

    def after(self, move: Move) -> Self:
        """No rule is checked, since players may let a foul stand. Taken cells keep their colour."""
        if move.is_pass and move.colour != self.due:
            return self
        due = self.due
        if move.colour in self.order:
            due = Order(self.order).after(move.colour).queue[0]
        if move.is_pass:
            return replace(self, due=due)
        return replace(
            self,
            position=self.position.painted(move.colour, move.mask & ~self.position.occupied),
            due=due,
            last_pieces={**self.last_pieces, move.colour: move.piece},
        )
