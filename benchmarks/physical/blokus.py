"""Render the path-traced Blokus pictures once, and keep them: python -m benchmarks.physical.blokus

They only measure. No net trains on them.
"""

import argparse
import json
from pathlib import Path
from random import Random

import cv2
import numpy as np

from benchmarks.physical.blokus_scene import ceiling_tube, table_nodes
from benchmarks.physical.studio import Camera, load_scene, photograph, room_light
from blocksight.engine.blokus import CLASSIC, DUO
from training.blokus.positions import legal_position

FOLDER = Path(".cache/blokus-physical")
SIZE, COUNT = (680, 560), 150
# One of those in six is from lower down than the spoilt copies in `limits` go.
ORDINARY_TILT, MAX_TILT, STEEP_EVERY = 55, 75, 6
# The rest are from a chair. At that angle the far rows need more pixels, as any phone has.
LOW_SIZE, LOW_COUNT, LOW_TILT = (1200, 720), 120, 70


def render(number: int) -> None:
    rng = Random(f"blokus-physical {number}")
    position = legal_position(rng, DUO if number % 7 == 3 else CLASSIC)
    size = position.variant.size
    is_steep = number % STEEP_EVERY == STEEP_EVERY - 1
    tilt = rng.uniform(ORDINARY_TILT, MAX_TILT) if is_steep else rng.uniform(0, ORDINARY_TILT)
    if number >= COUNT:
        tilt = rng.uniform(ORDINARY_TILT, LOW_TILT)
    azimuth = rng.choice([rng.uniform(0, 360), 90 * rng.randrange(4) + rng.gauss(0, 5)])
    middle = size / 2, size / 2, 0.0
    corners = np.array([[0, size, 0], [size, size, 0], [size, 0, 0], [0, 0, 0]], float)
    pixels = SIZE if number < COUNT else LOW_SIZE
    camera = Camera(middle, size * 0.9, tilt, azimuth, rng.uniform(35, 65), pixels)
    camera = camera.framing(corners, rng.uniform(0.78, 0.92))
    camouflage, clutter, glare = (rng.random() < share for share in (0.2, 0.5, 0.4))
    nodes = table_nodes(rng, position, camouflage=camouflage, clutter=clutter)
    nodes |= room_light(rng, middle, size)
    if glare:
        nodes["tube"] = ceiling_tube(rng, camera, size)
    picture = photograph(load_scene(nodes), camera)
    file = FOLDER / f"{number:03}.png"
    cv2.imwrite(str(file), picture)
    truth = {
        "grid": position.rows(), "corners": camera.project(corners).tolist(), "tilt": tilt,
        "camouflage": camouflage, "clutter": clutter, "glare": glare,
    }  # fmt: skip
    file.with_suffix(".json").write_text(json.dumps(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=COUNT + LOW_COUNT)
    FOLDER.mkdir(parents=True, exist_ok=True)
    for number in range(parser.parse_args().count):
        if not (FOLDER / f"{number:03}.json").exists():
            render(number)


if __name__ == "__main__":
    main()
