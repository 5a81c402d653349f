"""What is poor about a photo, in words that say what to do about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.engine.blokus import CLASSIC, from_cells
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.vision.arrays import Bgr, Mask
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.nets import HIDDEN
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.blokus.window import MIN_ON_BOARD, Window
from blocksight.vision.photo import Photo

MAX_TILT_DEGREES = 57
MIN_CELL_PIXELS = 9
MIN_WHITE = 55
# The share of an edge's steepness that a light extra blur removes: a soft edge loses little.
MIN_SHARPNESS = 0.2
# Of a cell's pixels, brighter than the empty board.
GLARE_SHARE = 0.15


@dataclass(frozen=True)
class Tip:
    code: str
    message: str


TOO_STEEP = Tip(
    "too-steep", "The photo is taken from too low. Hold the camera more above the board."
)
TOO_SMALL = Tip(
    "too-small", "The board is small in the picture. Move closer, or send a larger photo."
)
TOO_DARK = Tip("too-dark", "The photo is too dark. Turn on a light and take it again.")
BLURRED = Tip("blurred", "The photo is blurred. Hold still, tap the board to focus, and try again.")


def picture_faults(observation: Observation) -> list[Tip]:
    """Faults of the whole picture, which make every cell less sure."""
    middle = np.full(2, observation.variant.size / 2)
    longest, shortest = np.linalg.svd(observation.view.cell_sides(middle), compute_uv=False)
    is_small = np.sqrt(longest * shortest) < MIN_CELL_PIXELS
    checks = [
        (TOO_STEEP, shortest / longest < np.cos(np.radians(MAX_TILT_DEGREES))),
        (TOO_SMALL, is_small),
        (TOO_DARK, observation.cells.white.max() < MIN_WHITE),
        (BLURRED, not is_small and sharpness(observation.cells.flat) < MIN_SHARPNESS),
    ]
    return [tip for tip, applies in checks if applies]


def local_faults(observation: Observation, doubtful: Mask) -> list[Tip]:
    """Why some of the `doubtful` cells could not be read."""
    size, cells = observation.variant.size, observation.cells
    hidden = observation.chances[..., HIDDEN] > 0.5
    bright = cv2.inRange(
        cells.flat, np.minimum(cells.white * 1.08, 250).astype(np.uint8), np.full(3, 255, np.uint8)
    )
    glaring = cv2.resize(bright, (size, size), interpolation=cv2.INTER_AREA) > 255 * GLARE_SHARE
    causes = {
        "edge-cut-off": (
            ~cells.in_picture,
            "The picture cuts off {}. Step back and take it again.",
        ),
        "hand": (hidden & cells.in_picture, "A hand hides {}. Take it again with the board clear."),
        "glare": (glaring & ~hidden, "There is glare on {}. Add a photo from another side."),
    }
    return [
        Tip(code, message.format(cells_in_words(from_cells(map(tuple, affected)), size)))
        for code, (where, message) in causes.items()
        if len(affected := np.argwhere(where & doubtful))
    ]


def why_no_board(photo: Photo, near_misses: Sequence[Window]) -> str:
    boardlike = [
        w for w in near_misses if w.variant is CLASSIC and w.on_board >= MIN_ON_BOARD - 0.2
    ]
    if side := next((window.cut_side for window in boardlike if window.cut_side), None):
        return f"The board's {side} edge is outside the picture. Step back and take it again."
    if nets.highlight_of(photo.bgr).max() < MIN_WHITE:
        return f"No board was found. {TOO_DARK.message}"
    if boardlike:
        return (
            "There is a grid, but not a clear one of 20 by 20 or 14 by 14 cells. "
            "Take the whole board from above, with nothing over its edges."
        )
    return "No board was found. Take a sharp photo of the whole board, from above."


def sharpness(bgr: Bgr) -> float:
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)
    slopes = [
        sum(cv2.norm(cv2.Sobel(picture, -1, *axis)) for axis in ((1, 0), (0, 1)))
        for picture in (grey, cv2.GaussianBlur(grey, (0, 0), 1.5))
    ]
    return float(1 - slopes[1] / (slopes[0] + 1e-6))
