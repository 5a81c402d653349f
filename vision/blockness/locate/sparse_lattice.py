"""The lattice of a crowded lake seen from low down, where few holes show beside each other."""

from itertools import product

import numpy as np

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.locate.camera import transform

TILT_DEGREES = np.arange(30, 66, 2)
ROLL_DEGREES = np.arange(-12, 13, 3)
FOCAL_LENGTHS = (0.65, 0.8, 1.0, 1.25, 1.6, 2.2)  # in long sides of the photo
SPREAD = 0.15  # pitches, of a hole about its place under a pose that is only nearly right
MOST_POINTS, STEPS_TRIED = 60, 12


def likely_lattices(points: Floats, width: int, height: int, count: int) -> Floats:
    """Homographies from square lattices, under the upright poses that suit `points` best."""
    points, options = points[:MOST_POINTS], []
    for tilt, roll, focal in product(TILT_DEGREES, ROLL_DEGREES, FOCAL_LENGTHS):
        pose = _pose(np.radians(tilt), np.radians(roll), focal * max(width, height), width, height)
        support, lattice = _square_lattice(transform(np.linalg.inv(pose), points))
        options.append((support, pose @ lattice))
    options.sort(key=lambda option: -option[0])
    return np.array([homography for _, homography in options[:count]])


def _pose(tilt: float, roll: float, focal: float, width: int, height: int) -> Floats:
    """From the table to the photo."""
    across, down = focal * np.cos(roll), focal * np.sin(roll)
    lens = np.array([[across, -down, width / 2], [down, across, height / 2], [0, 0, 1]])
    return np.asarray(lens @ np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt), 1]]))


def _square_lattice(points: Floats) -> tuple[float, Floats]:
    """The best with a step from one of `points` to its nearest, and its support."""
    places = points @ (1, 1j)
    apart = places - places[:, None]
    steps = apart[np.arange(len(places)), np.argsort(abs(apart))[:, 1]] + 1e-9
    usual = np.argsort(abs(abs(steps) - np.quantile(abs(steps), 0.4)))[:STEPS_TRIED]
    cells = apart[usual] / steps[usual, None]
    support = np.exp(-((abs(cells - np.round(cells)) / SPREAD) ** 2) / 2).sum(axis=1)
    step, origin = steps[usual[support.argmax()]], places[usual[support.argmax()]]
    lattice = [[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag], [0, 0, 1]]
    return float(support.max()), np.array(lattice)
