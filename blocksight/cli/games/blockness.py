"""What `blocksight calibrate` can learn from a set."""

from argparse import ArgumentParser, Namespace

from blocksight.calibration.blockness.kit import measure_segments, survey_lake
from blocksight.calibration.blockness.pieces import assemble_kit, miscounts
from blocksight.calibration.profile import Profile
from blocksight.cli.games import Lesson
from blocksight.engine.errors import BlocksightError, naming
from blocksight.vision.photo import load_photo


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lake", metavar="LAKE", help="a photo of the empty lake")
    parser.add_argument(
        "photos", metavar="PHOTO", nargs="+", help="each colour's segments, stood apart in the lake"
    )


def _kit(args: Namespace, profile: Profile) -> tuple[Profile, list[str]]:
    with naming(args.lake):
        lake, warnings = survey_lake(load_photo(args.lake))
    segments = []
    for file in args.photos:
        with naming(file):
            segments += measure_segments(load_photo(file))
    if problems := miscounts(segments):
        remedy = "Show each segment once, with none crossing, or use the web app to correct them."
        raise BlocksightError("bad-kit", " ".join([*problems, remedy]))
    kit = assemble_kit(profile.name, lake, segments, profile.sets.get("blockness"))
    return profile.with_set("blockness", kit), [f"{args.lake}: {each}" for each in warnings]


LESSONS = {"kit": Lesson("learn a Block Ness set's lake and segments", _arguments, _kit)}
