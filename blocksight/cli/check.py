"""`blocksight check`: judge and score positions and records that are not photos."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain, islice

from blocksight.cli import flags
from blocksight.cli.outcome import Result, report_each
from blocksight.engine.errors import BlocksightError
from blocksight.reading.answer import Answer
from blocksight.reading.loading import load_all


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help=flags.POSITION_FILE_HELP)
    flags.add_common(parser)
    flags.add_answers(parser)
    flags.add_at(parser)
    flags.add_save(parser)


def run(args: Namespace) -> int:
    if args.save:
        from blocksight.export.saving import check_output  # it loads Pillow

        check_output(args.save)
    results = (result for file in flags.expanded(args.files) for result in _check(file, args))
    return report_each(_saved(results, args) if args.save else results, as_json=args.json)


def _check(file: str, args: Namespace) -> Iterator[Result]:
    try:
        for answer in load_all(file, profile=args.profile, **flags.agreed(args)):
            yield file, answer if args.at is None else answer.at(args.at)
    except BlocksightError as error:
        yield file, error


def _saved(results: Iterator[Result], args: Namespace) -> Iterator[Result]:
    first = list(islice(results, 2))
    for number, (source, answer) in enumerate(chain(first, results), 1):
        try:
            if isinstance(answer, Answer):
                answer.save(flags.numbered(args.save, number, len(first)) or args.save)
        except BlocksightError as error:
            answer = error
        yield source, answer
