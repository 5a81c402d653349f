"""The rectified view: the photo redrawn so that the holes are on a square grid.

It is turned so that every bar is level or upright, and every leg leans up and to the left, give or
take the perspective. That leaves the nets one case to learn in place of every camera.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness.detect.volume import PIXELS_PER_PITCH
from blocksight.vision.blockness.locate import colour_planes
from blocksight.vision.blockness.locate.camera import Camera, transform
from blocksight.vision.lattice import Lattice

MAX_HEIGHT = 6.0  # pitches; the box is no deeper
MARGIN = 1.0  # pitches round the outermost holes
MAX_SIDE = 640  # pixels; bounds the work when a low camera throws the arches far back
MESH_PIXELS = 8  # the lattice is gentle enough to interpolate over this many


@dataclass(frozen=True, eq=False)
class RectifiedView:
    """`camera` projects lake space into a picture of `size` (width, height)."""

    camera: Camera
    size: tuple[int, int]

    @property
    def swaps_axes(self) -> bool:
        """Whether the lake's rows run down the view."""
        return bool(self.camera.homography[0, 0] == 0)

    def from_photo(self, photo_camera: Camera) -> Floats:
        return self.camera.homography @ np.linalg.inv(photo_camera.homography)

    def nadir(self) -> Floats:
        """The eye as (x, y, height), in the view's pixels."""
        below = transform(self.camera.homography, self.camera.eye[:2])
        return np.append(below, self.camera.eye[2] * PIXELS_PER_PITCH)


def rectified_view(eye: Floats, holes: Floats, tallest: float = MAX_HEIGHT) -> RectifiedView:
    """The view that holds `holes` (n, 2; x and y) and all that can stand on them."""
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
    return RectifiedView(Camera(homography, eye), (width, height))


def draw(bgr: Bgr, lattice: Lattice, view: RectifiedView) -> Bgr:
    """`lattice` takes the lake's surface to pixels of `bgr`."""
    across, down = (
        (np.arange(-1, side // MESH_PIXELS + 1) + 0.5) * MESH_PIXELS - 0.5 for side in view.size
    )
    mesh = transform(np.linalg.inv(view.camera.homography), np.dstack(np.meshgrid(across, down)))
    # Drawn at twice the size and averaged down, because warping alone would alias.
    zoom = 2 * MESH_PIXELS
    pixels = lattice.to_pixels(mesh).clip(-1e4, 1e4).astype(np.float32)
    at = cv2.resize(pixels, None, fx=zoom, fy=zoom)[zoom:-zoom, zoom:-zoom]
    large = cv2.remap(bgr, at, None, cv2.INTER_LINEAR)
    drawn: Bgr = cv2.resize(large, view.size, interpolation=cv2.INTER_AREA)
    return drawn


def net_input(bgr: Bgr | Floats, nadir: Floats) -> Floats:
    """Nine planes: the colours, how far a unit of height shifts a point, and the holes' phase."""
    height, width = bgr.shape[:2]
    planes = np.empty((9, height, width), np.float32)
    planes[:3] = colour_planes(bgr)
    across, down = np.arange(width)[None, :], np.arange(height)[:, None]
    for axis, pixels in enumerate((across, down)):
        planes[3 + axis] = 2 * (pixels - nadir[axis]) / nadir[2]
        planes[5 + axis] = 0.5 * np.cos(2 * np.pi * pixels / PIXELS_PER_PITCH)
        planes[7 + axis] = 0.5 * np.sin(2 * np.pi * pixels / PIXELS_PER_PITCH)
    return planes
