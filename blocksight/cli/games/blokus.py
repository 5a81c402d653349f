"""What `blocksight calibrate` can learn from a board."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from blocksight.calibration.blokus.colours import learn_colours
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.cli.games import Lesson
from blocksight.engine.blokus import Position
from blocksight.engine.errors import BlocksightError, naming
from blocksight.reading.loading import load
from blocksight.vision.photo import Photo, load_photo


def _colour_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("photo", metavar="PHOTO", help="each colour on its start square")
    truth = parser.add_mutually_exclusive_group()
    truth.add_argument("--grid", metavar="FILE", help="the true position, to learn from every tile")
    truth.add_argument(
        "--order",
        metavar="COLOUR,...",
        type=lambda text: text.split(","),
        help="what to call the pieces on the start squares, clockwise from the top left",
    )


def _colours(args: Namespace, profile: Profile) -> tuple[Profile, list[str]]:
    position = None
    if args.grid is not None:
        if (grid := load(args.grid).grid) is None:
            raise BlocksightError(
                "bad-grid", f"{args.grid} is not a Blokus position. Give its grid."
            )
        position = Position.from_rows(grid)
    return learn_colours(_photo(args.photo), profile, position=position, order=args.order), []


def _lens_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("photos", metavar="PHOTO", nargs="+", help="a board that fills the picture")


def _lens(args: Namespace, profile: Profile) -> tuple[Profile, list[str]]:
    return replace(profile, lens=learn_lens([*map(_photo, args.photos)], profile)), []


def _photo(file: str) -> Photo:
    with naming(file):
        return load_photo(file)


LESSONS = {
    "colours": Lesson("learn a faded or home-made set, or odd light", _colour_arguments, _colours),
    "lens": Lesson("learn how a wide-angle camera bends straight lines", _lens_arguments, _lens),
}
