"""How every command reports: answers on stdout, errors on stderr, and the exit status."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import IntEnum
from typing import Any

from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.export.report import printable
from blocksight.reading.answer import Answer, failure_dict


class Status(IntEnum):
    OK = 0
    FOUL = 1
    BAD_INPUT = 2
    NO_BOARD = 3
    # What a shell reports for SIGINT and SIGPIPE.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


Result = tuple[str, Answer | BlocksightError]
"""An input's name, and its answer or what is wrong with it."""


def report_each(results: Iterable[Result], *, as_json: bool) -> Status:
    """Report on every input, bad ones too, and return the highest status."""
    worst, gap = Status.OK, ""
    for source, result in results:
        if isinstance(result, BlocksightError):
            worst = max(worst, report_failure(source, result, as_json=as_json))
            continue
        answer = replace(result, source=source)
        if as_json:
            print_json(answer.to_dict())
        else:
            print(gap + str(answer), flush=True)
            gap = "\n"
        worst = max(worst, status_of(answer))
    return worst


def status_of(answer: Answer) -> Status:
    return Status.FOUL if answer.legal is False else Status.OK


def report_failure(source: str | None, error: BlocksightError, *, as_json: bool = False) -> Status:
    if not error.message:
        error = NoBoardError("No board was found. Take a sharp photo of the whole board.")
    warn(source, error.message)
    if as_json:
        print_json(failure_dict(source, error))
    return Status.NO_BOARD if isinstance(error, NoBoardError) else Status.BAD_INPUT


def warn(source: str | None, message: str) -> None:
    where = f"{source}: " if source else ""
    print(printable(f"blocksight: {where}{message}"), file=sys.stderr)


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value), flush=True)
