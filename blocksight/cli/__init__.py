"""The command line. Each command is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

import blocksight
from blocksight.cli.outcome import Status, report_failure
from blocksight.engine.errors import BlocksightError

# Only the chosen command is imported, so that `check` does not wait for OpenCV.
COMMANDS = {
    "read": "find the board in photos, call fouls and count the score",
    "check": "judge and score a text grid, a .blksgf record or a saved answer",
    "moves": "list a colour's legal moves",
    "hint": "suggest a strong move, and say why",
    "review": "pick out the moves that decided a recorded game",
    "add": "read photos, and keep each in the history as a final game",
    "standings": "rank the players of the games in the history",
    "watch": "follow a game move by move, and call fouls as they happen",
    "calibrate": "save a profile for an unusual set or camera",
    "serve": "start the web app, for this computer or the phones at the table",
}


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small, and idle BLAS threads spin on the cores that other photos need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # any file name, on any terminal
    warnings.filterwarnings("ignore", module=r"PIL\.")  # a bad photo gets our one line instead
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return Status.PIPE_CLOSED
    except OSError as error:  # such as a full disk under redirected output
        _discard_output()
        return report_failure(
            error.filename, BlocksightError("io-error", error.strerror or str(error))
        )
    return status


def _run(argv: Sequence[str]) -> int:
    argv = argv or ["serve", "--open"]
    parser = _parser(chosen=next((word for word in argv if word in COMMANDS), None))
    try:
        args = _parse(parser, argv)
    except SystemExit as stop:  # --help, or bad usage
        return int(stop.code or 0)
    try:
        return int(args.run(args))
    except BlocksightError as error:
        return report_failure(None, error, as_json=getattr(args, "json", False))


def _parse(parser: argparse.ArgumentParser, argv: Sequence[str]) -> argparse.Namespace:
    if argv and argv[0] == "--version":
        print(f"blocksight {blocksight.__version__}")
        parser.exit()
    return parser.parse_args(argv)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="blocksight",
        description="The referee beside a physical board of Blokus or Block Ness. "
        "With no command, it starts the web app and opens it.",
        epilog="Exit status: 0 no foul is certain, 1 a rule is broken, "
        "2 bad usage or unreadable input, 3 no board found.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,
        )
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _discard_output() -> None:
    """Python flushes stdout once more as it exits, and would complain again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
