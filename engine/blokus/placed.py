"""The board as separate pieces. Once a foul stands, its cells alone no longer tell them apart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from blocksight.engine.blokus.bitboard import Bitboard, corner_neighbours, regions
from blocksight.engine.blokus.moves import Move, can_move, legal_moves, open_corners
from blocksight.engine.blokus.pieces import PIECES, Piece, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import Rule, TileNames, why_illegal
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.verdict import Violation


@dataclass(frozen=True)
class PlacedPieces:
    position: Position
    pieces: tuple[Move, ...]
    paper: Bitboard = 0
    """Stand-ins whose colour is not known. Everyone gets the benefit of that doubt."""
    names: TileNames = field(default_factory=dict)
    starts: Mapping[Colour, Bitboard] = field(default_factory=dict)
    """A colour not listed may take any free start square."""

    @classmethod
    def of(
        cls,
        position: Position,
        paper: Bitboard,
        names: TileNames,
        starts: Mapping[Colour, Bitboard],
    ) -> Self:
        colours = position.variant.colours
        pieces = (Move(c, mask) for c in colours for mask in regions(position.cells_of(c)))
        return cls(position, tuple(pieces), paper, names, starts)

    def plus(self, move: Move) -> Self:
        """With one more piece. Where it overlaps another, the first one shows."""
        move = Move(move.colour, move.mask & ~self.position.occupied)
        if not move.mask:
            return self
        position = self.position.painted(move.colour, move.mask)
        return replace(self, position=position, pieces=(*self.pieces, move))

    def without(self, moves: Iterable[Move]) -> Self:
        cells = sum(move.mask for move in moves)
        kept = tuple(piece for piece in self.pieces if not piece.mask & cells)
        return replace(self, position=self.position.painted(None, cells), pieces=kept)

    def in_hand(self, colour: Colour) -> list[Piece]:
        played = {piece.piece for piece in self.pieces if piece.colour == colour}
        return [piece for piece in PIECES if piece not in played]

    @cached_property
    def blocked(self) -> frozenset[Colour]:
        return frozenset(
            colour
            for colour in self.position.variant.colours
            if not can_move(
                self.crowded(colour),
                colour,
                pieces=self.playable(colour),
                start=self.starts.get(colour),
            )
        )

    def placements(self, colour: Colour) -> list[Move]:
        return legal_moves(
            self.crowded(colour),
            colour,
            pieces=self.playable(colour),
            start=self.starts.get(colour),
        )

    def may_have_played_paper(self, colour: Colour) -> bool:
        return bool(self.paper and self.paper & open_corners(self.position, colour))

    def why_misplaced(self, move: Move) -> Violation | None:
        foul = why_illegal(
            self.position,
            move,
            pieces=self.in_hand(move.colour),
            start=self.starts.get(move.colour),
            names=self.names,
        )
        if foul and foul.rule in (Rule.NO_CORNER_CONTACT, Rule.NO_START_CORNER):
            return None if corner_neighbours(move.mask) & self.paper else foul
        if foul and foul.rule == Rule.NOT_A_PIECE:
            message = f"{foul.message} Pieces of one colour may touch only at corners."
            return replace(foul, rule=Rule.EDGE_CONTACT, message=message)
        return foul

    def playable(self, colour: Colour) -> set[Piece]:
        """The pieces in hand, less any that paper may stand in for."""
        return set(self.in_hand(colour)) - {piece_of(region) for region in regions(self.paper)}

    def crowded(self, colour: Colour) -> Position:
        """The position with no room under the paper."""
        other = next(each for each in self.position.variant.colours if each != colour)
        covered = self.paper & ~self.position.occupied
        return self.position.painted(other, covered) if covered else self.position
