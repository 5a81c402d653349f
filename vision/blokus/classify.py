"""What each cell of a lattice shows: the photo straightened, and the classifier's view of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats, Mask
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.palette import Palette
from blocksight.vision.lattice import Lattice, node_grid
from blocksight.vision.lens import Lens
from blocksight.vision.net import run_net
from blocksight.vision.photo import Photo

# Below this the reduced picture is decoded again, larger; above it, it is shrunk first.
MIN_SOURCE_CELL_PIXELS, MAX_SOURCE_CELL_PIXELS = 17, 26
SHRUNK_CELL_PIXELS = 21


@dataclass(frozen=True, eq=False)
class View:
    """One lattice in one photo."""

    photo: Photo
    lattice: Lattice  # in straightened pixels of the full photo
    lens: Lens
    palette: Palette | None

    def to_pixels(self, nodes: Floats) -> Floats:
        return self.lens.bend(self.lattice.to_pixels(nodes), self.photo.size)

    def tilt_degrees(self, node: Floats) -> float:
        """How far from overhead the camera sees the board at `node`."""
        longest, shortest = np.linalg.svd(self.cell_sides(node), compute_uv=False)
        return float(np.degrees(np.arccos(shortest / max(longest, 1e-9))))

    def cell_sides(self, node: Floats) -> Floats:
        """The pixel steps of one cell along x and along y at `node`, as rows."""
        here, *next_door = self.to_pixels(node + np.array([[0.0, 0], [1, 0], [0, 1]]))
        sides: Floats = np.array(next_door) - here
        return sides


@dataclass(frozen=True, eq=False)
class CellMap:
    """A rectangle of cells. Arrays are indexed by row, then column."""

    nodes: Floats
    flat: Bgr  # the cells from straight above
    white: Floats
    output: Floats  # the classifier's channels, last
    in_picture: Mask
    net: Path  # the classifier that suits this view

    @property
    def is_from_low(self) -> bool:
        return self.net == nets.LOW_CLASSIFIER

    @property
    def on_board(self) -> Floats:
        chance: Floats = 1 / (1 + np.exp(-self.output[..., nets.ON_BOARD].clip(-20, 20)))
        return chance

    @property
    def off_centre(self) -> float:
        """How far, in cells, the worst-placed small block is from where it was sampled."""
        kinds = self.output[..., nets.CLASSIC_KINDS]
        is_seen = self.in_picture & (kinds[..., nets.HIDDEN] < kinds.max(-1))
        offsets = self.output[..., nets.CENTRE_OFFSET] * is_seen[..., None]
        return float(np.abs(cv2.blur(offsets.astype(np.float32), (3, 3))).max())

    def part(self, top: int, left: int, size: int) -> CellMap:
        cells = slice(top, top + size), slice(left, left + size)
        rows, columns = (
            slice(s.start * nets.CELL_PIXELS, s.stop * nets.CELL_PIXELS) for s in cells
        )
        return CellMap(
            self.nodes[cells],
            self.flat[rows, columns],
            self.white,
            self.output[cells],
            self.in_picture[cells],
            self.net,
        )


def classify_cells(view: View, columns: range, rows: range, white_from: Mask) -> CellMap:
    """`white_from` marks cells that are surely on the board: the palest of them set the white."""
    nodes = node_grid(columns, rows)
    flat, centres = from_above(view, columns, rows, middle := nodes[white_from].mean(0))
    is_low = view.tilt_degrees(middle) > nets.LOW_FROM_DEGREES
    net = nets.LOW_CLASSIFIER if is_low else nets.CLASSIFIER
    white_of = view.palette.white_of if view.palette else nets.white_of
    white = white_of(cell_colours(flat)[white_from])
    in_picture = ((centres >= 0) & (centres <= np.array(view.photo.size) - 1)).all(-1)
    return CellMap(nodes, flat, white, _run(net, flat, white, view.palette), in_picture, net)


def from_above(view: View, columns: range, rows: range, middle: Floats) -> tuple[Bgr, Floats]:
    """These cells as squares, and their centres in the photo. `middle` is a node on the board."""
    # One more ring of centres, so that the outermost half cells are interpolated too.
    mesh = view.to_pixels(
        node_grid(range(columns[0] - 1, columns.stop + 1), range(rows[0] - 1, rows.stop + 1))
    )
    cell_pixels = float(np.sqrt(abs(np.linalg.det(view.cell_sides(middle)))))
    return _rectify(view.photo, mesh, cell_pixels), mesh[1:-1, 1:-1]


def with_second_opinion(cells: CellMap, palette: Palette | None) -> CellMap:
    """Averaged with the view of the same cells upside down, in which the net errs differently."""
    upside_down = _run(cells.net, cv2.flip(cells.flat, -1), cells.white, palette)[::-1, ::-1].copy()
    upside_down[..., nets.CENTRE_OFFSET] *= -1
    return replace(cells, output=(cells.output + upside_down) / 2)


def with_mirrored_opinions(cells: CellMap, palette: Palette | None) -> CellMap:
    """Two more views, for cells that have had their second opinion and are still unsure."""
    flat = cv2.transpose(cells.flat)
    mirrored = replace(cells, flat=flat, output=_run(cells.net, flat, cells.white, palette))
    output = with_second_opinion(mirrored, palette).output.swapaxes(0, 1).copy()
    output[..., nets.CENTRE_OFFSET] = output[..., nets.CENTRE_OFFSET][..., ::-1]
    return replace(cells, output=(cells.output + output) / 2)


def with_duo_opinion(cells: CellMap, palette: Palette | None) -> CellMap:
    """`cells` is a Duo board with one cell of margin. Its own net sees it four ways round."""
    picture = palette.to_shop_colours(cells.flat, cells.white) if palette else cells.flat
    planes = nets.net_input(picture, cells.white)
    opinions = []
    for turns in range(4):
        turned = np.ascontiguousarray(np.rot90(planes, turns, (1, 2)))
        opinions.append(np.rot90(run_net(nets.DUO_CLASSIFIER, turned[None])[0], -turns, (1, 2)))
    output = cells.output.copy()
    output[..., nets.DUO_KINDS] = np.mean(opinions, axis=0).transpose(1, 2, 0)
    return replace(cells, output=output)


def cell_colours(flat: Bgr) -> Floats:
    """The mean BGR of the middle of each cell."""
    step = nets.CELL_PIXELS
    middles: Floats = cv2.blur(flat, (step // 2, step // 2))[step // 2 :: step, step // 2 :: step]
    return middles.astype(np.float32)


def _run(net: Path, flat: Bgr, white: Floats, palette: Palette | None) -> Floats:
    picture = palette.to_shop_colours(flat, white) if palette else flat
    output: Floats = run_net(net, nets.net_input(picture, white)[None])[0]
    return output.transpose(1, 2, 0)


def _rectify(photo: Photo, mesh: Floats, cell_pixels: float) -> Bgr:
    photo = photo.finer(int(max(photo.size) * min(1, MIN_SOURCE_CELL_PIXELS / max(cell_pixels, 1))))
    bgr = photo.bgr
    if cell_pixels * photo.scale > MAX_SOURCE_CELL_PIXELS:
        zoom = SHRUNK_CELL_PIXELS / cell_pixels
        bgr = photo.resized(max(1, round(photo.width * zoom)), max(1, round(photo.height * zoom)))
    centres = (mesh + 0.5) * np.divide(bgr.shape[1::-1], photo.size) - 0.5
    inner = slice(nets.CELL_PIXELS, -nets.CELL_PIXELS)
    at = cv2.resize(
        centres.clip(-3e4, 3e4).astype(np.float32), None, fx=nets.CELL_PIXELS, fy=nets.CELL_PIXELS
    )[inner, inner]
    flat: Bgr = cv2.remap(bgr, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return flat
