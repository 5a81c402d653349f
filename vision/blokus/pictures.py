"""A picture of each step of a reading, for finding out why it went wrong."""

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.locate import cell_centres, search_zooms
from blocksight.vision.blokus.nets import HIDDEN, STAND_IN
from blocksight.vision.blokus.reader import Reading
from blocksight.vision.lattice import node_grid
from blocksight.vision.photo import Photo

LONG_SIDE = 1200
ENLARGEMENT = 3
MARK = 255, 0, 255
# Empty, blue, yellow, red, green.
KIND_COLOURS = np.array(
    [[245, 245, 245], [220, 90, 30], [30, 205, 250], [45, 40, 220], [90, 165, 20]]
)
STAND_IN_COLOUR, HIDDEN_COLOUR = np.array(MARK), np.array([60, 60, 60])


def enlarged(photo: Photo) -> tuple[Bgr, float]:
    """The photo at a size to draw on, and its pixels to one of the full photo's."""
    zoom = LONG_SIDE / max(photo.size)
    width, height = (max(1, round(side * zoom)) for side in photo.size)
    return photo.finer(LONG_SIDE).resized(width, height), zoom


def search_picture(photo: Photo) -> Bgr:
    """The centres that the locator sees, at the size where it sees most."""
    picture, zoom = enlarged(photo)
    searches = (cell_centres(photo, each) for each in search_zooms(photo))
    points, _ = max(
        searches, key=lambda found: (found[1] ** 4).sum(), default=(np.zeros((0, 2)), None)
    )
    for point in points * zoom:
        cv2.circle(picture, point.round().astype(int).tolist(), 3, MARK, -1, cv2.LINE_AA)
    return picture


def reading_steps(reading: Reading) -> dict[str, Bgr]:
    board = reading.observation
    picture, zoom = enlarged(board.view.photo)
    lines = range(board.variant.size + 1)
    mesh = (board.view.to_pixels(node_grid(lines, lines) - 0.5) * zoom).round().astype(np.int32)
    cv2.polylines(picture, [*mesh, *mesh.swapaxes(0, 1).copy()], False, MARK, 1, cv2.LINE_AA)
    flat = cv2.resize(board.cells.flat, None, fx=ENLARGEMENT, fy=ENLARGEMENT)
    return {
        "3-lattice": picture,
        "4-straightened": flat,
        "5-chances": _chances(board.chances_with_clutter),
    }


def _chances(chances: Floats) -> Bgr:
    """Each cell in the mix of what it may be, with a dot that grows with the doubt."""
    mix = chances[..., :STAND_IN] @ KIND_COLOURS[: chances.shape[-1] + STAND_IN]
    mix += chances[..., [STAND_IN]] * STAND_IN_COLOUR + chances[..., [HIDDEN]] * HIDDEN_COLOUR
    side = nets.CELL_PIXELS * ENLARGEMENT
    picture: Bgr = mix.astype(np.uint8).repeat(side, 0).repeat(side, 1)
    picture[::side] = picture[:, ::side] = 128
    doubt = 1 - chances.max(-1)
    for row, column in np.argwhere(doubt > 0.001):
        centre = int((column + 0.5) * side), int((row + 0.5) * side)
        cv2.circle(picture, centre, int(side / 2 * doubt[row, column] ** 0.3), (0, 0, 0), -1)
    return picture
