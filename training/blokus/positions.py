"""Positions from whole games, legal or with one planted foul, for samples and benchmarks."""

from dataclasses import dataclass
from random import Random

from blocksight.engine.blokus import (
    CLASSIC,
    PIECES,
    Bitboard,
    Colour,
    Move,
    Position,
    Rule,
    Variant,
    audit,
    from_cells,
)
from training.blokus.playout import largest_first, playout, position_after, random_player

VISIBLE_FOULS = (
    Rule.EDGE_CONTACT,
    Rule.DUPLICATE_PIECE,
    Rule.NO_CORNER_CONTACT,
    Rule.NO_START_CORNER,
)
PLACEMENT_TRIES = 3000


@dataclass(frozen=True)
class PlantedFoul:
    position: Position
    rule: Rule
    colour: Colour
    piece: Bitboard


def legal_position(rng: Random, variant: Variant = CLASSIC) -> Position:
    """Half of them are finished games, and the rest stop anywhere."""
    moves = _game(rng, variant)
    return position_after(
        moves[: None if rng.random() < 0.5 else rng.randint(4, len(moves))], variant
    )


def position_with_foul(rng: Random, rule: Rule, variant: Variant = CLASSIC) -> PlantedFoul:
    """A legal position and one more piece, which breaks `rule` and no other."""
    while True:
        moves, colour = _game(rng, variant), rng.choice(variant.colours)
        played = moves[: rng.randint(8, len(moves) - 4)]
        if rule is Rule.NO_START_CORNER:
            played = [move for move in played if move.colour is not colour]
        position = position_after(played, variant)
        for _ in range(PLACEMENT_TRIES):
            piece = _anywhere(rng, variant)
            if piece and not piece & position.occupied:
                fouled = position.painted(colour, piece)
                if [violation.rule for violation in audit(fouled)] == [rule]:
                    return PlantedFoul(fouled, rule, colour, piece)


def _game(rng: Random, variant: Variant) -> list[Move]:
    order = rng.sample(variant.colours, len(variant.colours))
    return playout(rng, variant, player=rng.choice([largest_first, random_player]), order=order)


def _anywhere(rng: Random, variant: Variant) -> Bitboard:
    """Some piece, somewhere; 0 if it would stick out."""
    shape = rng.choice(rng.choice(PIECES).orientations)
    piece: Bitboard = from_cells(shape) << rng.randrange(variant.board.bit_length())
    return piece if piece & variant.board == piece else 0
