"""How every command reports: answers on stdout, errors on stderr, and the exit status."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import IntEnum
from typing import Any

from blocksight.answer import Answer, failure_dict
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.report import format_answer, printable


class Status(IntEnum):
    OK = 0
    FOUL = 1
    BAD_INPUT = 2
    NO_BOARD = 3
    # What a shell reports for SIGINT and SIGPIPE.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def answer_each(
    sources: Iterable[str], answer_for: Callable[[str], Answer], *, as_json: bool
) -> Status:
    """Report on every input, bad ones too, and return the highest status."""

    def attempt(source: str) -> tuple[str, Answer | BlocksightError]:
        try:
            return source, answer_for(source)
        except BlocksightError as error:
            return source, error

    return report_each(map(attempt, sources), as_json=as_json)


def report_each(
    results: Iterable[tuple[str, Answer | BlocksightError]], *, as_json: bool
) -> Status:
    """As `answer_each`, for (source, result) pairs made elsewhere, such as in a process pool."""
    worst, gap = Status.OK, ""
    for source, result in results:
        if isinstance(result, BlocksightError):
            worst = max(worst, report_failure(source, result, as_json=as_json))
            continue
        answer = replace(result, source=source)
        if as_json:
            print_json(answer.to_dict())
        else:
            print(gap + format_answer(answer), flush=True)
            gap = "\n"
        worst = max(worst, status_of(answer))
    return worst


def status_of(answer: Answer) -> Status:
    return Status.FOUL if answer.legal is False else Status.OK


def report_failure(source: str | None, error: BlocksightError, *, as_json: bool = False) -> Status:
    warn(source, error.message)
    if as_json:
        print_json(failure_dict(source, error))
    return Status.NO_BOARD if isinstance(error, NoBoardError) else Status.BAD_INPUT


def warn(source: str | None, message: str) -> None:
    where = f"{source}: " if source else ""
    print(printable(f"blocksight: {where}{message}"), file=sys.stderr)


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value), flush=True)
