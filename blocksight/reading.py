"""From photos to an answer, whichever game they show."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from blocksight.answer import Answer
from blocksight.calibration.profile import Profile
from blocksight.calibration.shelf import find_profile
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.games import Options, game_of
from blocksight.games.photo_protocol import AUTO, Corners, Sighting, load_reader, readers_for
from blocksight.vision.photo import Photo, PhotoSource, load_photo

# All the views of a position are in memory at once.
MAX_VIEWS = 8


def read_photo(
    source: PhotoSource,
    *,
    game: str = AUTO,
    scoring: str = "advanced",
    single_last: str | Iterable[str] = (),
    sides: str | Iterable[str | Iterable[str]] | None = None,
    corners: Corners | None = None,
    profile: Profile | str | os.PathLike[str] | None = None,
) -> Answer:
    """Find the board in a photo, read it, and judge the position.

    `source` is a path, a picture file's bytes, or an array as OpenCV loads it (BGR).
    `game` is "auto", "blokus", "duo" or "blockness". `scoring`, `single_last` and `sides` are as
    the flags of the same names, as text or lists. `corners` skips the search for a Blokus board:
    four (x, y) in the upright photo, clockwise. `profile` is a saved profile's name or file.

    Raises NoBoardError if no whole board is in the photo, and BlocksightError for any other input
    that cannot be used. A foul is not an error: see `Answer.legal`.
    """
    return read_views(
        [source], game=game, scoring=scoring, single_last=single_last, sides=sides,
        corners=corners, profile=profile,
    )  # fmt: skip


def read_views(
    sources: Sequence[PhotoSource],
    *,
    game: str = AUTO,
    scoring: str = "advanced",
    single_last: str | Iterable[str] = (),
    sides: str | Iterable[str | Iterable[str]] | None = None,
    corners: Corners | None = None,
    profile: Profile | str | os.PathLike[str] | None = None,
) -> Answer:
    """As `read_photo`, for photos of one position from any sides. The first gives the frame."""
    options = Options.parse(scoring, sides, single_last)
    check_view_count(len(sources))
    sighting = sight([load_photo(each) for each in sources], game, find_profile(profile), corners)
    name = os.fspath(sources[0]) if isinstance(sources[0], str | os.PathLike) else None
    return replace(judge(sighting, options), source=name)


def check_view_count(count: int) -> None:
    if not 1 <= count <= MAX_VIEWS:
        raise BlocksightError(
            "bad-option", f"Combine from 1 to {MAX_VIEWS} photos of one position."
        )


def sight(
    photos: Sequence[Photo], game: str, profile: Profile, corners: Corners | None = None
) -> Sighting:
    refusals = []
    for module in readers_for(game):
        try:
            return load_reader(module).sight(photos, game, profile, corners)
        except NoBoardError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def judge(sighting: Sighting, options: Options) -> Answer:
    return game_of(sighting.position).judge(sighting.position, options)
