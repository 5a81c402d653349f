"""Render the Blokus pictures of sample_images/: python -m training.blokus.samples"""

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2

from blocksight import load
from blocksight.engine.blokus import CLASSIC, DUO, Position, Rule
from training.blokus.camera import Camera, board_outline
from training.blokus.playout import playout, position_after
from training.blokus.positions import position_with_foul
from training.blokus.scene import Scene, grid_of

FOLDER = Path("sample_images")
SIZE = 1200, 900


@dataclass(frozen=True)
class Sample:
    name: str
    position: Position
    scene: int  # past the seeds that training uses
    tilt: float
    turn: float


def samples() -> list[Sample]:
    return [
        Sample("blokus-finished", position_after(playout(Random(5))), 2_000_018, 24, 7),
        Sample(
            "blokus-midgame", position_after(playout(Random(2))[:30], CLASSIC), 2_000_013, 42, -20
        ),
        Sample(
            "blokus-foul",
            position_with_foul(Random(4), Rule.EDGE_CONTACT).position,
            2_000_005,
            12,
            -4,
        ),
        Sample("duo-finished", position_after(playout(Random(1), DUO), DUO), 2_000_025, 28, 10),
    ]


def render(sample: Sample) -> None:
    variant, rows = sample.position.variant, sample.position.rows()
    camera = Camera.looking_at(
        variant.size, SIZE, cell_pixels=690 / variant.size, tilt=sample.tilt, turn=sample.turn,
        distance=2.2 * variant.size,
    )  # fmt: skip
    shot = Scene(sample.scene, unit=54, harshness=0.4).photograph(grid_of(rows), camera)
    file = FOLDER / f"{sample.name}.jpg"
    cv2.imwrite(str(file), shot.bgr, [cv2.IMWRITE_JPEG_QUALITY, 86])
    truth = {"grid": rows, "corners": camera.to_pixels(board_outline(variant.size)).tolist()}
    answer = load(json.dumps(truth).encode()).to_dict() | {"source": file.name}
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in answer.items())
    file.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    for each in samples():
        render(each)
