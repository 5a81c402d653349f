"""`blocksight hint`: a strong move on the first line, and why on the second."""

from argparse import ArgumentParser, Namespace

from blocksight.cli.turn import Output, add_turn_arguments, run_on_file
from blocksight.reading.answer import Answer


def add_arguments(parser: ArgumentParser) -> None:
    add_turn_arguments(parser)


def run(args: Namespace) -> int:
    def suggest(answer: Answer) -> Output:
        if (hint := answer.hint(args.colour)) is None:
            return Output([], {"hint": None}, remark=f"{args.colour.capitalize()} cannot move.")
        return Output([hint.text, hint.message], {"hint": hint.to_dict()})

    return run_on_file(args, suggest)
