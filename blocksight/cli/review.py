"""`blocksight review`: the few moves that decided a recorded game."""

from argparse import ArgumentParser, Namespace

from blocksight.cli import flags
from blocksight.cli.turn import Output, run_on_file
from blocksight.reading.answer import Answer

NOTHING_TO_SAY = "The computer found no clearly better move."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a .blksgf record, or a game saved with its moves"
    )
    parser.add_argument("--colour", "--color", metavar="C", help="only this colour's moves")
    flags.add_common(parser)
    parser.set_defaults(at=None)


def run(args: Namespace) -> int:
    return run_on_file(args, lambda answer: _review(answer, args.colour))


def _review(answer: Answer, colour: str | None) -> Output:
    moments, lines = answer.review(colour), []
    for moment in moments:
        name = answer.played.verdict.name_of(moment.played.colour)
        lines += [
            f"Move {moment.move}, {name}: played {moment.played}; better {moment.better}",
            moment.message,
            *moment.boards,
            "",
        ]
    return Output(lines[:-1] or [NOTHING_TO_SAY], {"moments": [each.to_dict() for each in moments]})
