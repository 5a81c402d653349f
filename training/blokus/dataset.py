"""The seeded pool of labelled renders that both nets train on."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Ints
from training.blokus.camera import Camera, random_camera
from training.blokus.layouts import random_grid, random_stand_ins
from training.blokus.other_grids import OTHER_GRIDS
from training.blokus.paint import log_uniform
from training.blokus.scene import DUO_SIZE, Scene

# Labels beside a grid's own values, which are 0 for empty and 1 to 4 for the colours.
GREEN, PAPER, HAND, UNSURE = 4, 5, 6, -1
# Shares of a cell under a hand or a stray piece. In between, either answer is fair.
STILL_VISIBLE, COVERED = 0.35, 0.7
# The clutter net is to tell of less: any share that could spoil a cell's reading.
UNTOUCHED, TOUCHED = 0.03, 0.25
SHARD_SIZE = 100
DUO_FIRST_SEED, LOW_FIRST_SEED, MESSY_FIRST_SEED = 500_000, 600_000, 700_000
LOW_TILTS = 50, 75


@dataclass(frozen=True, eq=False)
class Example:
    jpeg: bytes
    camera: Camera
    size: int
    labels: Ints | None  # None where the grid is not a Blokus board
    tile_height: float

    def bgr(self) -> Bgr:
        picture: Bgr = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        return picture


def render_example(seed: int) -> Example:
    rng = np.random.default_rng([seed, 1])
    scene = Scene(seed, harshness=rng.choice([0.5, 1, 1]))
    other = str(rng.choice(list(OTHER_GRIDS))) if rng.random() < 0.1 else None
    size = int(rng.choice(OTHER_GRIDS[other])) if other else int(rng.choice([20] * 4 + [DUO_SIZE]))
    return _example(rng, scene, size, other)


def render_duo_example(seed: int) -> Example:
    """Mostly the hard case: black and white tiles on a grey board, under a broad lamp."""
    rng = np.random.default_rng([seed, 2])
    harshness, has_sheen = rng.choice([0.5, 0.5, 1]), rng.random() < 0.6
    scene = Scene(DUO_FIRST_SEED + seed, 24, harshness, purple_share=0.25, has_sheen=has_sheen)
    return _example(rng, scene, DUO_SIZE, None)


def render_low_example(seed: int) -> Example:
    """As a player takes it from a chair."""
    rng = np.random.default_rng([seed, 3])
    scene = Scene(LOW_FIRST_SEED + seed, 24, rng.choice([0.5, 0.5, 1]), is_seen_from_low=True)
    return _example(rng, scene, int(rng.choice([20] * 3 + [DUO_SIZE])), None)


def render_messy_example(seed: int) -> Example:
    """A label past the colours is `GREEN` plus what lies on the cell."""
    rng = np.random.default_rng([seed, 4])
    size, is_low = int(rng.choice([20] * 5 + [DUO_SIZE])), rng.random() < 0.12
    scene = Scene(MESSY_FIRST_SEED + seed, 20, rng.choice([0.5, 0.5, 1]), is_seen_from_low=is_low)
    tilts, cell_pixels = (50, 70) if is_low else (0, 60), rng.uniform(11 + 7 * is_low, 22)
    camera = random_camera(rng, size, cell_pixels=cell_pixels, tilts=tilts, margin=1.5)
    labels = random_grid(rng, size, 2 if size == DUO_SIZE else 4)
    paper = random_stand_ins(rng, size, int(rng.choice([0, 2, 5, 8])) * size // 20)
    shot = scene.photograph(labels, camera, paper=paper, is_messy=True)
    labels[paper] = PAPER
    labels[sum(shot.under_mess.values()) > UNTOUCHED] = UNSURE
    for kind, cover in shot.under_mess.items():
        labels[cover > TOUCHED] = GREEN + kind
    jpeg = cv2.imencode(".jpg", shot.bgr, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 98))])[1]
    return Example(jpeg.tobytes(), camera, size, labels, shot.tile_height)


def _example(rng: np.random.Generator, scene: Scene, size: int, other: str | None) -> Example:
    cell_pixels = log_uniform(rng, 9, 18) if rng.random() < 0.4 else rng.uniform(18, 25)
    if scene.is_seen_from_low:
        camera = random_camera(rng, size, cell_pixels=rng.uniform(18, 38), tilts=LOW_TILTS)
    else:
        camera = random_camera(rng, size, cell_pixels=cell_pixels)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(98 - 65 * rng.random() ** 2.5)]
    if other:
        picture = scene.photograph_other(other, size, camera)
        return Example(cv2.imencode(".jpg", picture, quality)[1].tobytes(), camera, size, None, 0)
    labels = random_grid(rng, size, 2 if size == DUO_SIZE else 4)
    paper = random_stand_ins(rng, size, int(rng.choice([0, 0, 1, 3])))
    x, y = rng.uniform(0, size, 2)
    if rng.random() < 0.35:  # a thumb that steadies the board
        x, y = rng.permutation([rng.choice([x, 0, size]), rng.choice([0, size])]) + rng.normal(
            size=2
        )
    fingertip = (x, y) if rng.random() < 0.16 else None
    shot = scene.photograph(
        labels, camera, paper=paper, fingertip=fingertip, stray_piece=rng.random() < 0.08
    )
    labels[paper] = PAPER
    for cover, label in ((shot.under_stray_piece, PAPER), (shot.under_hand, HAND)):
        labels[cover > STILL_VISIBLE] = UNSURE
        labels[cover > COVERED] = label
    jpeg = cv2.imencode(".jpg", shot.bgr, quality)[1].tobytes()
    return Example(jpeg, camera, size, labels, shot.tile_height)


def render_shard(folder: Path, render: Callable[[int], Example], number: int) -> None:
    """Render one file of examples, unless an earlier run already has."""
    file = folder / f"{number:04}.pickle"
    if not file.exists():
        cv2.setNumThreads(1)
        seeds = range(number * SHARD_SIZE, (number + 1) * SHARD_SIZE)
        unfinished = file.with_suffix(".part")
        unfinished.write_bytes(pickle.dumps([render(seed) for seed in seeds]))
        unfinished.replace(file)


def load_shards(folder: Path, numbers: range) -> Iterator[Example]:
    for number in numbers:
        yield from pickle.loads((folder / f"{number:04}.pickle").read_bytes())
