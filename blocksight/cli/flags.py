"""The flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import Any

from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import SCORINGS, Options, Sides, parse_sides, parse_single_last

POSITION_FILE_HELP = "a text grid, a .blksgf record or a saved answer; - for standard input"


def add_position_flags(parser: ArgumentParser) -> None:
    """The flags of the commands that take a position from a file."""
    add_json(parser)
    add_profile(parser)
    add_scoring(parser)


def profile_keys(args: Namespace) -> dict[str, Any]:
    """What --profile adds to a position from a file: its kit, for a game that has one."""
    if args.profile is None:
        return {}
    # A profile also holds a lens and colours, which bring in the picture libraries.
    from blocksight.calibration.shelf import find_profile
    from blocksight.engine.blockness.formats.kits import kit_to_dict

    kit = find_profile(args.profile).kit
    return {"kit_figures": kit_to_dict(kit)} if kit else {}


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_profile(parser: ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="NAME", help="use a profile saved by `calibrate`")


def add_scoring(parser: ArgumentParser) -> None:
    """--scoring, --single-last and --sides. `options_from` reads them."""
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


def options_from(args: Namespace, saved: Options | None = None) -> Options:
    """The flags that were given, over the options that a file was saved with."""
    options = saved or Options()
    return replace(
        options,
        scoring=args.scoring or options.scoring,
        sides=args.sides or options.sides,
        single_last=parse_single_last(",".join(args.single_last or ())) or options.single_last,
    )


def _sides(text: str) -> Sides | None:
    try:
        return parse_sides(text)
    except BlocksightError as error:
        raise ArgumentTypeError(error.message) from None
