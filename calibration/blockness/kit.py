"""Learn a Block Ness set from one photo of its empty lake and a few of its segments."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from blocksight.calibration.blockness.lake import learn_lake
from blocksight.calibration.blockness.pieces import Measured, assemble_kit, miscounts
from blocksight.engine.blockness import Kit
from blocksight.engine.errors import BlocksightError
from blocksight.vision.blockness.reader import read_lake
from blocksight.vision.photo import Photo

T = TypeVar("T")

SHADES_UNCLEAR = (
    "The three shades of water could not be told apart, so every hole counts as in play. "
    "Try softer light, or mark the zones on the web app's page for your set."
)


def learn_kit(
    name: str, empty_lake: tuple[str, Photo], stood_apart: Iterable[tuple[str, Photo]]
) -> tuple[Kit, list[str]]:
    """The kit and any warnings. Each photo comes with the name by which an error calls it."""
    lake, warnings = _naming(*empty_lake, survey_lake)
    segments = [each for named in stood_apart for each in _naming(*named, measure_segments)]
    if problems := miscounts(segments):
        remedy = "Show each segment once, with none crossing, or use the web app to correct them."
        raise BlocksightError("bad-kit", " ".join([*problems, remedy]))
    return assemble_kit(name, lake, segments), warnings


def survey_lake(photo: Photo) -> tuple[tuple[str, ...], list[str]]:
    """The hole map, and any warning. Raises NoBoardError, or `bad-kit` unless the lake is empty."""
    reading = read_lake([photo])
    if reading.arches:
        raise BlocksightError("bad-kit", "The lake is not empty. Take every segment out of it.")
    lake, shades_clear = learn_lake(reading.hole_shades)
    return lake, [] if shades_clear else [SHADES_UNCLEAR]


def measure_segments(photo: Photo) -> list[Measured]:
    """The segments that stand in the lake. Raises NoBoardError, or `bad-kit` if there are none."""
    reading = read_lake([photo], in_play=False)
    if not reading.arches:
        raise BlocksightError("bad-kit", "No segment was seen. Stand them in the lake's holes.")
    return [
        Measured(
            seen.colour,
            _as_rgb(reading.colours[seen.colour]),
            sum(abs(one - other) for one, other in zip(*seen.holes, strict=True)),
            round(float(seen.height), 3),
        )
        for seen in reading.arches
    ]


def _naming(source: str, photo: Photo, step: Callable[[Photo], T]) -> T:
    try:
        return step(photo)
    except BlocksightError as error:
        error.message = f"{source}: {error.message}"
        raise


def _as_rgb(bgr: Sequence[float]) -> tuple[int, int, int]:
    blue, green, red = (min(max(round(part), 0), 255) for part in bgr)
    return red, green, blue
