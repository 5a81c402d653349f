"""What is poor about a photo, in words that say what to do about it."""

from collections.abc import Sequence

import cv2
import numpy as np

from blocksight.engine.blokus import from_cells
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.verdict import Advice
from blocksight.vision.arrays import Bgr, Mask
from blocksight.vision.blokus.classify import View
from blocksight.vision.blokus.impostors import shows_pieces
from blocksight.vision.blokus.nets import HIDDEN, Lying
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.blokus.window import PLAIN_EDGE, Window
from blocksight.vision.photo import Photo

MAX_TILT_DEGREES = 70
MIN_CELL_PIXELS = 9
MIN_WHITE = 55
# The share of an edge's steepness that a light extra blur removes: a soft edge loses little.
MIN_SHARPNESS = 0.2
# Of a cell's pixels, brighter than the empty board.
GLARE_SHARE = 0.15
LARGE_HAND_SHARE = 0.1


TOO_STEEP = Advice(
    "too-steep", "The photo is taken from too low. Hold the camera more above the board."
)
TOO_SMALL = Advice(
    "too-small", "The board is small in the picture. Move closer, or send a larger photo."
)
TOO_DARK = Advice("too-dark", "The photo is too dark. Turn on a light and take it again.")
NOT_WITHIN_CORNERS = "No board fits these corners. Drag each ring to a corner of the squares."
NO_COLOUR = (
    "The photo is in black and white, so the four colours cannot be told apart. "
    "Take it again in colour."
)
BLURRED = Advice(
    "blurred", "The photo is blurred. Hold still, tap the board to focus, and try again."
)


def picture_faults(observation: Observation) -> list[Advice]:
    """Faults of the whole picture, which make every cell less sure."""
    middle = np.full(2, observation.variant.size / 2)
    longest, shortest = np.linalg.svd(observation.view.cell_sides(middle), compute_uv=False)
    is_small = np.sqrt(longest * shortest) < MIN_CELL_PIXELS
    checks = [
        (TOO_STEEP, observation.tilt_degrees > MAX_TILT_DEGREES),
        (TOO_SMALL, is_small),
        (TOO_DARK, observation.cells.white.max() < MIN_WHITE),
        (BLURRED, not is_small and sharpness(observation.cells.flat) < MIN_SHARPNESS),
    ]
    return [tip for tip, applies in checks if applies]


def local_faults(observation: Observation, doubtful: Mask) -> list[Advice]:
    """Why some of the `doubtful` cells could not be read."""
    size, cells = observation.variant.size, observation.cells
    hidden, clutter = observation.chances_with_clutter[..., HIDDEN] > 0.5, observation.clutter
    hand = hidden & cells.in_picture & (clutter <= Lying.HAND)
    bright = cv2.inRange(
        cells.flat, np.minimum(cells.white * 1.08, 250).astype(np.uint8), np.full(3, 255, np.uint8)
    )
    glaring = cv2.resize(bright, (size, size), interpolation=cv2.INTER_AREA) > 255 * GLARE_SHARE
    causes = {
        "edge-cut-off": (
            ~cells.in_picture,
            "The picture cuts off {}. Step back and take it again.",
        ),
        "hand": (hand, "A hand hides {}. Take it again with the board clear."),
        "loose-piece": (
            clutter == Lying.PIECE,
            "A loose piece lies over {}. Move this piece off the board and take it again.",
        ),
        "covered": (
            clutter == Lying.THING,
            "Something lies over {}. Move it off the board and take it again.",
        ),
        "glare": (glaring & ~hidden, "There is glare on {}. Add a photo from another side."),
    }
    return [
        Advice(code, message.format(cells_in_words(from_cells(map(tuple, affected)), size)))
        for code, (where, message) in causes.items()
        if len(affected := np.argwhere(where & doubtful))
    ]


def why_no_board(photo: Photo, near_misses: Sequence[tuple[Window, View]]) -> str:
    """The reason, if it is known. Otherwise nothing: many things have a grid."""
    likeliest_first = sorted(
        near_misses, key=lambda miss: -miss[0].on_board - sum(miss[0].contrasts)
    )
    boards = [(window, view) for window, view in likeliest_first if _is_of_a_board(window)]
    # Blur makes lattices of the wrong size, which run out of the picture though the board does not.
    if boards and sharpness(boards[0][0].cells.flat) < MIN_SHARPNESS:
        return BLURRED.message
    for window, view in boards:
        if len(missing := window.missing_nodes):
            outside = view.to_pixels(missing)
            beyond = np.hstack([-outside, outside - photo.size]).clip(0).sum(axis=0)
            edge = ("left", "top", "right", "bottom")[beyond.argmax()]
            return f"The board's {edge} edge is outside the picture. Step back and take it again."
    return ""


def is_plainly_cut(window: Window) -> bool:
    """So plainly that no other lattice is worth a look."""
    is_sure = window.on_board > 0.97 and sorted(window.contrasts)[1] > 0.9
    return is_sure and len(window.missing_nodes) > 0 and shows_pieces(window.cells)


def _is_of_a_board(window: Window) -> bool:
    has_edges = sorted(window.contrasts)[-2] > PLAIN_EDGE  # loose pieces on a table have no two
    return window.on_board > 0.9 and has_edges and shows_pieces(window.cells)


def why_unreadable(board: Observation) -> str:
    """For a grid of the right size, most of whose cells are in doubt. Nothing if it is no board."""
    if not shows_pieces(board.cells):
        return ""
    if (board.clutter == Lying.HAND).mean() > LARGE_HAND_SHARE:
        return "A hand hides too much of the board. Take it again with the board clear."
    faults = picture_faults(board)
    remedy = faults[0].message if faults else "Take it again from above, with nothing over it."
    return f"Too little of the board can be made out. {remedy}"


def several_boards(read: Observation, other: Observation) -> Advice:
    right, down = np.mean(read.corners, axis=0) - np.mean(other.corners, axis=0)
    across, along = "right" if right > 0 else "left", "lower" if down > 0 else "upper"
    which = across if abs(right) > abs(down) else along
    message = f"There is more than one board in the photo, and the {which} one was read."
    return Advice("several-boards", f"{message} Take a photo of each.")


def sharpness(bgr: Bgr) -> float:
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)
    slopes = [
        sum(cv2.norm(cv2.Sobel(picture, -1, *axis)) for axis in ((1, 0), (0, 1)))
        for picture in (grey, cv2.GaussianBlur(grey, (0, 0), 1.5))
    ]
    return float(1 - slopes[1] / (slopes[0] + 1e-6))
