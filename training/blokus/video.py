"""A scripted game as video frames, with hands, bumps, changes of light and a turned board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from blocksight.engine.blokus import CLASSIC, Variant, to_cells
from blocksight.vision.arrays import Bgr, Floats
from training.blokus.camera import Camera, board_outline
from training.blokus.paint import hsv
from training.blokus.playout import playout
from training.blokus.scene import Scene
from training.blokus.video_script import Beat, script
from training.blokus.video_stage import RenderedStage, Stage

HD = 1280, 720
FRAME_RATE = 10
# The share of its way that the hand has gone, frame by frame. It lets go at the far end.
REACH = (0.35, 0.7, 0.95, 1.0, 0.8, 0.4)
LETS_GO_AT = REACH.index(1.0)
PAUSE_FRAMES = 12
# A hand that keeps hold of the piece for a second and more, while its owner thinks.
LINGER_FRAMES, LINGER_CHANCE = 12, 0.08
BUMP_CHANCE, RELIGHT_CHANCE = 0.05, 0.05
GRAIN = 3.0
ROOM_LIGHT = 0.6


@dataclass(frozen=True)
class Frame:
    bgr: Bgr
    seconds: float
    beat: int
    """The last beat whose hand has reached the board; -1 before the first."""
    hand_left_at: float | None
    """When that hand was first out of the picture; None while it is in."""


class Film:
    """`stages` are views of one table. With two, the board is turned half way through."""

    def __init__(self, seed: int, variant: Variant, beats: Sequence[Beat], *stages: Stage) -> None:
        self.variant, self.beats, self.stages = variant, beats, stages
        self._seed = seed

    def frames(self) -> Iterator[Frame]:
        rng = np.random.default_rng(self._seed)
        view = _View(self.stages[0], np.eye(3), np.ones(3))
        picture = view.show(Beat((), 0, ()))
        sensor = _Sensor(rng, picture.shape)
        for _ in range(PAUSE_FRAMES):
            yield sensor.take(picture, -1, 0.0)
        for at, beat in enumerate(self.beats):
            changed = view.disturbed(rng, picture.shape)
            if at == len(self.beats) // 2:
                changed = replace(changed, stage=self.stages[-1])
            if changed.stage is not view.stage or changed.jolt is not view.jolt:
                for _ in range(2):
                    yield sensor.take(cv2.blur(picture, (31, 9)), at - 1, None)
            if changed != view:
                view = changed
                picture = view.show(self.beats[at - 1] if at else Beat((), 0, ()))
            after = view.show(beat)
            hand = _Hand(rng, view, self.variant, beat)
            for step, reach in enumerate(REACH):
                is_laid = step >= LETS_GO_AT
                shown = hand.over(after if is_laid else picture, reach)
                lingers = step == LETS_GO_AT and rng.random() < LINGER_CHANCE
                for _ in range(LINGER_FRAMES if lingers else 1):
                    yield sensor.take(shown, at - (not is_laid), None)
            picture, left_at = after, sensor.seconds
            for _ in range(PAUSE_FRAMES):
                yield sensor.take(picture, at, left_at)


def rendered_film(
    seed: int,
    mishaps: Sequence[str] = (),
    *,
    variant: Variant = CLASSIC,
    players: int | None = None,
    length: int | None = None,
    size: tuple[int, int] = HD,
    turned: bool = False,
) -> Film:
    """A seeded game, whole or its first `length` moves, on a seeded table in an ordinary room."""
    rng = Random(seed)
    order = rng.sample(variant.colours, players or len(variant.colours))
    beats = script(rng, variant, playout(rng, variant, order=order)[:length], mishaps)
    scene, half = Scene(seed, unit=28, harshness=ROOM_LIGHT), len(beats) // 2
    tilt, turn = rng.uniform(0, 40), rng.uniform(-12, 12)

    def stage(turn: float, shown: Sequence[Beat], light: int) -> Stage:
        cast = [piece for beat in shown for piece in beat.pieces]
        return RenderedStage(scene, camera_over(variant, size, tilt, turn), variant, cast, light)

    if not turned:
        return Film(seed, variant, beats, stage(turn, beats, 0))
    turn_to = turn + rng.choice([90, 180, 270]) + rng.uniform(-15, 15)
    return Film(
        seed, variant, beats, stage(turn, beats[:half], 0), stage(turn_to, beats[half - 1 :], 1)
    )


def camera_over(variant: Variant, size: tuple[int, int], tilt: float, turn: float) -> Camera:
    """With room round the board for a few bumps."""

    def looking(cell_pixels: float) -> Camera:
        return Camera.looking_at(variant.size, size, cell_pixels=cell_pixels, tilt=tilt, turn=turn)

    extent = np.ptp(looking(1).to_pixels(board_outline(variant.size)), axis=0)
    return looking(0.78 * float((size / extent).min()))


@dataclass(frozen=True, eq=False)
class _View:
    stage: Stage
    jolt: Floats
    """Where bumps have moved the picture: a camera that turns on its stand sees just this."""
    gains: Floats

    def show(self, beat: Beat) -> Bgr:
        picture = self.stage.show(beat.pieces)
        moved = cv2.warpAffine(
            picture, self.jolt[:2], picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
        )
        lit: Bgr = cv2.transform(moved, np.diag(self.gains))
        return lit

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = self.stage.to_pixels(points) @ self.jolt[:2, :2].T + self.jolt[:2, 2]
        return pixels

    def disturbed(self, rng: np.random.Generator, shape: tuple[int, ...]) -> "_View":
        view, (height, width) = self, shape[:2]
        if rng.random() < BUMP_CHANCE:
            jolt = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-3, 3), 1)
            jolt[:, 2] += rng.uniform(-0.06, 0.06, 2) * height
            view = replace(view, jolt=np.vstack([jolt, [0, 0, 1]]))
        if rng.random() < RELIGHT_CHANCE:
            cast = np.array([-1, 0, 0.6]) * rng.uniform(-0.15, 0.2)
            view = replace(view, gains=np.exp(cast + rng.uniform(-0.55, 0.05)))
        return view


class _Hand:
    """An arm from any side of the table, drawn apart from the hands that the nets learnt."""

    def __init__(self, rng: np.random.Generator, view: _View, variant: Variant, beat: Beat) -> None:
        self._view = view
        self._target = np.array(to_cells(beat.touched)).mean(0)[::-1] + 0.5
        self._angle = rng.uniform(0, 2 * np.pi)
        self._way = 0.9 * variant.size
        self._skin = hsv(rng.uniform(10, 28), rng.uniform(0.25, 0.55), rng.uniform(0.35, 0.9))
        self._sleeve = hsv(rng.uniform(0, 360), rng.uniform(0, 0.8), rng.uniform(0.15, 0.8))

    def over(self, picture: Bgr, reach: float) -> Bgr:
        def along(length: float, spread: float = 0) -> Floats:
            angle = self._angle + spread
            return np.array([length * np.cos(angle), length * np.sin(angle)])

        tip = self._target + along((1 - reach) * self._way)
        palm, cuff = tip + along(4.8), tip + along(11)
        fingers = [
            (palm, palm - along(4.8 - 2 * abs(s), s), 1.3) for s in (-0.7, -0.3, 0, 0.3, 0.6)
        ]
        skin = [*fingers, (palm, palm + along(2), 4.8), (palm + along(2), cuff, 3.7)]
        unit = float(
            np.linalg.norm(
                np.diff(self._view.to_pixels(np.array([tip, tip + along(1, 1)])), axis=0)
            )
        )
        unit = min(unit, picture.shape[0] / 15)
        shown = picture.copy()
        for limbs, tone in ((skin, self._skin), ([(cuff, cuff + along(9), 4.8)], self._sleeve)):
            for width, shade in ((1, 0.7), (0.85, 0.85), (0.6, 1)):  # rounder towards the middle
                colour = (255 * shade * tone * self._view.gains).tolist()
                for start, end, thickness in limbs:
                    ends = self._view.to_pixels(np.array([start, end])).clip(-4e3, 4e3).astype(int)
                    cv2.line(shown, *ends.tolist(), colour, max(1, int(unit * thickness * width)))
        return shown


class _Sensor:
    """Adds fresh grain to each frame, and keeps the time."""

    def __init__(self, rng: np.random.Generator, shape: tuple[int, ...]) -> None:
        self._rng, self._count = rng, 0
        coarse = np.abs(rng.normal(0, 2 * GRAIN, (shape[0] // 2 + 32, shape[1] // 2, 3)))
        self._grain = cv2.resize(coarse.astype(np.uint8), (shape[1], shape[0] + 64))

    @property
    def seconds(self) -> float:
        return self._count / FRAME_RATE

    def take(self, picture: Bgr, beat: int, hand_left_at: float | None) -> Frame:
        grain = self._grain[self._rng.integers(64) :][: len(picture)]
        frame = Frame(cv2.add(picture, grain), self.seconds, beat, hand_left_at)
        self._count += 1
        return frame
