"""Render the Block Ness test pictures once: `python -m benchmarks.physical.blockness`.

Each finished game is in a mould that training never saw, and gets two photos, a film and a JSON
file of the truth. Games already there are skipped, so the command can be stopped and run again.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2

from benchmarks.physical import studio
from benchmarks.physical.blockness_monsters import UNFAMILIAR
from benchmarks.physical.blockness_scene import PICTURE_SIZE, Table, lay_table
from blocksight.engine.blockness import default_kit
from blocksight.engine.blockness.formats.positions import position_to_dict
from training.blockness.kits import random_game, random_kit
from training.blockness.playout import position_after

FOLDER = Path(".cache/blockness-physical")
GAMES = 32
FIRST_GAME = 400  # the reader's constants were chosen on those before
FIRST_SEED = 7_000_000_000  # far from the seeds that training uses
TILT_DEGREES = (15.0, 55.0)
DEFAULT_KIT_EVERY = 5
# The film has only the frames that the reader would choose: each takes seconds to render.
FILM_FRAMES, FILM_SWEEP_DEGREES = 5, (120.0, 330.0)

# A quick game has no film, and smaller, grainier photos. It takes a tenth of the time.
SAMPLES, FEW_SAMPLES, SMALL_SIZE = 9, 4, (960, 720)


def render_game(number: int, folder: Path, is_quick: bool = False) -> None:
    rng, style = Random(FIRST_SEED + number), UNFAMILIAR[number % len(UNFAMILIAR)]
    truth = folder / f"{style}-{number}.json"
    if truth.exists():
        return
    kit = random_kit(rng) if number % DEFAULT_KIT_EVERY else default_kit()
    position = position_after(random_game(rng, kit)[1])
    table = lay_table(rng.getrandbits(32), kit, position, style)
    azimuth = rng.uniform(0, 360)
    for letter, turn in (("a", 0), ("b", rng.choice((-1, 1)) * rng.uniform(60, 180))):
        camera = table.camera(rng, rng.uniform(*TILT_DEGREES), azimuth + turn)
        photo = (
            studio.photograph(table.scene, replace(camera, size=SMALL_SIZE), FEW_SAMPLES)
            if is_quick
            else studio.photograph(table.scene, camera, SAMPLES)
        )
        cv2.imwrite(str(folder / f"{truth.stem}{letter}.jpg"), photo)
    if not is_quick:
        _film(table, rng, truth.with_suffix(".mp4"))
    truth.write_text(json.dumps({"game": "blockness", **position_to_dict(position)}))


def _film(table: Table, rng: Random, file: Path) -> None:
    film = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"mp4v"), 1, PICTURE_SIZE)
    azimuth, sweep, tilt = (
        rng.uniform(0, 360),
        rng.uniform(*FILM_SWEEP_DEGREES),
        rng.uniform(28, 48),
    )
    for frame in range(FILM_FRAMES):
        camera = table.camera(rng, tilt + rng.uniform(-6, 6), azimuth + sweep * frame / FILM_FRAMES)
        film.write(studio.photograph(table.scene, camera, FEW_SAMPLES))
    film.release()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--first", type=int, default=FIRST_GAME, help="the first game's number")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--quick", action="store_true", help="small photos, and no films")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for number in range(args.first, args.first + args.games):
        render_game(number, args.folder, args.quick)


if __name__ == "__main__":
    main()
