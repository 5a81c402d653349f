"""`blocksight moves`: a colour's legal moves, one a line."""

from argparse import ArgumentParser, Namespace

from blocksight.cli.turn import Output, Turn, add_turn_arguments, run_turn


def add_arguments(parser: ArgumentParser) -> None:
    add_turn_arguments(parser)


def run(args: Namespace) -> int:
    return run_turn(args, _list_moves)


def _list_moves(turn: Turn) -> Output:
    moves = turn.game.moves(turn.position, turn.colour)
    return Output([move.text for move in moves], {"moves": [move.to_dict() for move in moves]})
