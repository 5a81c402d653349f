"""`blocksight hint`: a strong move on the first line, and why on the second."""

from argparse import ArgumentParser, Namespace

from blocksight.cli.turn import Output, Turn, add_turn_arguments, run_turn


def add_arguments(parser: ArgumentParser) -> None:
    add_turn_arguments(parser)


def run(args: Namespace) -> int:
    return run_turn(args, _suggest)


def _suggest(turn: Turn) -> Output:
    hint = turn.game.hint(turn.position, turn.colour, turn.options)
    if hint is None:
        return Output([], {"hint": None}, remark=f"{turn.colour.capitalize()} cannot move.")
    return Output([hint.placement.text, hint.message], {"hint": hint.to_dict()})
