"""Finding the lake: holes in the photo, the lattice through them, and from that the camera."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from blocksight.engine.errors import NoBoardError
from blocksight.vision.arrays import Bgr, Floats, Ints
from blocksight.vision.blockness.locate.camera import (
    Camera,
    camera_from_homography,
    lattice_slip,
    transform,
)
from blocksight.vision.blockness.locate.sparse_lattice import likely_lattices
from blocksight.vision.lattice import Lattice
from blocksight.vision.lattice_search import find_peaks
from blocksight.vision.net import run_net
from blocksight.vision.photo import Photo

MODELS = Path(__file__).parent.with_name("models")
# The hole net knows pitches of about 9 to 35 pixels. The second size is for a lake far away.
SEARCH_SIDES = (576, 1000)
HOLE_NET_STRIDE = 8
# The second is for holes that hardly show against the print.
MIN_HOLE_CHANCES = 0.25, 0.08
MAX_POINTS = 600
MIN_HOLES = 20
SEEDS_TRIED = 10
MAX_RESIDUAL = 0.17  # pitches; a point further than this from the lattice is something else
GROWTH_RADII = (1.5, 2.5, 3.5, 5, 7, 10, 14, 24, 24)
SPARSE_RADII = (5, 7, 10, 14, 24, 24)
MIN_SPARSE_SHARE = 0.6  # of the points; so wide a search takes in a third by chance
MAX_SKEW = 0.08  # of the lattice's two steps; a lattice of triangles has 0.55
MAX_TILT_DEGREES = 72
MIN_BLUE_SHARE = 0.4
# Levels of 255. A channel that is darker than the first holds only noise, and is raised no more.
DARKEST_WHITE, BALANCED_WHITE = 50, 225
ASIDE, MAX_LAKE_RADIUS = 4, 15  # pitches
MIN_PLAIN_SHARE = 0.3  # of the holes; specks on another board that fall in line are fewer

# Cardboard bows. A bend is believed if it takes up this share of how far the holes are out.
MIN_BEND_SHARE, MIN_BEND_PITCHES, BEND_ROUNDS = 0.35, 0.03, 3


@dataclass(frozen=True, eq=False)
class Surface:
    """Where a lake lies in a photo. Its columns run to the photo's right."""

    camera: Camera
    lattice: Lattice
    """As the camera's homography, with any bend of the board or the lens."""
    holes: Floats
    """The (x, y) of those seen."""


_first_looks = WeakKeyDictionary[Photo, Surface | None]()


def locate_lake(photo: Photo) -> Surface:
    """Raises NoBoardError."""
    if lake := _first_look(photo):
        return lake
    balanced = _balanced(photo.bgr)
    for found in _lattices(balanced):
        if lake := _as_lake((photo.bgr, balanced), *found):
            return lake
    raise NoBoardError


def _first_look(photo: Photo) -> Surface | None:
    """From the clear holes alone. It is kept, as telling the games apart asks for it first."""
    if photo not in _first_looks:
        balanced = _balanced(photo.bgr)
        clear = _find_holes(balanced, SEARCH_SIDES[0])[0]
        found = _fit_lattice(clear)
        _first_looks[photo] = found and _as_lake((photo.bgr, balanced), *found, clear)
    return _first_looks[photo]


def colour_planes(bgr: Bgr | Floats) -> Floats:
    """The picture as the nets take it: planes first, and centred on zero."""
    return np.asarray(bgr.transpose(2, 0, 1) / np.float32(64) - 2)


def _refined(camera: Camera, holes: Floats, points: Floats, size: tuple[int, ...]) -> Surface:
    """The camera fitted with little weight on half-hidden holes, and the bend if there is one."""
    flat = camera.homography @ lattice_slip(holes, np.ones(len(holes)))
    camera, lattice = camera_from_homography(flat, *size)[0], Lattice.flat(flat)
    bent: Lattice | None = lattice
    for _ in range(BEND_ROUNDS):
        places = (bent or lattice).to_nodes(points)
        is_hole = np.hypot(*(places - places.round()).T) < 1.5 * MAX_RESIDUAL
        nodes, pixels = places[is_hole].round(), points[is_hole]
        bent = Lattice.fit(nodes, pixels) if len(nodes) >= MIN_HOLES else None
    if bent:
        before, after = (
            np.median(np.hypot(*(each.to_nodes(pixels) - nodes).T)) for each in (lattice, bent)
        )
        if before - after > max(MIN_BEND_SHARE * before, MIN_BEND_PITCHES / 2):
            return Surface(camera, bent, nodes)
    return Surface(camera, lattice, holes)


def is_plainly_a_lake(photo: Photo) -> bool:
    """A quick look. A dotted cloth may pass for a lake, but not where another board lies on it."""
    if not (lake := _first_look(photo)):
        return False
    camera, holes = lake.camera, lake.holes
    spread = np.linalg.norm(holes - holes.mean(axis=0), axis=1).max()
    is_compact = spread < MAX_LAKE_RADIUS and share_seen(holes) > MIN_PLAIN_SHARE
    return bool(is_compact and not is_aside(photo.bgr, camera, holes))


def share_seen(holes: Floats | Ints) -> float:
    """About what share these are of the lattice points within their outline."""
    return float(len(holes) / max(cv2.contourArea(cv2.convexHull(holes.astype(np.float32))), 1))


def is_aside(bgr: Bgr, camera: Camera, holes: Floats | Ints) -> bool:
    """Whether the middle of the picture is well away from every hole."""
    middle = transform(np.linalg.inv(camera.homography), np.array(bgr.shape[1::-1]) / 2)
    return bool(np.hypot(*(holes - middle).T).min() > ASIDE)


def _as_lake(
    pictures: tuple[Bgr, Bgr], homography: Floats, inliers: Floats, points: Floats
) -> Surface | None:
    """The water must be blue as it was photographed, or else once balanced."""
    size = pictures[0].shape[1::-1]
    if not (squared := _square_up(homography, inliers, *size)):
        return None
    camera, skew = squared
    holes = transform(np.linalg.inv(camera.homography), inliers)
    is_blue = any(_blue_share(bgr, camera, holes) > MIN_BLUE_SHARE for bgr in pictures)
    return _refined(camera, holes, points, size) if skew < MAX_SKEW and is_blue else None


def _lattices(bgr: Bgr) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each is a homography, the points that it takes in, and all of them. The quickest first."""
    clearest = []
    for side in SEARCH_SIDES:
        clear, faint = _find_holes(bgr, side)
        if len(clear) < MIN_HOLES // 4:
            break
        clearest.append(clear)
        # Faint marks alone prove nothing: the glints on a board of squares are as regular.
        if len(clear) >= MIN_HOLES and (found := _fit_lattice(clear) or _fit_lattice(faint)):
            yield *found, clear
    if clearest and (found := _fit_sparse_lattice(clearest[0], *bgr.shape[1::-1])):
        yield *found, clearest[0]


def _peaks(heat: Floats, least: float) -> Floats:
    """The bumps of a half-resolution map, strongest first, as (x, y) at full resolution."""
    places, strengths = find_peaks(heat, least)
    return np.asarray(places[np.argsort(-strengths)[:MAX_POINTS]] * 2 + 0.5)


def _find_holes(bgr: Bgr, long_side: int) -> list[Floats]:
    full = np.array(bgr.shape[1::-1])
    size = np.maximum(np.rint(full * long_side / full.max() / HOLE_NET_STRIDE), 1) * HOLE_NET_STRIDE
    way = cv2.INTER_AREA if long_side < full.max() else cv2.INTER_CUBIC
    small = cv2.resize(bgr, size.astype(int).tolist(), interpolation=way)
    logits = run_net(MODELS / "holes.onnx", np.ascontiguousarray(colour_planes(small)[None]))[0, 0]
    heat = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return [(_peaks(heat, least) + 0.5) * full / size - 0.5 for least in MIN_HOLE_CHANCES]


def _fit_lattice(points: Floats) -> tuple[Floats, Floats] | None:
    """The homography, from any basis of the lattice, that takes in most points; and those."""
    if len(points) < MIN_HOLES:
        return None
    found = []
    for seed in _seeds(points)[:SEEDS_TRIED]:
        if (grown := _grow(seed, points)) and len(grown[1]) >= MIN_HOLES:
            found.append(grown)
            if len(grown[1]) > 0.9 * len(points):
                break
    if not found:
        return None
    best = max(found, key=lambda each: _merit(*each))
    return max([best, *_coarser(*best)], key=lambda each: _merit(*each))


def _coarser(homography: Floats, inliers: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The lattices of every other point: a seed may have taken a stray for a neighbour."""
    cells = np.rint(transform(np.linalg.inv(homography), inliers))
    for steps in (((2, 0), (0, 1)), ((1, 0), (0, 2)), ((1, 1), (1, -1))):
        is_with_first = (((cells - cells[0]) @ np.linalg.inv(steps)).round(1) % 1 == 0).all(axis=1)
        kept = max(is_with_first, ~is_with_first, key=np.sum)
        if kept.sum() >= MIN_HOLES:
            change = np.vstack([np.column_stack([steps, cells[kept][0]]), (0, 0, 1)])
            yield homography @ change, inliers[kept]


def _merit(homography: Floats, inliers: Floats) -> float:
    """A lattice twice as fine takes in every hole and some strays, so wide cells count too."""
    cells = transform(np.linalg.inv(homography), inliers)
    spreads = [np.linalg.det(np.cov(each.T)) for each in (inliers, cells)]
    return float(len(inliers) * abs(spreads[0] / spreads[1]) ** 0.2)


def _fit_sparse_lattice(points: Floats, width: int, height: int) -> tuple[Floats, Floats] | None:
    if len(points) < MIN_HOLES:
        return None
    seeds = likely_lattices(points, width, height, 3 * SEEDS_TRIED)
    grown = filter(None, (_grow(seed, points, SPARSE_RADII) for seed in seeds))
    best = max(grown, key=lambda each: len(each[1]), default=None)
    return best if best and len(best[1]) >= max(MIN_HOLES, MIN_SPARSE_SHARE * len(points)) else None


def _seeds(points: Floats) -> Floats:
    """The affine lattice through each point's nearest neighbours, the best borne out first."""
    places = points @ (1, 1j)
    near = np.take_along_axis(
        places - places[:, None], np.argsort(abs(places - places[:, None]))[:, 1:15], axis=1
    )
    first = near[:, 0] + 1e-6
    is_askew = abs(np.sin(np.angle(near / first[:, None]))) > 0.5
    second = near[np.arange(len(near)), is_askew.argmax(axis=1)]
    steps = np.column_stack([first, second, places])[is_askew.any(axis=1)]
    near = near[is_askew.any(axis=1)]
    seeds = np.stack([steps.real, steps.imag, np.broadcast_to((0, 0, 1), steps.shape)], axis=1)
    cells = np.linalg.solve(seeds[:, :2, :2], np.stack([near.real, near.imag], axis=1))
    support = (abs(cells - np.rint(cells)).max(axis=1) < MAX_RESIDUAL).sum(axis=1)
    return np.asarray(seeds[np.argsort(-support, kind="stable")])


def _grow(
    homography: Floats, points: Floats, radii: tuple[float, ...] = GROWTH_RADII
) -> tuple[Floats, Floats] | None:
    for radius in radii:
        cells = transform(np.linalg.inv(homography), points)
        whole = np.rint(cells)
        kept = (np.hypot(*(cells - whole).T) < MAX_RESIDUAL) & (abs(whole).max(axis=1) < radius)
        if kept.sum() >= 10:
            homography = cv2.findHomography(whole[kept], points[kept])[0]
        elif kept.sum() >= 4:
            affine = np.linalg.lstsq(np.insert(whole[kept], 2, 1, axis=1), points[kept])[0]
            homography = np.vstack([affine.T, (0, 0, 1)])
        if homography is None or not np.linalg.cond(homography) < 1e9:
            return None
    return homography, points[kept]


def _square_up(
    homography: Floats, points: Floats, width: int, height: int
) -> tuple[Camera, float] | None:
    """Seen from low down a diagonal can be the shortest step: find the basis that is square."""
    middle = np.rint(transform(np.linalg.inv(homography), points).mean(axis=0))
    homography = homography @ np.array([[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]])
    options = []
    for a, b, c, d in product((-1, 0, 1), repeat=4):
        if abs(a * d - b * c) != 1:
            continue
        rebased = homography @ np.array([[a, b, 0], [c, d, 0], [0, 0, 1]])
        origin, across, down = transform(rebased, np.array([(0, 0), (1, 0), (0, 1.0)])) @ (1, 1j)
        across, down = across - origin, down - origin
        is_rightmost = across.real / abs(across) >= abs(down.real) / abs(down)
        if is_rightmost and (down / across).imag > 0:
            camera, skew = camera_from_homography(rebased, width, height)
            if camera.tilt_degrees(np.zeros(2)) < MAX_TILT_DEGREES:
                options.append((camera, skew))
    return min(options, key=lambda option: option[1], default=None)


def water_colours(bgr: Bgr, camera: Camera, holes: Floats | Ints) -> Floats:
    """The BGR of the print between each of `holes` (n, 2) and its diagonal neighbours."""
    around = holes[:, None] + 0.42 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    x, y = np.rint(transform(camera.homography, around)).astype(int).T
    samples = bgr[y.clip(0, bgr.shape[0] - 1), x.clip(0, bgr.shape[1] - 1)]
    return np.asarray(np.median(samples, axis=0))


def whitest(pixels: Bgr, share: float) -> Floats:
    """The blue, green and red that this share of `pixels` exceeds: about the lamp's colour."""
    return np.asarray(np.quantile(pixels.reshape(-1, 3), 1 - share, axis=0).clip(DARKEST_WHITE))


def _balanced(bgr: Bgr) -> Bgr:
    """Roughly as in daylight. Under an amber lamp the hole net finds nothing."""
    balanced: Bgr = cv2.transform(bgr, np.diag(BALANCED_WHITE / whitest(bgr[::8, ::8], 0.01)))
    return balanced


def _blue_share(bgr: Bgr, camera: Camera, holes: Floats) -> float:
    blue, green, red = water_colours(bgr, camera, holes).T
    # Lenient, because pale blue can be nearly grey.
    return float(np.mean((blue > 1.04 * red) & (blue > 0.75 * green)))
