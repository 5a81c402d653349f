"""`blocksight check`: judge and score positions and records that are not photos."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from blocksight.answer import Answer
from blocksight.cli import flags
from blocksight.cli.outcome import report_each
from blocksight.engine.errors import BlocksightError
from blocksight.games import Json, Options, game_of
from blocksight.games.files import load_positions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help=flags.POSITION_FILE_HELP)
    flags.add_position_flags(parser)


def run(args: Namespace) -> int:
    kit = flags.profile_keys(args)
    results = ((source, result) for source in args.files for result in _check(source, kit, args))
    return report_each(results, as_json=args.json)


def _check(source: str, kit: Json, args: Namespace) -> Iterator[Answer | BlocksightError]:
    try:
        positions = [{**data, **kit} for data in load_positions(source)]
    except BlocksightError as error:
        yield error
        return
    for data in positions:
        try:
            yield game_of(data).judge(data, flags.options_from(args, Options.from_dict(data)))
        except BlocksightError as error:
            yield error
