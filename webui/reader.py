"""Reading kept photos, in turn with everyone else's and with the host's profile."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from blocksight.answer import Answer, Point
from blocksight.engine.errors import NoBoardError
from blocksight.reading import read_photo, read_views
from blocksight.store import Picture
from blocksight.vision.photo import WORKING_LONG_SIDE
from blocksight.webui.api.settings import chosen_profile
from blocksight.webui.services import Services, services


def read_pictures(
    pictures: Sequence[Picture], game: str, corners: Sequence[Point] | None = None
) -> Answer:
    """It is the kept copy that is read, so that a saved test case repeats a misreading exactly."""
    files, profile = [picture.jpeg for picture in pictures], chosen_profile()
    return services().intake.run(
        lambda: read_views(files, game=game, corners=corners, profile=profile)
    )


def warm_up(table: Services) -> None:
    """Load the models now, so that the evening's first photo is as quick as the rest."""
    blank = np.zeros((WORKING_LONG_SIDE, WORKING_LONG_SIDE, 3), np.uint8)
    with suppress(NoBoardError):
        table.intake.run(lambda: read_photo(blank))
