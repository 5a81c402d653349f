"""Where the camera stands, and how the table's plane falls on its picture."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats


@dataclass(frozen=True, eq=False)
class Camera:
    """Cell space has (0, 0) at the playing area's corner and one cell to a unit."""

    cell_to_pixel: Floats  # before the lens bends it
    foot: tuple[float, float]  # the point of the board's plane straight below the camera
    altitude: float  # in cells
    size: tuple[int, int]  # width, height
    barrel: float = 0.0  # how much further out the picture's corner would lie without the lens

    @classmethod
    def looking_at(
        cls,
        board_size: int,
        size: tuple[int, int],
        *,
        cell_pixels: float,
        tilt: float = 0,
        turn: float = 0,
        roll: float = 0,
        distance: float = 35,
        barrel: float = 0,
    ) -> Camera:
        """A camera with the board in mid-picture. Angles are degrees; tilt is from overhead."""
        lean, middle = np.radians(tilt), board_size / 2
        focal = cell_pixels * distance
        view = np.array([[focal, 0, 0], [0, focal * np.cos(lean), 0], [0, -np.sin(lean), distance]])
        centred = _rotation(roll) @ view @ _rotation(turn) @ _translation(-middle, -middle)
        outline = _apply(centred, board_outline(board_size))
        offset = np.array(size) / 2 - (outline.min(0) + outline.max(0)) / 2
        foot = _apply(_rotation(-turn), np.array([[0, distance * np.sin(lean)]]))[0] + middle
        altitude = float(distance * np.cos(lean))
        return cls(_translation(*offset) @ centred, (foot[0], foot[1]), altitude, size, barrel)

    def to_pixels(self, cells: Floats, height: float = 0) -> Floats:
        """Where (x, y) points, `height` cells above the board, appear in the picture."""
        on_plane = _apply(self.lift(height), cells)
        straight = _apply(self.cell_to_pixel, on_plane) - self._centre
        bent = straight
        for _ in range(12 if self.barrel else 0):
            bent = (bent + straight / self._stretch(bent)) / 2
        return bent + self._centre

    def to_cells(self, pixels: Floats) -> Floats:
        if self.barrel:
            offsets = pixels - self._centre
            pixels = offsets * self._stretch(offsets) + self._centre
        return _apply(np.linalg.inv(self.cell_to_pixel), pixels)

    def lift(self, height: float) -> Floats:
        """Maps a raised point to the point of the board's plane that it hides."""
        growth = self.altitude / (self.altitude - height)
        x, y = self.foot
        return np.array([[growth, 0, x - growth * x], [0, growth, y - growth * y], [0, 0, 1]])

    def cell_pixels(self, board_size: int) -> float:
        """The side of a square as large in the picture as the board's average cell."""
        outline = self.to_pixels(board_outline(board_size)).astype(np.float32)
        return float(np.sqrt(cv2.contourArea(outline)) / board_size)

    @property
    def _centre(self) -> Floats:
        return np.array(self.size, np.float32) / 2

    def _stretch(self, offsets: Floats) -> Floats:
        reach = offsets[..., :1] ** 2 + offsets[..., 1:] ** 2
        stretch: Floats = 1 + self.barrel * reach / (self._centre**2).sum()
        return stretch


def random_camera(
    rng: Generator,
    board_size: int,
    *,
    cell_pixels: float,
    tilts: tuple[float, float] = (0, 62),
    margin: float = 4,
) -> Camera:
    """A hand-held view with the whole board in it and up to `margin` cells of table round it."""
    tilt = tilts[0] + (tilts[1] - tilts[0]) * rng.random() ** 1.4
    turn = rng.uniform(0, 360) if rng.random() < 0.45 else rng.integers(4) * 90 + rng.normal(0, 3)
    roll = rng.uniform(0, 360) if rng.random() < 0.3 else rng.integers(4) * 90 + rng.normal(0, 3)
    distance = board_size * rng.uniform(1.15 + tilt / 120, 3)

    def camera(size: tuple[int, int], barrel: float = 0) -> Camera:
        return Camera.looking_at(
            board_size, size, cell_pixels=cell_pixels, tilt=tilt, turn=turn, roll=roll,
            distance=distance, barrel=barrel,
        )  # fmt: skip

    extent = np.ptp(camera((1, 1)).to_pixels(board_outline(board_size)), axis=0)
    width, height = extent + 2 * cell_pixels * rng.uniform(0.3, margin, 2)
    return camera((int(width), int(height)), rng.uniform(-0.03, 0.12) * (rng.random() < 0.25))


def board_outline(board_size: int) -> Floats:
    return np.array([[0, 0], [board_size, 0], [board_size, board_size], [0, board_size]], float)


def _apply(matrix: Floats, points: Floats) -> Floats:
    mapped: Floats = cv2.perspectiveTransform(points.reshape(1, -1, 2), matrix)
    return mapped.reshape(points.shape)


def _rotation(degrees: float) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _translation(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)
