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
from blocksight.engine.blockness import Position, default_kit, kit_to_dict, position_after
from blocksight.engine.blockness.formats.positions import position_to_dict
from training.blockness.games import stand_apart
from training.blockness.kits import random_game, random_kit

FOLDER = Path(".cache/blockness-physical")
GAMES, KITS = 50, 2
FIRST_GAME = 200  # the search was tuned on those before
FIRST_SEED = 7_000_000_000  # far from the seeds that training uses
TILT_DEGREES = (15.0, 55.0)
KIT_TILT_DEGREES = ((5.0, 20.0), (30.0, 45.0))  # of the empty lake, and of the segments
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


def render_kit(number: int, folder: Path) -> None:
    """The photos that the kit page asks for: the empty lake, then each colour."""
    truth = folder / f"kit-{number}.json"
    if truth.exists():
        return
    rng = Random(FIRST_SEED - 1 - number)
    kit, seed = random_kit(rng), rng.getrandbits(32)
    shots = {"lake": Position()} | {c: stand_apart(rng, kit, c) for c in kit.colours}
    for name, position in shots.items():
        table = lay_table(seed, kit, position)
        tilt = rng.uniform(*KIT_TILT_DEGREES[bool(position.arches)])
        camera = table.camera(rng, tilt, 90 * rng.randrange(4) + rng.uniform(25, 65))
        cv2.imwrite(
            str(folder / f"{truth.stem}-{name}.jpg"), studio.photograph(table.scene, camera)
        )
    truth.write_text(json.dumps(kit_to_dict(kit)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument(
        "--first", type=int, default=FIRST_GAME, help="the number of the first game"
    )
    parser.add_argument("--kits", type=int, default=KITS)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for number in range(args.first, args.first + args.games):
        render_game(number, args.folder)
    for number in range(args.kits):
        render_kit(number, args.folder)


if __name__ == "__main__":
    main()
