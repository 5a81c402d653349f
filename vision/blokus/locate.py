"""Where in a photo there are lattices of Blokus cells."""

import math
from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from engine.blokus import CLASSIC
from vision.arrays import Floats
from vision.blokus import nets
from vision.lattice_search import Patch, find_patches, find_peaks
from vision.lens import Lens
from vision.net import run_net
from vision.photo import Photo

# The net knows cells of 8 to 22 pixels. These are sides of squares with the search picture's
# area: the first suits a board that fills most of a photo, the last one a sixth of its width.
SEARCH_SIDES = (384, 620, 270, 960)
MAX_ENLARGEMENT = 2.5
MIN_BOARD_PIXELS = 80
MIN_PEAK = 0.25
PATCHES_AT_A_ZOOM = 5


def candidate_patches(photo: Photo, lens: Lens) -> Iterator[Patch]:
    """Likeliest first, and lazily: most photos need only the first. Pixels are straightened."""
    for zoom in search_zooms(photo):
        points, strengths = cell_centres(photo, zoom)
        patches = find_patches(lens.straighten(points, photo.size), strengths, CLASSIC.size)
        yield from islice(patches, PATCHES_AT_A_ZOOM)


def search_zooms(photo: Photo) -> list[float]:
    zooms = (side / math.sqrt(photo.width * photo.height) for side in SEARCH_SIDES)
    return [z for z in zooms if z <= MAX_ENLARGEMENT and z * min(photo.size) >= MIN_BOARD_PIXELS]


def cell_centres(photo: Photo, zoom: float) -> tuple[Floats, Floats]:
    """Where the net sees them, in pixels of the full photo, and how strongly."""
    multiple = nets.LOCATOR_SIZE_MULTIPLE
    size = [max(1, round(side * zoom / multiple)) * multiple for side in photo.size]
    small = photo.resized(size[0], size[1])
    logits = run_net(nets.LOCATOR, nets.net_input(small, nets.highlight_of(small))[None])[0, 0]
    peaks, strengths = find_peaks(1 / (1 + cv2.exp(-logits)), MIN_PEAK)
    return (peaks + 0.5) * nets.LOCATOR_STRIDE * np.divide(photo.size, size) - 0.5, strengths
