"""The referee beside a physical board: it reads a photo, calls fouls and counts the score."""

from importlib import import_module
from typing import TYPE_CHECKING

from blocksight.engine.errors import BlocksightError, NoBoardError

if TYPE_CHECKING:
    from blocksight.club.club import Club
    from blocksight.reading.answer import Answer
    from blocksight.reading.loading import load
    from blocksight.reading.photos import read_photo, read_views
    from blocksight.referee.following import follow

__version__ = "0.3.0"
__all__ = [
    "Answer",
    "BlocksightError",
    "Club",
    "NoBoardError",
    "follow",
    "load",
    "read_photo",
    "read_views",
]

# The readers load OpenCV, which work on text has no need to wait for.
_MODULES = {
    "Club": "club.club",
    "Answer": "reading.answer",
    "follow": "referee.following",
    "load": "reading.loading",
    "read_photo": "reading.photos",
    "read_views": "reading.photos",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
