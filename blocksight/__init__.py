"""The referee beside a physical board: it scores Blokus and Block Ness from a photo."""

from typing import TYPE_CHECKING

from blocksight.answer import Answer
from blocksight.engine.errors import BlocksightError, NoBoardError

if TYPE_CHECKING:
    from blocksight.reading import read_photo, read_views

__version__ = "0.2.0"
__all__ = ["Answer", "BlocksightError", "NoBoardError", "read_photo", "read_views"]


def __getattr__(name: str) -> object:
    """The readers load OpenCV, which commands on text have no need to wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from blocksight import reading

    return getattr(reading, name)
