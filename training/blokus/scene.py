"""A seeded table, board and set of pieces, which can be photographed with any position on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Bgr, Floats, Ints, Mask
from blocksight.vision.blokus.nets import Lying
from training.blokus import boards, clutter, tiles
from training.blokus.camera import Camera
from training.blokus.exposure import expose
from training.blokus.mess import lay_stand_ins, make_a_mess
from training.blokus.other_grids import draw_other_grid
from training.blokus.paint import over, shaded, shifted, soft
from training.blokus.plane import Plane
from training.blokus.tables import draw_table

LETTERS = ".BYRG"
DUO_SIZE = 14
WALL_LAYERS = 3


@dataclass(frozen=True, eq=False)
class Shot:
    bgr: Bgr
    under_hand: Floats  # the share of each cell that is covered
    under_stray_piece: Floats
    tile_height: float
    under_mess: dict[Lying, Floats]


def grid_of(rows: Sequence[str]) -> Ints:
    return np.array([[LETTERS.index(letter) for letter in row] for row in rows])


@dataclass(frozen=True)
class Scene:
    """The same seed gives the same things in the same places, so frames can make a video."""

    seed: int
    unit: int = 24  # canvas pixels to a cell; keep it above the picture's own
    harshness: float = 1  # 1 is wider than real light; 0.5 is an ordinary room
    purple_share: float = 0.55  # of Duo sets; the others are black and white
    has_sheen: bool = False  # a broad lamp is mirrored in the tiles, and dully in the board
    is_seen_from_low: bool = False  # thick tiles matter then, and their tops mirror the room

    def photograph(
        self,
        grid: Ints,
        camera: Camera,
        *,
        paper: Mask | None = None,
        fingertip: tuple[float, float] | None = None,
        stray_piece: bool = False,
        is_messy: bool = False,
        light: int = 0,
    ) -> Shot:
        """`fingertip` is the (x, y) a hand points at. Another `light` relights the same table."""
        size = len(grid)
        plane = Plane(size, self.unit, camera)
        rng = self._rng("set")
        palette = tiles.random_palette(rng, size == DUO_SIZE, self.purple_share)
        mould = tiles.random_mould(rng, palette, self.unit)
        if self.is_seen_from_low:
            low = self._rng("low")
            sheen = np.float32(low.uniform(0, 0.7) ** 2) * (1 - mould.paleness)
            mould = replace(mould, height=low.uniform(0.12, 0.52), paleness=mould.paleness + sheen)
        colour = boards.board_colour(rng, has_white_tiles=bool(mould.palette[2].min() > 0.85))
        rim = boards.random_rim(rng)
        table = draw_table(self._rng("table"), plane, colour)
        canvas = boards.draw_board(self._rng("board"), plane, table, colour, rim)
        clutter.scatter_pieces(self._rng("loose"), plane, canvas, mould, rim)
        if paper is not None and paper.any():
            grid = grid * ~paper
            lay = lay_stand_ins if is_messy else clutter.lay_paper
            canvas = lay(self._rng("paper"), plane, canvas, paper, mould)
        canvas = self._lay_tiles(plane, canvas, grid, mould, light)
        stray, hand = None, None
        if stray_piece:
            rng = self._rng("stray")
            cell, angle = rng.uniform(0, size, 2), rng.uniform(18, 72)
            stray = clutter.drop_piece(rng, plane, canvas, mould, cell, angle)
        if fingertip is not None:
            canvas, hand = clutter.reach_in(self._rng("hand"), plane, canvas, fingertip)
        mess = make_a_mess(self._rng("mess"), plane, canvas, mould) if is_messy else {}
        bgr = self._expose(plane, canvas, table, light)
        under = {kind: _by_cell(plane, mask) for kind, mask in mess.items()}
        return Shot(bgr, _by_cell(plane, hand), _by_cell(plane, stray), mould.height, under)

    def photograph_other(self, kind: str, size: int, camera: Camera) -> Bgr:
        """One of `OTHER_GRIDS` in place of the board."""
        plane, rng = Plane(size, self.unit, camera), self._rng("other")
        table = draw_table(rng, plane, np.full(3, 0.85, np.float32))
        canvas = draw_other_grid(rng, plane, table, kind)
        if kind == "bare":
            mould = tiles.random_mould(rng, tiles.random_palette(rng, duo=False), self.unit)
            clutter.scatter_pieces(rng, plane, canvas, mould, rim=-size / 2 + 1)
        return self._expose(plane, canvas, table, 0)

    def _rng(self, part: str, variation: int = 0) -> Generator:
        return np.random.default_rng([self.seed, variation, *part.encode()])

    def _expose(self, plane: Plane, canvas: Floats, table: Floats, light: int) -> Bgr:
        cell_pixels = plane.camera.cell_pixels(plane.board_size)
        view = plane.photograph(canvas, table)
        return expose(self._rng("exposure", light), view, cell_pixels, self.harshness)

    def _lay_tiles(
        self, plane: Plane, canvas: Floats, grid: Ints, mould: tiles.Mould, light: int
    ) -> Floats:
        rng, unit = self._rng("lamps", light), self.unit
        body = tiles.body_colours(self._rng("dye"), grid, mould)
        mask = plane.blank()
        mask[plane.board] = tiles.per_pixel((grid > 0).astype(int), unit)
        walls = plane.padded(tiles.per_pixel(body, unit))
        # Light comes through a tile, so its shadow takes its colour.
        tint = over(np.ones_like(walls), walls, mask * np.float32(rng.uniform(0, 0.35)))
        shadow = shaded(tint, 1 - np.float32(rng.uniform(0, 0.45)) * mask)
        fall = rng.normal(0, unit * mould.height * 0.6, 2)
        canvas = canvas * (1 - soft(shifted(1 - shadow, *fall), unit * rng.uniform(0.03, 0.2)))
        lamps = tiles.random_lamps(rng, len(grid), self.harshness)
        if self.has_sheen:
            lamps = [tiles.broad_lamp(rng, len(grid)), *lamps[-1:]]
            canvas = boards.with_sheen(rng, plane, canvas, lamps[0].glint)
        tops = tiles.tile_tops(rng, grid, body, mould, lamps)
        # Empty cells take a neighbour's colour, so that no white fringe is smeared round a tile.
        walls = cv2.erode(walls, np.ones((2, 2), np.uint8)) * np.float32(mould.wall_gain)
        count = WALL_LAYERS * (3 if self.is_seen_from_low else 1)
        layers = [(walls, mould.height * k / count) for k in range(count)]
        if self.is_seen_from_low:  # light comes through the walls in bands
            pale = rng.uniform(0, rng.uniform(0, 0.55), count).astype(np.float32)
            layers = [(each + (1 - each) * pale[k], z) for k, (each, z) in enumerate(layers)]
        for layer, height in [*layers, (plane.padded(tops), mould.height)]:
            canvas = over(canvas, plane.lifted(layer, height), plane.lifted(mask, height))
        return canvas


def _by_cell(plane: Plane, mask: Floats | None) -> Floats:
    shape = plane.board_size, plane.board_size
    if mask is None:
        return np.zeros(shape, np.float32)
    shares: Floats = cv2.resize(mask[plane.board], shape, interpolation=cv2.INTER_AREA)
    return shares
