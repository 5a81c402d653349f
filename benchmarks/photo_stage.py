"""A film from one real photo: its pieces are covered with its own empty cells, then uncovered."""

from collections.abc import Iterator, Sequence
from random import Random

import cv2
import numpy as np

from benchmarks.labelled import NOT_A_TILE, Labelled
from blocksight.engine.blokus import CLASSIC, Colour, Move, Position
from blocksight.engine.blokus.bitboard import regions
from blocksight.engine.blokus.game import GameState
from blocksight.vision.arrays import Bgr, Floats, Mask
from blocksight.vision.blokus.find import Setup, board_at
from blocksight.vision.lattice import node_grid
from blocksight.vision.photo import load_photo
from training.blokus.video import HD, Film
from training.blokus.video_script import Beat, Call, script

# Past this the photo has too few empty cells to cover the rest with.
MAX_FILLED_SHARE = 0.45
UNIT = 32  # pixels to a cell, in the view from above
# A tile's side and shadow reach this far over its neighbours, in pixels of that view.
FRINGE = 11


class PhotoStage:
    def __init__(self, photo: Labelled, size: int) -> None:
        loaded = load_photo(photo.photo)
        zoom = min(1.0, HD[0] / max(loaded.bgr.shape))
        self._photo: Bgr = cv2.resize(loaded.bgr, None, fx=zoom, fy=zoom)
        small = load_photo(self._photo, max(HD))
        corners = np.array(photo.corners) * loaded.scale * zoom
        # The labelled corners are rough, so the reader's lattice says where the cells are.
        self._view, self._size = board_at(small, corners.tolist(), Setup()).view, size
        self._from_above = self.to_pixels(
            (node_grid(*[range(-UNIT, (size + 1) * UNIT)] * 2) + 0.5) / UNIT
        ).astype(np.float32)
        pixels = node_grid(range(small.width), range(small.height))
        cells = (
            self._view.lattice.to_nodes(self._view.lens.straighten(pixels, self._view.photo.size))
            + 0.5
        )
        self._to_above = ((cells + 1) * UNIT - 0.5).astype(np.float32)
        self._taken = np.array([[letter != "." for letter in row] for row in photo.grid or ()])
        self._bare = self._in_photo(self._emptied())

    def to_pixels(self, points: Floats) -> Floats:
        return self._view.to_pixels(points - 0.5)

    def show(self, pieces: Sequence[Move]) -> Bgr:
        shown = np.zeros_like(self._taken)
        for cell in (cell for piece in pieces for cell in piece.cells):
            shown[cell] = True
        around = np.ones((2 * FRINGE + 1,) * 2, np.uint8)
        cover = cv2.dilate(_spread(self._taken & ~shown), around) * (1 - _spread(shown))
        weight = self._in_photo(cv2.blur(cover, (3, 3)))
        picture: Bgr = cv2.blendLinear(self._bare, self._photo, weight, 1 - weight)
        return picture

    def _emptied(self) -> Bgr:
        """Each cell on or by a piece takes the nearest one that is clear of all pieces."""
        above: Bgr = cv2.remap(self._photo, self._from_above, None, cv2.INTER_LINEAR)
        near = cv2.dilate(self._taken.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        clear = np.argwhere(~near[1:-1, 1:-1]) + 1
        bare = above.copy()
        for cell in np.argwhere(near):
            source = clear[np.abs(clear - cell).sum(1).argmin()]
            bare[_window(*cell)] = above[_window(*source)]
        return bare

    def _in_photo(self, above: Bgr | Floats) -> Bgr:
        picture: Bgr = cv2.remap(above, self._to_above, None, cv2.INTER_LINEAR)
        return picture


def film_of(photo: Labelled, seed: int) -> Film | None:
    """None unless the photo shows a classic game in progress."""
    rows = [row.replace(NOT_A_TILE, ".") for row in photo.grid or ()]
    if len(rows) != CLASSIC.size or not photo.corners:
        return None
    position, rng = Position.from_rows(rows), Random(seed)
    if not 0 < position.occupied.bit_count() < MAX_FILLED_SHARE * CLASSIC.size**2:
        return None
    moves = max((list(_legal_order(position, rng)) for _ in range(200)), key=len)
    return Film(seed, CLASSIC, _with_fouls(moves, rng), PhotoStage(photo, CLASSIC.size))


def _legal_order(position: Position, rng: Random) -> Iterator[Move]:
    """The photo's pieces, in turn, for as long as the colour that is due has one to play."""
    colours: list[Colour] = list(position.colours_on_board)
    rng.shuffle(colours)
    left = [Move(colour, mask) for colour in colours for mask in regions(position.cells_of(colour))]
    state = GameState.new(CLASSIC, tuple(colours))
    while ready := [move for move in left if not state.why_illegal(move)]:
        left.remove(move := rng.choice(ready))
        state = state.after(move)
        yield move


def _with_fouls(moves: list[Move], rng: Random) -> list[Beat]:
    """Only the photo's own pieces can be shown, so the fouls are those played too early."""
    beats = script(rng, CLASSIC, moves)
    order = tuple(dict.fromkeys(move.colour for move in moves))
    state, fouls = GameState.new(CLASSIC, order), {}
    for at, move in enumerate(moves):
        for later in moves[at + 1 : at + 2 * len(order) + 1] if at > len(order) else ():
            foul = state.why_illegal(later)
            is_one_fault = later.colour == move.colour or later == moves[at + 1]
            if foul and is_one_fault and (foul.rule not in fouls or rng.random() < 0.3):
                fouls[foul.rule] = at, later
        state = state.after(move)
    for rule, (at, move) in sorted(fouls.items(), key=lambda each: each[1], reverse=True):
        played = tuple(moves[:at])
        beats[at:at] = [
            Beat((*played, move), move.mask, (Call("foul", *move, rule),)),
            Beat(played, move.mask, (Call("takeback", *move),)),
        ]
    return beats


def _spread(cells: Mask) -> Floats:
    return np.kron(np.pad(cells, 1), np.ones((UNIT, UNIT))).astype(np.float32)


def _window(row: int, column: int) -> tuple[slice, slice]:
    return slice((row + 1) * UNIT, (row + 2) * UNIT), slice(
        (column + 1) * UNIT, (column + 2) * UNIT
    )
