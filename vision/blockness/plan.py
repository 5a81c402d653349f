"""The plan: the photo redrawn so that the holes are on a square grid and the camera is below.

In a plan every bar is level or upright, and every leg leans up and to the left, give or take
the perspective. That leaves the net one case to learn in place of every camera.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness.camera import Camera, transform

PIXELS_PER_PITCH = 16
MAX_HEIGHT = 6.0  # pitches; the box is no deeper
MARGIN = 1.5  # pitches round the outermost holes, for a row that the arches hide
MAX_SIDE = 640  # pixels; bounds the work when a low camera throws the arches far back


class Part(IntEnum):
    """What a pixel of a plan shows. The net's first outputs are in this order."""

    BACKGROUND = 0
    BAR_ACROSS = 1
    BAR_DOWN = 2
    LEG = 3
    TRIM = 4  # spikes and sockets
    HEAD = 5
    TAIL = 6


class Mark(IntEnum):
    """Points that the net marks, seen or hidden; only a HOLE must be seen."""

    HOLE = 0
    FOOT = 1
    SHOULDER = 2  # above a foot, at the height of the arch's top
    HEAD = 3  # the shoulder that carries a head
    TAIL = 4


# The rest of the arch net's outputs, at half the plan's resolution.
PARTS = slice(0, len(Part))
MARKS = slice(PARTS.stop, PARTS.stop + len(Mark))
PAINT = slice(MARKS.stop, MARKS.stop + 3)  # the plastic's BGR, 0 to 1, without shade or gloss
HEIGHT = PAINT.stop
HEIGHT_LOG_ERROR = HEIGHT + 1
RIM = HEIGHT + 2  # the pixel is at the outline of the piece that it shows
CORE = HEIGHT + 3  # it is on the centre line of the arch that it shows
OUTPUTS = CORE + 1
CORE_SPREAD = 0.11  # pitches


@dataclass(frozen=True, eq=False)
class Plan:
    """`camera` projects lake space into a picture of `size` (width, height)."""

    camera: Camera
    size: tuple[int, int]

    @property
    def swaps_axes(self) -> bool:
        """Whether the lake's rows run down the plan."""
        return bool(self.camera.homography[0, 0] == 0)

    def from_photo(self, photo_camera: Camera) -> Floats:
        return self.camera.homography @ np.linalg.inv(photo_camera.homography)

    def nadir(self) -> Floats:
        """The eye as (x, y, height), in the plan's pixels."""
        below = transform(self.camera.homography, self.camera.eye[:2])
        return np.append(below, self.camera.eye[2] * PIXELS_PER_PITCH)


def plan_for(eye: Floats, holes: Floats, tallest: float = MAX_HEIGHT) -> Plan:
    """The plan that holds `holes` (n, 2; x and y) and all that can stand on them."""
    low, high = holes.min(axis=0) - MARGIN, holes.max(axis=0) + MARGIN
    towards_eye = eye[:2] - (low + high) / 2
    axes = np.diag(np.where(towards_eye < 0, -1.0, 1.0))
    if abs(towards_eye[0]) > abs(towards_eye[1]):
        axes = axes[::-1]
    heights = (0.0, min(tallest, eye[2] / 2))
    box = np.array(
        [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in heights]
    )
    reach = Camera(np.eye(3), eye).behind(box) @ axes.T
    last = np.ceil(reach.max(axis=0))
    pitches = np.minimum(last - np.floor(reach.min(axis=0)), MAX_SIDE // PIXELS_PER_PITCH)
    homography = np.eye(3)
    homography[:2] = np.column_stack([axes, pitches - last]) * PIXELS_PER_PITCH
    width, height = (int(side) * PIXELS_PER_PITCH for side in pitches)
    return Plan(Camera(homography, eye), (width, height))


def draw_plan(bgr: Bgr, photo_camera: Camera, plan: Plan) -> Bgr:
    # Drawn at twice the size and averaged down, because warping alone would alias.
    doubling = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
    width, height = plan.size
    large = cv2.warpPerspective(
        bgr, doubling @ plan.from_photo(photo_camera), (2 * width, 2 * height)
    )
    drawn: Bgr = cv2.resize(large, plan.size, interpolation=cv2.INTER_AREA)
    return drawn


def colour_planes(bgr: Bgr) -> Floats:
    """The picture as the hole and arch nets take it: planes first, and centred on zero."""
    return np.asarray(bgr.transpose(2, 0, 1) / np.float32(64) - 2)


def net_input(plan_bgr: Bgr, nadir: Floats) -> Floats:
    """Nine planes: the colours, how far a unit of height shifts a point, and the holes' phase."""
    height, width = plan_bgr.shape[:2]
    planes = np.empty((9, height, width), np.float32)
    planes[:3] = colour_planes(plan_bgr)
    across, down = np.arange(width)[None, :], np.arange(height)[:, None]
    for axis, pixels in enumerate((across, down)):
        planes[3 + axis] = 2 * (pixels - nadir[axis]) / nadir[2]
        planes[5 + axis] = 0.5 * np.cos(2 * np.pi * pixels / PIXELS_PER_PITCH)
        planes[7 + axis] = 0.5 * np.sin(2 * np.pi * pixels / PIXELS_PER_PITCH)
    return planes
