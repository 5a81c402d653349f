"""What `moves` and `hint` share: one position, and the colour whose turn it is."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blocksight.answer import SCHEMA
from blocksight.cli import flags
from blocksight.cli.outcome import Status, print_json, report_failure, status_of, warn
from blocksight.engine.errors import BlocksightError
from blocksight.games import Game, Json, Options, game_of
from blocksight.games.files import load_positions
from blocksight.report import printable


@dataclass(frozen=True)
class Turn:
    game: Game
    position: Json
    colour: str
    options: Options


@dataclass(frozen=True)
class Output:
    lines: list[str]
    json: dict[str, Any]
    remark: str = ""
    """For stderr."""


def add_turn_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=flags.POSITION_FILE_HELP)
    parser.add_argument("--colour", "--color", metavar="C", required=True, help="who is to move")
    flags.add_position_flags(parser)


def run_turn(args: Namespace, work: Callable[[Turn], Output]) -> Status:
    try:
        turn = _load_turn(args)
        answer = turn.game.judge(turn.position, turn.options)
        output = work(turn)
    except BlocksightError as error:
        return report_failure(args.file, error, as_json=args.json)
    if answer.legal is False:
        warn(args.file, "A rule is already broken in this position. `blocksight check` says where.")
    elif answer.uncertain:
        warn(args.file, "Some cells are in doubt. They are taken as they were read.")
    if output.remark:
        warn(args.file, output.remark)
    if args.json:
        print_json({"schema": SCHEMA, "source": args.file, "game": answer.game, **output.json})
    elif output.lines:
        print("\n".join(map(printable, output.lines)))
    return status_of(answer)


def _load_turn(args: Namespace) -> Turn:
    position, *others = load_positions(args.file)
    if others:
        raise BlocksightError(
            "several-positions", f"The file holds {len(others) + 1} positions. Save one alone."
        )
    options = flags.options_from(args, Options.from_dict(position))
    return Turn(game_of(position), position | flags.profile_keys(args), args.colour, options)
