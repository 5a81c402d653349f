"""What `blocksight calibrate` can learn from a board, and how a profile's JSON holds it."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from blocksight.calibration.blokus.colours import MAX_BRIGHTNESS, learn_colours
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.engine.blokus import DUO, Position, Variant
from blocksight.engine.errors import BlocksightError, naming
from blocksight.engine.fields import Field
from blocksight.games.protocol import Lesson
from blocksight.loading import load
from blocksight.vision.blokus.palette import Palette
from blocksight.vision.photo import Photo, load_photo


def palette_from(profile: Field, variant: Variant) -> Palette | None:
    saved, colours = profile["palettes"][variant.name], {}
    for name, rgb in saved.by_colour().items():
        if name not in variant.colours:
            rgb.refuse(f"a colour of {variant.name}")
        red, green, blue = (share.number(0, MAX_BRIGHTNESS) for share in rgb.items(3, least=3))
        colours[name] = red, green, blue
    return Palette(colours, duo=variant is DUO) if saved.given else None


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
