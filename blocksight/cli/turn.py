"""What `moves` and `hint` share: one position, and the colour whose turn it is."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blocksight.cli import flags
from blocksight.cli.outcome import Status, print_json, report_failure, status_of, warn
from blocksight.engine.errors import BlocksightError
from blocksight.export.report import printable
from blocksight.model.saved import SCHEMA
from blocksight.reading.answer import Answer
from blocksight.reading.files import is_picture, read_file
from blocksight.reading.loading import load


@dataclass(frozen=True)
class Output:
    lines: list[str]
    json: dict[str, Any]
    remark: str = ""
    """For stderr."""


def add_turn_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"a photo, {flags.POSITION_FILE_HELP}")
    parser.add_argument("--colour", "--color", metavar="C", required=True, help="who is to move")
    flags.add_common(parser)
    flags.add_answers(parser)
    flags.add_at(parser)


def run_on_file(args: Namespace, work: Callable[[Answer], Output]) -> Status:
    try:
        answer = _answer(args)
        output = work(answer)
    except BlocksightError as error:
        return report_failure(args.file, error, as_json=args.json)
    if answer.legal is False:
        warn(args.file, "A rule is already broken in this position. `blocksight check` says where.")
    elif answer.uncertain and answer.provisional:
        warn(args.file, "Some cells are in doubt. They are taken as they were read.")
    if output.remark:
        warn(args.file, output.remark)
    if args.json:
        print_json({"schema": SCHEMA, "source": args.file, "game": answer.game, **output.json})
    elif output.lines:
        print("\n".join(map(printable, output.lines)))
    return status_of(answer)


def _answer(args: Namespace) -> Answer:
    content = read_file(args.file)
    if is_picture(content):
        from blocksight.reading.photos import read_photo

        answer = read_photo(content, profile=args.profile, **flags.agreed(args))
    else:
        answer = load(content, profile=args.profile, **flags.agreed(args))
    return answer if args.at is None else answer.at(args.at)
