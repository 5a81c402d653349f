"""Learning a set's colours from a photo of it."""

from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from blocksight.calibration.profile import Profile
from blocksight.engine.blokus import DUO, Colour, Position, to_cells
from blocksight.engine.errors import BlocksightError
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.find import Setup, board_at, find_board
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.blokus.palette import DUO_SHOP_NAMES, SHOP_COLOURS, Palette
from blocksight.vision.photo import Photo

# Two colours closer than this, as shares of the board's white, cannot be told apart.
MIN_DIFFERENCE = 0.15
# Uneven light alone makes one part of the board this much brighter than another.
MAX_SHADE = 1.15
# As a share of the empty board. White tiles on a dark board come nearest.
MAX_BRIGHTNESS = 10
EMPTY_BOARD = np.ones(3)


def learn_colours(
    photo: Photo,
    profile: Profile,
    *,
    position: Position | None = None,
    corners: Sequence[Sequence[float]] | None = None,
    order: Sequence[str] | None = None,
) -> Profile:
    """`profile`, with the colours that `photo` shows.

    Given the true `position`, in any of its turns, every tile teaches. Without it the start squares
    do: `order` names their colours clockwise from the top left, or else each gets the name of the
    shop colour most like it. Colours that the photo does not show stay as they were.
    """
    setup = Setup(position.variant if position else None, profile.lens, profile.sets)
    board = find_board(photo, setup) if corners is None else board_at(photo, corners, setup)
    seen = _from_position(board, position) if position else _from_starts(board, order)
    if not seen:
        raise BlocksightError(
            "no-pieces", "No pieces were seen. Put one of each colour on its start square."
        )
    _refuse_lookalikes(seen)
    game = board.variant.name
    colours = dict(profile.sets[game].colours) if game in profile.sets else {}
    for colour, bgr in seen.items():
        blue, green, red = (round(float(share), 3) for share in bgr.clip(0, MAX_BRIGHTNESS))
        colours[colour.value] = red, green, blue
    palette = Palette(colours, duo=board.variant is DUO)
    return profile.with_set(game, palette)


def _from_position(board: Observation, position: Position) -> dict[Colour, Floats]:
    def samples(turned: Position) -> dict[Colour, Floats]:
        shares = _as_shares(board, np.array([list(row) for row in turned.rows()]) == ".")
        return {
            colour: np.array([shares[cell] for cell in to_cells(turned.cells_of(colour))])
            for colour in turned.colours_on_board
        }

    def mismatch(tiles: dict[Colour, Floats]) -> float:
        """Least in the right turn, where a colour's cells are alike and unlike the empty board."""
        spread = sum(np.abs(cells - np.median(cells, 0)).sum() for cells in tiles.values())
        return float(spread - sum(np.abs(cells - EMPTY_BOARD).sum() for cells in tiles.values()))

    best = min((samples(position.turned(quarters)) for quarters in range(4)), key=mismatch)
    return {colour: np.median(cells, 0) for colour, cells in best.items()}


def _from_starts(board: Observation, order: Sequence[str] | None) -> dict[Colour, Floats]:
    variant = board.variant
    is_empty = board.chances[..., 0] > 0.9
    starts = [cell for start in variant.starts for cell in to_cells(start) if not is_empty[cell]]
    shares = _as_shares(board, is_empty)
    tiles = [shares[cell] for cell in starts]
    if len(tiles) > len(variant.colours) or (order is not None and len(order) != len(tiles)):
        raise BlocksightError(
            "bad-option",
            f"{len(tiles)} start squares are covered. Cover one for each colour, and name each.",
        )
    if order is None:
        names = min(
            permutations(variant.colours, len(tiles)),
            key=lambda names: sum(
                _unlikeness(board, *pair) for pair in zip(names, tiles, strict=True)
            ),
        )
    else:
        names = tuple(map(variant.colour_named, order))
        if len(set(names)) < len(names):
            raise BlocksightError("bad-option", "A colour is named twice. Name each once.")
    return dict(zip(names, tiles, strict=True))


def _as_shares(board: Observation, is_empty: Mask) -> Floats:
    """Each cell's BGR as shares of the empty ones', which the reader may have mistaken."""
    white = np.median(board.colours[is_empty], axis=0) if is_empty.any() else EMPTY_BOARD
    return np.asarray(board.colours / np.maximum(white, 0.01))


def _unlikeness(board: Observation, colour: Colour, bgr: Floats) -> float:
    shop = SHOP_COLOURS[DUO_SHOP_NAMES[colour] if board.variant is DUO else colour]
    return float(((bgr - shop[::-1]) ** 2).sum())


def _refuse_lookalikes(seen: dict[Colour, Floats]) -> None:
    named = {"the empty board": EMPTY_BOARD} | {colour.value: bgr for colour, bgr in seen.items()}
    for (one, its), (other, theirs) in combinations(named.items(), 2):
        shade = np.clip(its.sum() / max(theirs.sum(), 0.01), 1 / MAX_SHADE, MAX_SHADE)
        if np.linalg.norm(its - theirs * shade) < MIN_DIFFERENCE:
            raise BlocksightError(
                "colours-alike",
                f"In this photo {other} looks like {one}. Take it again in even light, "
                "with no glare on the pieces.",
            )
