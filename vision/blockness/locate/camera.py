"""Where the camera stands over the lake.

Lake space is (x, y, z) = (column, row, height above the lake), all in hole pitches.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from blocksight.vision.arrays import Floats, Ints

# Focal lengths in picture diagonals, from an ultra-wide lens to a zoomed phone.
FOCAL_LENGTHS = np.geomspace(0.35, 4.0, 400)
USUAL_FOCAL_LENGTH = 0.75
# Seen from straight above, the holes say nothing of the lens. This weak pull to the usual one
# then decides; a tilt of a few degrees outweighs it.
FOCAL_PRIOR_WEIGHT = 0.002
# In pitches. A hole in the clear is found about this near to its place.
HOLE_ERROR, REWEIGHINGS = 0.03, 6


def transform(homography: Floats, points: Floats | Ints) -> Floats:
    """`points` (..., 2) through a 3x3 homography."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


@dataclass(frozen=True, eq=False)
class Camera:
    """`homography` takes the lake's surface to pixels; `eye` is the lens, in lake space."""

    homography: Floats
    eye: Floats

    def behind(self, points: Floats) -> Floats:
        """The places on the surface (..., 2) that `points` (..., 3) hide from the eye."""
        magnification = self.eye[2] / (self.eye[2] - points[..., 2:])
        return np.asarray(self.eye[:2] + (points[..., :2] - self.eye[:2]) * magnification)

    def project(self, points: Floats) -> Floats:
        """The pixels (..., 2) at which `points` (..., 3) appear."""
        return transform(self.homography, self.behind(points))

    def renumbered(self, change: Floats) -> Camera:
        """The same camera after the lake's coordinates go through the rigid 3x3 `change`."""
        eye = np.append(transform(change, self.eye[:2]), self.eye[2])
        return Camera(self.homography @ np.linalg.inv(change), eye)

    def zoomed(self, zoom: float) -> Camera:
        """The same camera, for its picture resized by `zoom`."""
        resize = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
        return Camera(resize @ self.homography, self.eye)

    def tilt_degrees(self, place: Floats) -> float:
        """How far from overhead the point `place` (x, y) of the surface is seen."""
        return float(np.degrees(np.arctan2(np.linalg.norm(self.eye[:2] - place), self.eye[2])))


def lattice_slip(places: Floats, weights: Floats) -> Floats:
    """The homography that takes whole numbers to the `places` (n, 2) measured near them.

    Near overhead, a slip of a hundredth moves the eye by a pitch, so strays must count for little.
    """
    middle = np.rint(places.mean(axis=0))
    whole, measured = np.rint(places) - middle, places - middle
    linear = np.einsum("ij,nk->nijk", np.eye(2), np.insert(whole, 2, 1, axis=1)).reshape(-1, 2, 6)
    terms = np.dstack([linear, -measured[..., None] * whole[:, None]])
    trust = weights
    for _ in range(REWEIGHINGS):
        roots = np.sqrt(trust)[:, None]
        scaled = (terms * roots[..., None]).reshape(-1, 8)
        change = np.linalg.lstsq(scaled, ((measured - whole) * roots).ravel())[0]
        misses = np.linalg.norm(whole + terms @ change - measured, axis=1)
        trust = weights / (1 + (misses / HOLE_ERROR) ** 2)
    shift = np.array([[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]])
    return np.asarray(
        shift @ (np.eye(3) + np.append(change, 0).reshape(3, 3)) @ np.linalg.inv(shift)
    )


def camera_from_homography(homography: Floats, width: int, height: int) -> tuple[Camera, float]:
    """The camera that sees a square lattice so, and how far from square the lattice must be.

    The lens is taken to point at the picture's middle. Its focal length is the one that makes
    the lattice's two steps equal and perpendicular (Zhang's constraints for one plane).
    """
    diagonal = float(np.hypot(width, height))
    centred = np.array([[1, 0, -(width - 1) / 2], [0, 1, -(height - 1) / 2], [0, 0, 1]])
    poses = np.repeat((centred @ homography)[None], len(FOCAL_LENGTHS), axis=0)
    poses[:, :2] /= (FOCAL_LENGTHS * diagonal)[:, None, None]
    steps = np.linalg.svd(poses[:, :, :2], compute_uv=False)
    skew = np.log(steps[:, 0] / steps[:, 1])
    best = int(np.argmin(np.hypot(skew, _lens_oddness())))
    pose = poses[best] / np.sqrt(steps[best].prod())
    normal = np.cross(pose[:, 0], pose[:, 1])
    eye = -np.linalg.solve(np.column_stack([pose[:, 0], pose[:, 1], normal]), pose[:, 2])
    eye[2] = abs(eye[2])
    return Camera(homography, eye), float(skew[best])


def _lens_oddness() -> Floats:
    return np.asarray(FOCAL_PRIOR_WEIGHT * np.log(FOCAL_LENGTHS / USUAL_FOCAL_LENGTH))
