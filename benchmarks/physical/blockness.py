"""Render the Block Ness test pictures once: `python -m benchmarks.physical.blockness`.

Each finished game gets two views and a JSON file of the truth. Games already there are skipped, so
the command can be stopped and started again.
"""

import argparse
import json
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from benchmarks.physical import studio
from benchmarks.physical.blockness_monsters import place_of
from benchmarks.physical.blockness_scene import Table, lay_table
from engine.blockness import default_kit, kit_to_dict, position_after
from engine.blockness.formats import position_to_dict
from training.blockness_kits import random_game, random_kit

FOLDER = Path(".cache/blockness-physical")
GAMES = 50
FIRST_SEED = 7_000_000_000  # far from the seeds that training uses
TILT_DEGREES = (15.0, 55.0)
DEFAULT_KIT_EVERY = 4


def shoot(table: Table, rng: Random, azimuth: float, path: Path) -> dict[str, Any]:
    """Save one view, and return what is true of it."""
    camera = table.camera(rng, rng.uniform(*TILT_DEGREES), azimuth)
    cv2.imwrite(str(path), studio.photograph(table.scene, camera), [cv2.IMWRITE_JPEG_QUALITY, 90])
    holes = sorted(table.kit.holes)
    pixels = camera.project(np.array([place_of(hole) for hole in holes])).round(1).tolist()
    return {
        "photo": path.name,
        "tilt": round(camera.tilt, 1),
        "visible": [round(table.visible_share(arch, camera), 2) for arch in table.position.arches],
        "hole_pixels": [[*hole, *pixel] for hole, pixel in zip(holes, pixels, strict=True)],
    }


def render_game(number: int, folder: Path) -> None:
    truth = folder / f"game-{number:02}.json"
    if truth.exists():
        return
    rng = Random(FIRST_SEED + number)
    kit = random_kit(rng) if number % DEFAULT_KIT_EVERY else default_kit()
    position = position_after(random_game(rng, kit)[1])
    table = lay_table(rng.getrandbits(32), kit, position)
    azimuth = rng.uniform(0, 360)
    azimuths = {"a": azimuth, "b": azimuth + rng.choice((-1, 1)) * rng.uniform(60, 180)}
    views = [
        shoot(table, rng, angle, folder / f"{truth.stem}{letter}.jpg")
        for letter, angle in azimuths.items()
    ]
    facts = {**position_to_dict(position), "true_kit": kit_to_dict(kit), "views": views}
    truth.write_text(json.dumps({"game": "blockness", **facts}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for number in range(args.games):
        render_game(number, args.folder)


if __name__ == "__main__":
    main()
