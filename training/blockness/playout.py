"""What made-up games need beside the engine's `play_out`."""

from collections.abc import Iterable
from random import Random

from blocksight.engine.blockness import Move, Position


def any_move(position: Position, moves: list[Move], rng: Random) -> Move:
    return rng.choice(moves)


def position_after(moves: Iterable[Move]) -> Position:
    position = Position()
    for move in moves:
        position = position.after(move)
    return position
