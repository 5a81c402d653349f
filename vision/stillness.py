"""Whether the board is moving, and whether it has changed, for far less than a look costs."""

from collections.abc import Sequence

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats

# Four to six pixels a cell, so that a single square is still a patch of its own.
THUMBNAIL_SIDE = 120
# Of 255. A tile differs from the board by several times this; a camera's noise, averaged, by less.
MIN_CHANGE = 12.0
# In a grainy picture, a change must also stand this far above the usual difference.
NOISE_FACTOR = 6.0
MAX_NOISE = 30.0
# About a third of a stop. More is another light, or a covered lens.
MAX_EXPOSURE_DRIFT = 0.25


class Stillness:
    """Watches the board alone, since hands are always busy beside it."""

    def __init__(self) -> None:
        self._outline: Floats | None = None
        self._previous: Floats | None = None
        self._marked: Floats | None = None
        self.is_still = False
        """The latest frame is like the one before."""
        self.has_changed = True
        """The latest frame is unlike the marked one."""

    def feed(self, bgr: Bgr) -> None:
        now = self._thumbnail(bgr)
        self.is_still = not _differ(now, self._previous)
        self.has_changed = _differ(now, self._marked)
        self._previous = now

    def mark(self, bgr: Bgr, outline: Sequence[tuple[float, float]] | None) -> None:
        """Measure change from this frame on. `outline` is in shares of its width and height."""
        self._outline = None if outline is None else np.array(outline, np.float32)
        self._previous = self._marked = self._thumbnail(bgr)
        self.has_changed = False

    def _thumbnail(self, bgr: Bgr) -> Floats:
        # Twice the size and then halved: that averages out noise, and reads few of the pixels.
        side = 2 * THUMBNAIL_SIDE
        if self._outline is None:
            large = cv2.resize(bgr, (side, side), interpolation=cv2.INTER_LINEAR)
        else:
            square = np.array([[0, 0], [side, 0], [side, side], [0, side]], np.float32)
            corners = (self._outline * bgr.shape[1::-1]).astype(np.float32)
            to_square = cv2.getPerspectiveTransform(corners, square)
            large = cv2.warpPerspective(bgr, to_square, (side, side))
        small = cv2.resize(large, (THUMBNAIL_SIDE,) * 2, interpolation=cv2.INTER_AREA)
        smooth: Floats = cv2.blur(small.astype(np.float32), (3, 3))
        return smooth


def _differ(now: Floats, then: Floats | None) -> bool:
    if then is None:
        return True
    # A camera's exposure and white balance hunt, which changes nothing on the table.
    gains = (np.array(cv2.mean(then)[:3]) + 1) / (np.array(cv2.mean(now)[:3]) + 1)
    difference = cv2.absdiff(cv2.transform(now, np.diag(gains)), then)
    usual = float(np.median(difference[::4, ::4]))
    is_relit = np.abs(np.log(gains)).max() > MAX_EXPOSURE_DRIFT
    return bool(is_relit or difference.max() > np.clip(NOISE_FACTOR * usual, MIN_CHANGE, MAX_NOISE))
