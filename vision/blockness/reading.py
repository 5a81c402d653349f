"""What the photos of a lake showed. Lengths are in hole pitches, and holes are (row, column)."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from blocksight.engine.blockness import Arch, Hole, Position
from blocksight.engine.blockness.table import Doubt
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.camera import Camera
from blocksight.vision.blockness.shape import Style

BgrColour = tuple[int, int, int]


@dataclass(frozen=True)
class SeenArch:
    """`height` is the measured top of the bar. `visible` is the share of the arch that its best
    view shows; near zero, it was inferred from a gap in its monster and is never `certain`."""

    colour: str
    holes: tuple[Hole, Hole]
    level: int
    height: float
    height_error: float
    visible: float
    certain: bool

    @property
    def arch(self) -> Arch:
        return Arch(self.colour, self.holes, self.level)


@dataclass(frozen=True)
class LakeReading:
    """`holes` were seen empty or hold a foot; `hole_shades` has the print round the empty ones.
    `camera` projects into the first photo at its full size."""

    position: Position
    arches: tuple[SeenArch, ...]
    holes: frozenset[Hole]
    hole_shades: Mapping[Hole, BgrColour] = field(repr=False)
    colours: Mapping[str, BgrColour]
    level_heights: Mapping[int, float]
    doubts: tuple[Doubt, ...]
    style: Style
    camera: Camera

    @property
    def corners(self) -> list[list[float]]:
        """Of the lake's bounding box, in pixels, clockwise from the corner at hole (0, 0)."""
        bottom, right = np.max(list(self.holes), axis=0) + 0.5
        box = np.array([(-0.5, -0.5, 0), (right, -0.5, 0), (right, bottom, 0), (-0.5, bottom, 0)])
        return [[float(x), float(y)] for x, y in self.camera.project(box)]

    @property
    def projection(self) -> Floats:
        """The 3x4 matrix from (column, row, height, 1) to homogeneous pixels."""
        surface, (x, y, z) = self.camera.homography, self.camera.eye
        return np.insert(surface, 2, -surface @ (x, y, 1) / z, axis=1)

    def project(self, hole: tuple[float, float], height: float = 0.0) -> tuple[float, float]:
        """The pixel (x, y) of the point `height` above `hole`."""
        x, y = self.camera.project(np.array([hole[1], hole[0], height], float))
        return float(x), float(y)
