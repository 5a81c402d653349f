"""Are planted fouls called, and legal games left in peace? python -m benchmarks.fouls

The pictures come from the training renderer, with seeds that training never used.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from random import Random

import cv2
import numpy as np

from benchmarks.labelled import Marks, best_turn, read_and_mark, summary
from blocksight import NoBoardError, read_photo
from blocksight.engine.blokus import Position, from_cells
from blocksight.engine.blokus.position import turn
from training.blokus.camera import random_camera
from training.blokus.positions import VISIBLE_FOULS, legal_position, position_with_foul
from training.blokus.scene import Scene, grid_of

FIRST_SEED = 1_000_000
ORDINARY_ROOM = 0.5
MAX_TILT = 55


def photograph(position: Position, seed: int) -> bytes:
    rng = np.random.default_rng(seed)
    size = position.variant.size
    camera = random_camera(rng, size, cell_pixels=rng.uniform(16, 25), tilts=(0, MAX_TILT))
    shot = Scene(seed, harshness=ORDINARY_ROOM).photograph(grid_of(position.rows()), camera)
    return bytes(cv2.imencode(".jpg", shot.bgr)[1])


def is_called(seed: int) -> bool:
    """Certain, with the right rule and colour, and ringing the whole of the planted piece."""
    foul = position_with_foul(Random(seed), VISIBLE_FOULS[seed % len(VISIBLE_FOULS)])
    try:
        answer = read_photo(photograph(foul.position, seed), game="blokus")
    except NoBoardError:
        return False
    quarters = -best_turn(answer.grid or [], foul.position.rows())
    piece = turn(foul.piece, foul.position.variant.size, quarters)
    return any(
        (each.certain, each.rule, each.colour) == (True, foul.rule, foul.colour)
        and from_cells(each.cells) & piece == piece
        for each in answer.violations
    )


def mark_legal(seed: int) -> Marks:
    position = legal_position(Random(seed))
    return read_and_mark(photograph(position, seed), position.rows())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=400, help="of fouls, and of legal positions")
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    args = parser.parse_args()
    fouled = range(args.seed, args.seed + args.count)
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as workers:
        called = dict(zip(fouled, workers.map(is_called, fouled), strict=True))
        legal = list(workers.map(mark_legal, range(fouled.stop, fouled.stop + args.count)))
    for number, rule in enumerate(VISIBLE_FOULS):
        of_kind = [hit for seed, hit in called.items() if seed % len(VISIBLE_FOULS) == number]
        print(f"{rule:20}{sum(of_kind):4}/{len(of_kind)} called")
    missed = [seed for seed, hit in called.items() if not hit]
    print(f"{'all fouls':20}{sum(called.values()):4}/{len(called)} called; missed seeds: {missed}")
    print(f"{'legal positions':20}{summary(legal)}")


if __name__ == "__main__":
    main()
