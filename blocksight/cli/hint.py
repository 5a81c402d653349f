"""`blocksight hint`: a strong move on the first line, and why on the second."""

from argparse import ArgumentParser, Namespace

from blocksight.cli.turn import Output, add_turn_arguments, run_on_file
from blocksight.engine.levels import HINT_LEVEL, LEVELS
from blocksight.reading.answer import Answer


def add_arguments(parser: ArgumentParser) -> None:
    add_turn_arguments(parser)
    parser.add_argument(
        "--level",
        type=int,
        choices=LEVELS,
        default=HINT_LEVEL,
        help=f"how well to play, from a young child's 1 to 5 (default: {HINT_LEVEL})",
    )


def run(args: Namespace) -> int:
    def suggest(answer: Answer) -> Output:
        if (hint := answer.hint(args.colour, level=args.level)) is None:
            name, standing = args.colour.capitalize(), answer.colours.get(args.colour.lower())
            is_unsure = standing and standing.can_move is not False
            remark = "has no move that is sure to be allowed" if is_unsure else "cannot move"
            return Output([], {"hint": None}, remark=f"{name} {remark}.")
        return Output([hint.text, hint.message], {"hint": hint.to_dict()})

    return run_on_file(args, suggest)
