"""What `read_photo` needs from a game. Apart from `Game`, so that `check` loads no OpenCV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

from blocksight.answer import Answer
from blocksight.calibration.profile import Profile
from blocksight.games import Json, game_named
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import Photo

AUTO = "auto"
Corners = Sequence[Sequence[float]]

# In the order in which a photo is shown to them.
_READERS = {
    "blokus": "blocksight.games.blokus_photo",
    "duo": "blocksight.games.blokus_photo",
    "blockness": "blocksight.games.blockness_photo",
}


@dataclass(frozen=True)
class Sighting:
    position: Json
    """What `Game.judge` takes, with its `game`."""
    overlay: Callable[[Answer], Bgr]
    """The first photo with the answer drawn on it."""
    steps: Callable[[], dict[str, Bgr]]
    """A named picture of each step."""


class PhotoReader(Protocol):
    """A module."""

    def sight(
        self, photos: Sequence[Photo], game: str, profile: Profile, corners: Corners | None
    ) -> Sighting:
        """`game` may be "auto". Raises NoBoardError if the photos show no board of this kind."""

    def search_steps(self, photo: Photo, profile: Profile) -> dict[str, Bgr]:
        """Named pictures of the search, which also explain why nothing was found."""


def readers_for(game: str) -> list[str]:
    """Raises `unknown-game`."""
    return (
        list(dict.fromkeys(_READERS.values()))
        if game == AUTO
        else [_READERS[game_named(game).name]]
    )


def load_reader(module: str) -> PhotoReader:
    return cast(PhotoReader, import_module(module))
