"""One photo of a lake, as the odds of every arch that could stand on it.

Places are (x, y), that is (column, row). An arch's `feet` are two places, the lesser first.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.special import expit, log_expit, log_softmax, softmax

from blocksight.engine.errors import NoBoardError
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.detect import rectify, volume
from blocksight.vision.blockness.detect.light import daylight_gains
from blocksight.vision.blockness.detect.volume import Ground
from blocksight.vision.blockness.locate import MIN_HOLES, MODELS, Surface, locate_lake
from blocksight.vision.blockness.locate.camera import Camera, transform
from blocksight.vision.net import run_net
from blocksight.vision.photo import Photo

MAX_LENGTH = 8
# Log-odds of one arch, at one height, in a part of the lake that cannot be seen.
UNSEEN = -6.0
# However sure the net is that a hole has a foot in it, or that it has none.
SUREST = 13.0
# Arches and glare can hide whole rows, so the volume grows while holes or feet reach its rim.
RIM_ROWS, MORE_ROWS, MAX_GROWTHS, MAX_SIDE = 1, 2, 2, 30
# Of the holes, those that lie within a lake's reach. A pattern that runs on and on has fewer.
MIN_NEAR_SHARE = 0.85


@dataclass(frozen=True, eq=False)
class LakeView:
    """The arrays are by the volume's own rows and columns, last."""

    photo: Photo
    camera: Camera
    """Projects into `photo.bgr`."""
    to_volume: Floats
    """The 3x3 turn and shift from places on the lake."""
    arch_odds: Floats
    """By step, length less one, and slice: the log-odds that an arch leaves a hole so."""
    figure_odds: Floats
    """The log-odds that a foot in this hole carries a head, and a tail."""
    ground: Floats
    """The chance of each kind of `Ground`."""
    paint: Floats
    """By slice: BGR times a weight, and the weight, which is the chance that it is the arch's."""
    in_picture: Mask

    def renumbered(self, change: Floats) -> LakeView:
        """The view with its holes numbered anew: `change` is a 3x3 quarter-turn and shift."""
        to_volume = self.to_volume @ np.linalg.inv(change)
        return replace(self, camera=self.camera.renumbered(change), to_volume=to_volume)

    def places(self, where: Mask) -> Ints:
        return self._on_lake(np.argwhere(where)[:, ::-1])

    @property
    def open_holes(self) -> Ints:
        return self.places(self.ground[Ground.OPEN_HOLE] > 0.5)

    @property
    def pitch_pixels(self) -> float:
        """The side of a square with as many pixels as one hole has, in the middle of the lake."""
        square = self.open_holes.mean(axis=0) + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        pixels = transform(self.camera.homography, square)
        return float(cv2.contourArea(pixels.astype(np.float32)) ** 0.5)

    def likely_feet(self, least: float) -> Ints:
        """The arches (n, 2, 2) with at least these odds at some height."""
        step, length, y, x = np.nonzero(self.arch_odds[:2].max(axis=2) > least)
        first = np.column_stack([x, y])
        last = first + volume.STEPS[step] * (length[:, None] + 1)
        return np.sort(self._on_lake(np.stack([first, last], axis=1)), axis=1)

    def odds_of(self, feet: Ints) -> Floats:
        """(arch, slice)."""
        (x, y), inside = self._index(feet)
        along = np.column_stack([x[:, 1] - x[:, 0], y[:, 1] - y[:, 0]])
        step, length = (np.sign(along) @ volume.STEPS.T).argmax(axis=1), abs(along).sum(axis=1)
        odds = self.arch_odds[step, length.clip(1, MAX_LENGTH) - 1, :, y[:, 0], x[:, 0]]
        return np.where((inside.all(axis=1) & (length <= MAX_LENGTH))[:, None], odds, UNSEEN)

    def at(self, values: Floats, places: Ints) -> Floats:
        """One of the arrays by hole, at these places. It is zero where this view shows nothing."""
        (x, y), inside = self._index(places)
        return np.asarray(values[..., y, x] * inside)

    def paint_of(self, feet: Ints, slices: Ints) -> Floats:
        """(arch, 4): the means of `paint` up both legs and along the bar."""
        reach = np.arange(MAX_LENGTH + 1)
        lengths = abs(feet[:, 1] - feet[:, 0]).sum(axis=1, keepdims=True)
        (x, y), inside = self._index(
            feet[:, :1] + np.sign(feet[:, 1:] - feet[:, :1]) * reach[:, None]
        )
        is_bar, is_leg = (reach > 0) & (reach < lengths), (reach == 0) | (reach == lengths)
        bars, legs = (
            each[:, slices[:, None], y, x] for each in (self.paint, self.paint.cumsum(axis=1))
        )
        sums = ((bars * is_bar + legs * is_leg) * inside).sum(axis=2)
        return np.asarray(sums.T / (lengths + 2 * slices[:, None]))

    def _index(self, places: Ints) -> tuple[Ints, Mask]:
        at = np.rint(transform(self.to_volume, places)).astype(int)
        x, y = np.moveaxis(clipped := at.clip(0, np.array(self.in_picture.shape[::-1]) - 1), -1, 0)
        return np.array([x, y]), (at == clipped).all(axis=-1) & self.in_picture[y, x]

    def _on_lake(self, in_volume: Ints) -> Ints:
        return np.rint(transform(np.linalg.inv(self.to_volume), in_volume)).astype(int)


def view_lake(photo: Photo) -> LakeView:
    """Raises NoBoardError unless the photo shows a lake."""
    lake = locate_lake(photo)
    is_near = (abs(lake.holes - np.median(lake.holes, axis=0)) < MAX_SIDE / 2).all(axis=1)
    if is_near.mean() < MIN_NEAR_SHARE:
        raise NoBoardError
    seen, gains = np.rint(lake.holes[is_near]), daylight_gains(photo.bgr, lake)
    box = np.array([seen.min(axis=0) - RIM_ROWS, seen.max(axis=0) + RIM_ROWS])
    for _ in range(MAX_GROWTHS + 1):
        view = _view_within(photo, lake, gains, box)
        holes = np.vstack([view.open_holes, view.likely_feet(0).reshape(-1, 2)])
        if len(view.open_holes) < MIN_HOLES:
            raise NoBoardError
        at_rim = np.array([(holes <= box[0]).sum(axis=0), (holes >= box[1]).sum(axis=0)]) >= 2
        if not at_rim.any() or np.ptp(box, axis=0).max() >= MAX_SIDE:
            break
        box += MORE_ROWS * at_rim * [[-1], [1]]
    return view


def _view_within(photo: Photo, lake: Surface, gains: Floats, box: Floats) -> LakeView:
    rectified = rectify.rectified_view(lake.camera.eye, box)
    eye = rectified.nadir() / volume.PIXELS_PER_PITCH
    picture = cv2.transform(rectify.draw(photo.bgr, lake.lattice, rectified), np.diag(gains))
    maps = run_net(MODELS / "features.onnx", rectify.net_input(picture, rectified.nadir())[None])[0]
    to_volume = rectified.camera.homography / [
        [volume.PIXELS_PER_PITCH],
        [volume.PIXELS_PER_PITCH],
        [1],
    ]
    first, last = np.sort(np.rint(transform(to_volume, box)), axis=0)
    to_volume[:2, 2] -= first
    columns, rows = (last - first + 1).astype(int)
    places = volume.sample_places(eye, first, (rows, columns))
    at = ((places * volume.PIXELS_PER_PITCH - 0.5) / 2).reshape(-1, rows * columns, 2)
    samples = np.stack([cv2.remap(each, at, None, cv2.INTER_LINEAR) for each in maps])
    samples = samples.reshape(-1, *places.shape[:4]).swapaxes(0, 1)
    stacked = np.concatenate([*samples, volume.viewing_planes(places)])
    logits = run_net(MODELS / "arches.onnx", stacked[None])[0]

    choices = np.concatenate(
        [logits[volume.STARTS].reshape(-1, rows, columns), logits[volume.NO_FOOT, :1]]
    )
    chances = log_softmax(choices, axis=0)
    starts = chances[:-1].reshape(logits[volume.STARTS].shape)
    heights = softmax(np.logaddexp.reduce(starts), axis=0)
    carries = np.log(
        (softmax(logits[volume.CARRIES], axis=0) * heights).sum(axis=1) + np.exp(-SUREST)
    )
    shows = expit(logits[volume.SHOWS]) ** 3 * (volume.HEIGHTS > 0)[:, None, None]
    holes = transform(np.linalg.inv(to_volume), np.dstack(np.meshgrid(range(columns), range(rows))))
    pixels = transform(lake.camera.homography, holes)
    return LakeView(
        photo,
        lake.camera,
        to_volume,
        _arch_odds(starts - chances[-1].clip(-SUREST), logits[volume.GOES_ON]),
        carries[1:] - carries[0],
        softmax(logits[volume.GROUND, 0], axis=0),
        np.concatenate([samples[0, volume.PAINT] * shows, shows[None]]),
        np.asarray(((pixels >= 0) & (pixels < photo.bgr.shape[1::-1])).all(axis=2)),
    )


def _arch_odds(starts: Floats, goes_on: Floats) -> Floats:
    """A bar starts, goes on over each hole, and stops. Its two ends each tell that, and share."""

    def ahead(values: Floats, step: int, count: int) -> Floats:
        (right, down), (rows, columns) = volume.STEPS[step] * count, values.shape[1:]
        padded = np.full(
            (len(values), rows + 2 * count, columns + 2 * count), -3 * SUREST, np.float32
        )
        padded[:, count:-count, count:-count] = values  # np.pad takes ten times as long
        return padded[:, count + down :, count + right :][:, :rows, :columns]

    one_way = np.empty((len(volume.STEPS), MAX_LENGTH, *starts.shape[1:]), np.float32)
    for step, (so_far, onward) in enumerate(zip(starts, goes_on, strict=True)):
        passes, stops = log_expit(onward), log_expit(-onward)
        for length in range(1, MAX_LENGTH + 1):
            one_way[step, length - 1] = so_far + ahead(stops, step, length)
            so_far = so_far + ahead(passes, step, length)
    both = np.empty_like(one_way)
    for step, length in np.ndindex(one_way.shape[:2]):
        both[step, length] = one_way[step, length] + ahead(
            one_way[step - 2, length], step, length + 1
        )
    return both / 2
