"""The flags that several commands share."""

import glob
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path

from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import SCORINGS, Sides, parse_sides
from blocksight.games import AUTO, GAME_NAMES
from blocksight.reading.loading import Agreed

POSITION_FILE_HELP = "a text grid, a .blksgf record or a saved answer; - for standard input"


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_game(parser: ArgumentParser, default: str | None = AUTO) -> None:
    parser.add_argument(
        "--game", choices=(AUTO, *GAME_NAMES), default=default, help="by default, whichever is seen"
    )


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=lambda text: Path(text).expanduser().resolve(),
        help="where games and profiles are kept (default: BLOCKSIGHT_DATA, or the user's own)",
    )


def add_at(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--at", metavar="N", type=int, help="the position after a record's first N moves"
    )


def add_save(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--save",
        metavar="OUT",
        type=Path,
        help="save the game as .json or .blksgf, or the clean board as .png or .svg",
    )


def add_common(parser: ArgumentParser) -> None:
    """--json, --profile, and what the players agreed. `agreed` reads the last."""
    add_json(parser)
    parser.add_argument("--profile", metavar="NAME", help="use a profile saved by `calibrate`")
    parser.add_argument(
        "--scoring", choices=SCORINGS, help="advanced (the default) has bonuses; basic has none"
    )
    parser.add_argument(
        "--single-last",
        metavar="COLOUR,...",
        action="append",
        help="the colours whose last piece was the single square, or none",
    )
    parser.add_argument(
        "--sides",
        metavar="blue+red,yellow+green",
        type=_sides,
        help="who scores together; a colour left out is shared and does not score",
    )


def add_answers(parser: ArgumentParser) -> None:
    """What the players can tell about one position."""
    parser.add_argument("--final", action="store_true", help="the players have finished")
    parser.add_argument(
        "--stand-in", metavar="COLOUR", help="whose lost piece the paper stands in for, or none"
    )
    parser.add_argument(
        "--left-over",
        metavar="COLOUR=N,...",
        type=_counts,
        action="extend",
        help="Block Ness: how many of a colour's segments are left beside the board",
    )
    parser.add_argument(
        "--highest-head",
        metavar="COLOUR,...",
        help="Block Ness: whose head is highest, or all whose heads are level at the top",
    )
    parser.add_argument(
        "--fine", metavar="COLOUR,...", help="Block Ness: the colours whose possible foul is none"
    )


def agreed(args: Namespace) -> Agreed:
    given = vars(args)
    return Agreed(
        scoring=args.scoring,
        sides=args.sides,
        single_last=",".join(args.single_last or ()),
        final=given.get("final", False),
        stand_in=given.get("stand_in"),
        left_over=dict(given.get("left_over") or ()),
        highest_head=given.get("highest_head"),
        fine=given["fine"].split(",") if given.get("fine") else [],
    )


def expanded(names: Iterable[str]) -> list[str]:
    """With each pattern replaced by its files, as the shells of Windows do not do."""
    return [
        file
        for name in names
        for file in ([] if os.path.lexists(name) else sorted(glob.glob(name))) or [name]  # noqa: PTH207
    ]


def numbered(file: Path | None, number: int, count: int) -> Path | None:
    """OUT.png for a single input, and OUT-1.png, OUT-2.png and so on for several."""
    return file.with_stem(f"{file.stem}-{number}") if file and count > 1 else file


def _sides(text: str) -> Sides | None:
    try:
        return parse_sides(text)
    except BlocksightError as error:
        raise ArgumentTypeError(error.message) from None


def _counts(text: str) -> list[tuple[str, int]]:
    try:
        return [(name, int(count)) for name, count in (each.split("=") for each in text.split(","))]
    except ValueError:
        raise ArgumentTypeError("write it like green=2,black=0") from None
