"""`blocksight moves`: a colour's legal moves, one a line."""

from argparse import ArgumentParser, Namespace

from blocksight.cli.turn import Output, add_turn_arguments, run_on_file
from blocksight.reading.answer import Answer


def add_arguments(parser: ArgumentParser) -> None:
    add_turn_arguments(parser)


def run(args: Namespace) -> int:
    def list_moves(answer: Answer) -> Output:
        moves = answer.moves(args.colour)
        return Output([move.text for move in moves], {"moves": [move.to_dict() for move in moves]})

    return run_on_file(args, list_moves)
