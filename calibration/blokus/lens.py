"""Learning a lens from the board's own lattice, whose rows are known to be straight."""

from collections.abc import Sequence

import numpy as np

from blocksight.calibration.profile import BARREL_RANGE, Profile
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.vision.arrays import Floats
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.find import Setup, find_board, fit_of
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.lattice import fit_homography, project
from blocksight.vision.lens import Lens
from blocksight.vision.photo import Photo

# A board too bent to be found as it is may be found through one of these.
FIRST_GUESSES = (0.0, 0.25, 0.45, 0.65, 0.8, 0.9)
BARREL_STEP = 0.005
# Of the picture's diagonal. A smaller board says too little about the lens further out.
MIN_BOARD_SPAN = 0.35


def learn_lens(photos: Sequence[Photo], profile: Profile) -> Lens:
    """The lens through which the cells of every photo lie on the flattest lattice."""
    boards = [_find_through_any_lens(photo, profile) for photo in photos]
    if max(map(_span, boards)) < MIN_BOARD_SPAN:
        raise BlocksightError(
            "too-small", "The board is too small to show the lens. Let it fill the picture."
        )
    points = [(board.cells.nodes.reshape(-1, 2), _seen_centres(board)) for board in boards]

    def crookedness(lens: Lens) -> float:
        return sum(
            _misfit(nodes, lens.straighten(pixels, photo.size))
            for (nodes, pixels), photo in zip(points, photos, strict=True)
        )

    barrels = np.arange(*BARREL_RANGE, BARREL_STEP).round(3)
    return min((Lens(float(barrel)) for barrel in barrels), key=crookedness)


def _find_through_any_lens(photo: Photo, profile: Profile) -> Observation:
    """The best fit: through a lens that is far out, a lattice can be found with a row skipped."""
    boards, refusals = [], []
    for barrel in FIRST_GUESSES:
        try:
            boards.append(find_board(photo, Setup(lens=Lens(barrel), palettes=profile.sets)))
        except NoBoardError as refusal:
            refusals.append(refusal)
    if not boards:
        raise refusals[0]
    return max(boards, key=fit_of)


def _span(board: Observation) -> float:
    corners = np.array(board.corners)
    return float(np.hypot(*(corners[0] - corners[2])) / np.hypot(*board.view.photo.size))


def _seen_centres(board: Observation) -> Floats:
    nodes = board.cells.nodes - board.cells.nodes[0, 0]
    return board.view.to_pixels(nodes + board.cells.output[..., nets.CENTRE_OFFSET]).reshape(-1, 2)


def _misfit(nodes: Floats, pixels: Floats) -> float:
    """In cells, so that a lens which merely shrinks the picture gains nothing."""
    homography = fit_homography(nodes, pixels)
    if homography is None:
        return np.inf
    return float(np.hypot(*(project(np.linalg.inv(homography), pixels) - nodes).T).mean())
