"""Where in a photo there are lattices of Blokus cells."""

from collections.abc import Iterator

import cv2
import numpy as np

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
MIN_PEAK = 0.25


def candidate_patches(photo: Photo, lens: Lens) -> Iterator[Patch]:
    """Likeliest first, and lazily: most photos need only the first. Pixels are straightened."""
    for side in SEARCH_SIDES:
        zoom = side / np.sqrt(photo.width * photo.height)
        if zoom <= MAX_ENLARGEMENT:
            points, strengths = _cell_centres(photo, zoom)
            yield from find_patches(lens.straighten(points, photo.size), strengths)


def _cell_centres(photo: Photo, zoom: float) -> tuple[Floats, Floats]:
    multiple = nets.LOCATOR_SIZE_MULTIPLE
    size = [max(1, round(side * zoom / multiple)) * multiple for side in photo.size]
    small = photo.resized(size[0], size[1])
    logits = run_net(nets.LOCATOR, nets.net_input(small, nets.highlight_of(small))[None])[0, 0]
    peaks, strengths = find_peaks(1 / (1 + cv2.exp(-logits)), MIN_PEAK)
    return (peaks + 0.5) * nets.LOCATOR_STRIDE * np.divide(photo.size, size) - 0.5, strengths
