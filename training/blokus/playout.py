"""Whole games by simple players, for renders, tests and benchmarks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.moves import Move, legal_moves
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import CLASSIC, Colour, Variant

Player = Callable[[Position, Sequence[Move], Random], Move]
"""Chooses one of the legal moves, of which there is at least one."""


def random_player(position: Position, moves: Sequence[Move], rng: Random) -> Move:
    return rng.choice(moves)


def largest_first(position: Position, moves: Sequence[Move], rng: Random) -> Move:
    largest = max(move.mask.bit_count() for move in moves)
    return rng.choice([move for move in moves if move.mask.bit_count() == largest])


def playout(
    rng: Random,
    variant: Variant = CLASSIC,
    *,
    player: Player | Mapping[Colour, Player] = largest_first,
    order: Sequence[Colour] | None = None,
    starts: Mapping[Colour, Bitboard] | None = None,
) -> list[Move]:
    """The moves of one legal game to its end, without passes.

    `order` holds the colours in play. Unless `starts` says otherwise they sit clockwise from the
    top left, and two sit opposite each other.
    """
    playing = list(order or variant.colours)
    if starts is None:
        starts = dict(zip(playing, variant.starts[:: 4 // len(playing)], strict=False))
    position, played = Position.empty(variant), []
    while playing:
        for colour in tuple(playing):
            if moves := legal_moves(position, colour, start=starts[colour]):
                choose = player if callable(player) else player[colour]
                played.append(move := choose(position, moves, rng))
                position = position.painted(colour, move.mask)
            else:
                playing.remove(colour)
    return played


def position_after(moves: Iterable[Move], variant: Variant = CLASSIC) -> Position:
    """No rule is checked."""
    position = Position.empty(variant)
    for move in moves:
        position = position.painted(move.colour, move.mask)
    return position
