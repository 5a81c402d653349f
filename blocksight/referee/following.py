"""Following a game from a camera, a film or a folder of photos."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Unpack

from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.games import AUTO
from blocksight.model.pending import ended
from blocksight.reading.answer import Answer
from blocksight.reading.folders import in_order_taken, photos_in
from blocksight.reading.loading import Agreed, ProfileSource
from blocksight.reading.profiles import find_profile
from blocksight.referee import Event, Referee, TrackingStatus
from blocksight.vision.arrays import Bgr
from blocksight.vision.film import Film, clock
from blocksight.vision.photo import SUFFIXES, load_photo
from blocksight.vision.webcam import FRAMES_PER_SECOND, camera_frames

# Far more cameras than a computer has. A longer number is a file's name.
_MAX_CAMERA_DIGITS = 2
_TROUBLE = (TrackingStatus.SEARCHING, TrackingStatus.LOST, TrackingStatus.MISMATCH)
# A whole game in so few frames is a time-lapse, where each frame may show another move.
TIME_LAPSE_FRAMES = 2000

Warn = Callable[[str, BlocksightError], None]
"""Takes where in the source the trouble is, and what it is."""


def follow(
    source: int | str | os.PathLike[str],
    *,
    game: str = AUTO,
    profile: ProfileSource = None,
    warn: Warn | None = None,
    **agreed: Unpack[Agreed],
) -> "Following":
    """The events of a game, from a camera's number, a video file or a folder of photos.

    Trouble with a picture goes to `warn`, by default as a Python warning, and play goes on.
    Iterating raises BlocksightError if the source fails, and NoBoardError if it showed no board.
    """
    referee = Referee(game, find_profile(profile), agreed)
    name = str(source) if isinstance(source, int) else os.fspath(source)
    return Following(referee, name, warn or _as_python_warning)


def is_camera(source: str) -> bool:
    is_number = source.isascii() and source.isdigit() and len(source) <= _MAX_CAMERA_DIGITS
    return is_number and not Path(source).exists()


class Following(Iterator[Event]):
    """An iterator of events. `answer` is the game so far."""

    def __init__(self, referee: Referee, source: str, warn: Warn) -> None:
        self._referee, self._source, self._warn = referee, source, warn
        self._events = self._all_events()

    def __next__(self) -> Event:
        return next(self._events)

    @property
    def answer(self) -> Answer | None:
        """None until a board has been seen."""
        return Answer(ended(self._referee.game)) if self._referee.game else None

    def _all_events(self) -> Iterator[Event]:
        path = Path(self._source)
        if is_camera(self._source):
            yield from self._from_frames(camera_frames(int(self._source), sys.platform == "darwin"))
        elif self._source and path.is_dir():
            yield from self._from_photos(in_order_taken(photos_in(path)))
        elif path.suffix.lower() in SUFFIXES:
            yield from self._referee.see_photo(load_photo(path))
        else:
            film = Film(path)
            self._referee.spare_looks = TIME_LAPSE_FRAMES // film.count if film.count else 0
            gap = 0 if self._referee.spare_looks else 0.9 / FRAMES_PER_SECOND
            yield from self._from_frames(film.frames(gap))
        if self._referee.game is None:
            raise NoBoardError(self._referee.remark)

    def _from_photos(self, files: Iterable[Path]) -> Iterator[Event]:
        for file in files:
            try:
                photo = load_photo(file)
            except BlocksightError as error:
                self._warn(str(file), error)
                continue
            yield from self._referee.see_photo(photo)
            if self._referee.status in (*_TROUBLE, TrackingStatus.COVERED):
                self._report(str(file))

    def _from_frames(self, frames: Iterable[tuple[Bgr, float]]) -> Iterator[Event]:
        referee, trouble = self._referee, None
        unwarned = referee.remark
        try:
            for bgr, seconds in frames:
                yield from referee.see_frame(bgr, seconds)
                is_troubled = referee.status in _TROUBLE and referee.remark != unwarned
                is_over = trouble and referee.status is TrackingStatus.WATCHING
                if is_over or (is_troubled and referee.status is not trouble):
                    self._report(f"{self._source} at {clock(seconds)}")
                    trouble = None if is_over else referee.status
        except BlocksightError:
            yield from referee.finish()
            raise
        yield from referee.finish()

    def _report(self, where: str) -> None:
        self._warn(where, BlocksightError(self._referee.status, self._referee.remark))


def _as_python_warning(where: str, trouble: BlocksightError) -> None:
    warnings.warn(f"{where}: {trouble.message}", stacklevel=2)
