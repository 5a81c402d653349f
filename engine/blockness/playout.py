"""Playing a game out to its end, at random."""

from collections.abc import Callable, Sequence
from random import Random

from blocksight.engine.blockness.position import Move, Position
from blocksight.engine.blockness.rules import Rules, legal_moves

Player = Callable[[Position, list[Move], Random], Move]

# People keep their tall segments for later: each level makes a move this much less likely.
TALL_PIECE_RELUCTANCE = 0.3


def low_pieces_first(position: Position, moves: list[Move], rng: Random) -> Move:
    return rng.choices(moves, [TALL_PIECE_RELUCTANCE**move.arch.height for move in moves])[0]


def play_out(
    rules: Rules,
    colours: Sequence[str],
    rng: Random,
    player: Player = low_pieces_first,
    *,
    start: Position | None = None,
) -> list[Move]:
    """A legal game from `start` or the empty lake to its end, with `colours` in playing order."""
    position = start or Position()
    played: list[Move] = []
    while True:
        played_before = len(played)
        for colour in colours:
            if moves := legal_moves(position, colour, rules):
                played.append(player(position, moves, rng))
                position = position.after(played[-1])
        if len(played) == played_before:
            return played
