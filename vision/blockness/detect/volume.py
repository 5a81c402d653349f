"""The space above the lake as the arch net sees it: a stack of slices, with a point over each hole.

The feature net reads the rectified photo. Its maps are sampled where each point of the volume
appears, and the arch net turns those samples into the channels named here.
"""

from enum import IntEnum

import numpy as np

from blocksight.vision.arrays import Floats

PIXELS_PER_PITCH = 16
SLICE_PITCHES, SLICES = 0.3, 20
HEIGHTS = SLICE_PITCHES * np.arange(SLICES)
# A bar's middle is about this far under its top.
HALF_BAR = 0.2
# Each point is sampled over its hole, and half-way to the next in x and in y, where bars run.
SAMPLE_OFFSETS = np.array([(0, 0), (0.5, 0), (0, 0.5)])
STEPS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
"""The four ways, as (x, y), in which an arch can leave a hole."""

# The feature net's maps, at half the resolution of the rectified photo.
FEATURES = 30
PARTS = slice(0, 7)  # the chances of background, two kinds of bar, leg, trim, head and tail
MARKS = slice(7, 12)  # of an open hole, a foot, a shoulder, and a shoulder with a head or a tail
OPEN_HOLE = MARKS.start
PAINT = slice(12, 15)  # the plastic's BGR from 0 to 1, without shade or gloss
HEIGHT, HEIGHT_LOG_ERROR, RIM = 15, 16, 17  # the rest have no set meaning

# The arch net's channels, as logits.
STARTS = slice(0, 4)  # a bar at this height starts here, by step. One choice a hole, with NO_FOOT
GOES_ON = slice(4, 8)  # a bar that arrives at this height carries on, by step
SHOWS = 8  # if an arch passes through this point, the photo shows its plastic there
CARRIES = slice(9, 12)  # what stands on a bar that starts here: nothing, a head, a tail
NO_FOOT = 12  # this and GROUND hold in the lowest slice only
GROUND = slice(13, 16)
CHANNELS = 16


class Ground(IntEnum):
    """What the photo shows at a point of the lake's surface."""

    OPEN_HOLE = 0
    PLASTIC = 1
    OTHER = 2  # the shore, a hand, or nothing


def sample_places(eye: Floats, first: Floats, shape: tuple[int, int]) -> Floats:
    """Where in the rectified photo each sample appears: (offset, slice, row, column, x and y).

    `eye` (x, y, height) and `first`, the volume's top left hole, are in pitches from the
    picture's corner, and so is the result.
    """
    holes = np.dstack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0]))) + first
    magnification = eye[2] / np.maximum(eye[2] - HEIGHTS, 1)[:, None, None, None]
    ground = holes + SAMPLE_OFFSETS[:, None, None, None]
    return np.asarray(eye[:2] + (ground - eye[:2]) * magnification, np.float32)


def viewing_planes(places: Floats) -> Floats:
    """Three more planes for the arch net: each point's height, and which way legs lean."""
    over_holes = places[0].transpose(3, 0, 1, 2)
    lean = np.gradient(over_holes, SLICE_PITCHES, axis=1).clip(-3, 3)
    heights = np.broadcast_to(HEIGHTS[:, None, None], (1, *lean.shape[1:]))
    return np.concatenate([heights, lean], dtype=np.float32)
