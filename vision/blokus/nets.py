"""What the nets take and give. The trainer uses the same definitions."""

from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats

MODELS = Path(__file__).parent / "models"

# The locator sees the photo, and gives the log-odds of a cell's centre at every second pixel.
LOCATOR = MODELS / "locator.onnx"
LOCATOR_STRIDE = 2
LOCATOR_SIZE_MULTIPLE = 8

# The classifier sees the board from straight above, and gives these channels for every cell.
CLASSIFIER = MODELS / "classifier.onnx"
CELL_PIXELS = 16
ON_BOARD = 0
CLASSIC_KINDS = slice(1, 8)  # empty, blue, yellow, red, green, stand-in, hand
DUO_KINDS = slice(8, 13)  # empty, dark, light, stand-in, hand
EMPTY, TILES, STAND_IN, HIDDEN = 0, slice(1, -2), -2, -1  # within either
NEVER = 1e-12  # the least chance of any of them
CENTRE_OFFSET = slice(13, 15)  # from where the cell was sampled to where it is, (x, y) in cells
CLASSIFIER_CHANNELS = 15
# From low down a tile shows its walls and hides the cell behind. This one has learnt that too.
LOW_CLASSIFIER = MODELS / "low.onnx"
LOW_FROM_DEGREES = 55

# A grey cell may be the board, or a black tile under a lamp. Only the rest of the board tells, so
# this net sees all of a Duo board at once, with one cell of margin, and gives DUO_KINDS alone.
DUO_CLASSIFIER = MODELS / "duo.onnx"

# This one sees the same picture, and says what lies on each cell that is not part of the game.
CLUTTER = MODELS / "clutter.onnx"


class Lying(IntEnum):
    """The clutter net's channels."""

    NOTHING = 0
    PAPER = 1  # cut to the lattice, as a stand-in is
    HAND = 2
    PIECE = 3  # off the lattice
    THING = 4


# The palest cells are empty ones: even a full board has a tenth of those.
PALEST_SHARE = 0.08
# A stronger tint than this is the colour of the thing, such as a wooden board, not of the light.
MAX_TINT = 1.45
DARKEST_WHITE = 25.0


def white_of(cell_colours: Floats) -> Floats:
    """The BGR of an empty cell in this light, from the mean BGR of every cell."""
    colours = cell_colours.reshape(-1, 3).astype(np.float32)
    paleness = (colours / (colours.mean(0) + 1) ** 0.5).min(1)
    palest = np.argsort(paleness)[-max(1, round(len(colours) * PALEST_SHARE)) :]
    white = np.maximum(colours[palest].mean(0), DARKEST_WHITE)
    middle = np.median(white)
    limited: Floats = white.clip(middle / MAX_TINT, middle * MAX_TINT)
    return limited


def highlight_of(bgr: Bgr) -> Floats:
    """A grey as bright as the picture's brighter parts: its white, until a board is found."""
    thumbnail = cv2.resize(bgr, (48, 48), interpolation=cv2.INTER_LINEAR)
    return np.full(3, max(float(np.percentile(thumbnail.max(2), 97)), DARKEST_WHITE))


def net_input(bgr: Bgr, white: Floats) -> Floats:
    """Channels first, with black at -2 and `white` at 1."""
    planes = np.array(cv2.split(bgr), np.float32)
    planes *= (3 / white).astype(np.float32)[:, None, None]
    planes -= 2
    return planes
