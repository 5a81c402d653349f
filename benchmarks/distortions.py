"""Ways to spoil a picture of a board by a measured amount."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Bgr, Floats


@dataclass(frozen=True, eq=False)
class Picture:
    bgr: Bgr
    corners: Floats
    cells: int  # along a side

    @property
    def cell_pixels(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32))) / self.cells)

    def with_pixels(self, values: Floats | Bgr) -> "Picture":
        return replace(self, bgr=values.clip(0, 255).round().astype(np.uint8))

    def scaled(self, zoom: float) -> "Picture":
        bgr = cv2.resize(self.bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return Picture(bgr, self.corners * zoom, self.cells)

    def offsets_from(self, point: Floats) -> tuple[Floats, Floats]:
        """How far right and down of `point` each pixel is, in cells, shaped to meet `bgr`."""
        rows, columns = np.ogrid[: self.bgr.shape[0], : self.bgr.shape[1]]
        right, down = columns - point[0], rows - point[1]
        return right[..., None] / self.cell_pixels, down[..., None] / self.cell_pixels

    def somewhere(self, rng: Generator) -> Floats:
        return rng.dirichlet(np.ones(4)) @ self.corners


def shrink(picture: Picture, cell_pixels: float, rng: Generator) -> Picture:
    return picture.scaled(min(1, cell_pixels / picture.cell_pixels))


def step_back(picture: Picture, times: float, rng: Generator) -> Picture:
    """The board keeps its pixels, and the frame grows round it."""
    height, width = (int(side * (times - 1)) for side in picture.bgr.shape[:2])
    top, left = int(rng.integers(height + 1)), int(rng.integers(width + 1))
    table = np.median(picture.bgr[[0, -1]], axis=(0, 1)).tolist()
    bgr = cv2.copyMakeBorder(
        picture.bgr, top, height - top, left, width - left, cv2.BORDER_CONSTANT, value=table
    )
    return Picture(bgr, picture.corners + np.array([left, top]), picture.cells)


def blur(picture: Picture, sigma_cells: float, rng: Generator) -> Picture:
    sigma = sigma_cells * picture.cell_pixels
    return replace(picture, bgr=cv2.GaussianBlur(picture.bgr, (0, 0), sigma))


def add_noise(picture: Picture, sigma: float, rng: Generator) -> Picture:
    return picture.with_pixels(
        picture.bgr + sigma * rng.standard_normal(picture.bgr.shape, np.float32)
    )


def recompress(picture: Picture, quality: float, rng: Generator) -> Picture:
    jpeg = cv2.imencode(".jpg", picture.bgr, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1]
    return replace(picture, bgr=cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def _tint(loss: float, warm: bool) -> Floats:
    gains = np.array([1 - loss, 1 - loss * 0.4, 1], np.float32)
    return gains if warm else gains[::-1]


def warm(picture: Picture, blue_lost: float, rng: Generator) -> Picture:
    return picture.with_pixels(picture.bgr * _tint(blue_lost, warm=True))


def cool(picture: Picture, red_lost: float, rng: Generator) -> Picture:
    return picture.with_pixels(picture.bgr * _tint(red_lost, warm=False))


def darken(picture: Picture, gain: float, rng: Generator) -> Picture:
    return add_noise(picture.with_pixels(picture.bgr * np.float32(gain)), 1.5, rng)


def _beyond_a_line(picture: Picture, softness_cells: float, rng: Generator) -> Floats:
    (right, down), angle = picture.offsets_from(picture.somewhere(rng)), rng.uniform(0, 2 * np.pi)
    share: Floats = (
        1 + np.tanh((right * np.cos(angle) + down * np.sin(angle)) / softness_cells)
    ) / 2
    return share


def mix_lamps(picture: Picture, loss: float, rng: Generator) -> Picture:
    bulb = _beyond_a_line(picture, 6, rng)
    return picture.with_pixels(
        picture.bgr * (bulb * _tint(loss, True) + (1 - bulb) * _tint(loss, False))
    )


def cast_shadow(picture: Picture, depth: float, rng: Generator) -> Picture:
    return picture.with_pixels(picture.bgr * (1 - depth * _beyond_a_line(picture, 0.4, rng)))


def add_glare(picture: Picture, whiteness: float, rng: Generator) -> Picture:
    """A white veil some six cells across. At 1 nothing is left of its middle."""
    right, down = picture.offsets_from(picture.somewhere(rng))
    veil = whiteness * np.exp(-(((right**2 + down**2) / 3**2) ** 2))
    return picture.with_pixels(picture.bgr + (255.0 - picture.bgr) * veil)


def add_thumb(picture: Picture, reach_cells: float, rng: Generator) -> Picture:
    """From outside a corner, `reach_cells` along the diagonal into the playing area."""
    corner = picture.corners[rng.integers(4)]
    inward = (picture.corners.mean(0) - corner) / (picture.cells / np.sqrt(2))
    radius = 0.8
    ends = [(corner + inward * (reach_cells - back)).astype(int).tolist() for back in (radius, 9)]
    mask = np.zeros(picture.bgr.shape[:2], np.float32)
    cv2.line(mask, *ends, 1, int(2 * radius * np.hypot(*inward)))
    shade = 0.4 + 0.6 * cv2.GaussianBlur(mask, (0, 0), picture.cell_pixels / 4)[..., None]
    skin = np.array([135, 160, 215]) * rng.uniform(0.4, 1.05)
    return picture.with_pixels(np.where(mask[..., None] > 0, skin * shade, picture.bgr))


def bend(picture: Picture, barrel: float, rng: Generator) -> Picture:
    """A polynomial barrel, which is not the model that profiles use. The picture's corner shows
    what lay 1 + `barrel` times as far out."""
    height, width = picture.bgr.shape[:2]
    middle = np.array([width, height], np.float32) / 2
    offsets = (
        np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32) - middle
    )
    reach = (offsets**2).sum(-1, keepdims=True) / (middle**2).sum()
    at = middle + offsets * (1 + barrel * reach)
    bgr = cv2.remap(picture.bgr, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return replace(picture, bgr=bgr)


def turn(picture: Picture, degrees: float, rng: Generator) -> Picture:
    """On a canvas large enough to lose nothing, as a photo editor does."""
    height, width = picture.bgr.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    size = np.abs(matrix[:, :2]) @ (width, height)
    matrix[:, 2] += (size - (width, height)) / 2
    bgr = cv2.warpAffine(picture.bgr, matrix, size.round().astype(int).tolist())
    return Picture(bgr, picture.corners @ matrix[:, :2].T + matrix[:, 2], picture.cells)


@dataclass(frozen=True)
class Sweep:
    title: str
    spoil: Callable[[Picture, float, Generator], Picture]
    ordinary: tuple[float, ...]  # the reading should be exact
    extreme: tuple[float, ...]  # it may flag or refuse


SWEEPS = (
    Sweep("pixels a cell", shrink, (14, 12, 10), (8, 6, 5)),
    Sweep("frame, times wider", step_back, (1.5, 2.5), (4, 6)),
    Sweep("blur, sigma in cells", blur, (0.05, 0.09, 0.13), (0.2, 0.3, 0.4)),
    Sweep("noise, sigma of 255", add_noise, (6, 12), (24, 45)),
    Sweep("JPEG quality", recompress, (70, 35), (15, 6)),
    Sweep("warm cast, blue lost", warm, (0.2, 0.4), (0.55, 0.7)),
    Sweep("cool cast, red lost", cool, (0.2, 0.4), (0.55, 0.7)),
    Sweep("darkness, light left", darken, (0.6, 0.35), (0.15, 0.07)),
    Sweep("mixed lamps, tint each way", mix_lamps, (0.12, 0.25), (0.4, 0.55)),
    Sweep("shadow, light lost", cast_shadow, (0.25, 0.5), (0.7, 0.85)),
    Sweep("added glare, whiteness", add_glare, (0.25, 0.5), (0.75, 0.9, 1)),
    Sweep("thumb, cells past a corner", add_thumb, (0, 0.4), (1.2, 2, 3.5)),
    Sweep("barrel, no profile", bend, (0.1, 0.25), (0.5, 0.9)),
)
