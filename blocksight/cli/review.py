"""`blocksight review`: the few moves that decided a recorded game."""

from argparse import ArgumentParser, Namespace

from blocksight.cli import flags
from blocksight.cli.turn import Output, run_on_file
from blocksight.reading.answer import Answer

NOTHING_TO_SAY = "No move was clearly worse than another that the player had."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a .blksgf record, or a game saved with its moves"
    )
    flags.add_common(parser)
    parser.set_defaults(at=None)


def run(args: Namespace) -> int:
    return run_on_file(args, _review)


def _review(answer: Answer) -> Output:
    moments, lines = answer.review(), []
    for moment in moments:
        name = answer.played.verdict.name_of(moment.played.colour)
        lines += [
            f"Move {moment.move}, {name}: played {moment.played}; better {moment.better}",
            moment.message,
            *moment.boards,
            "",
        ]
    return Output(lines[:-1] or [NOTHING_TO_SAY], {"moments": [each.to_dict() for each in moments]})
