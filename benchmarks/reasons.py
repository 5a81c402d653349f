"""When a photo is refused, is the reason true? python -m benchmarks.reasons [FOLDER]

Rendered pictures of other games, whole and cut off, must get no specific reason. A Blokus board
with one edge cut off may be told that edge, and a dark picture that it is dark. The labelled
boards of FOLDER are cut off in the same way.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.labelled import labelled_photos
from benchmarks.limits import as_picture
from blocksight import NoBoardError, read_photo
from blocksight.vision.arrays import Bgr, Floats
from training.blokus.camera import board_outline, random_camera
from training.blokus.other_grids import OTHER_GRIDS
from training.blokus.positions import legal_position
from training.blokus.scene import Scene, grid_of

FIRST_SEED = 6_000_000
EDGES = ("left", "top", "right", "bottom")
CLAIMS = re.compile(r"(left|top|right|bottom) edge|dark|hand|blurred|too low|small|Too little")

Case = tuple[str, Bgr, Sequence[str]]
"""Its kind, the picture, and the claims that would be true of it."""


def cut_off(bgr: Bgr, corners: Floats, edge: str, share: float) -> Bgr:
    """With that share of the board's width or height lost."""
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    across, down = share * (right - left), share * (bottom - top)
    return {
        "left": bgr[:, max(0, int(left + across)) :],
        "top": bgr[max(0, int(top + down)) :],
        "right": bgr[:, : int(right - across)],
        "bottom": bgr[: int(bottom - down)],
    }[edge]


def rendered(count: int) -> Iterator[Case]:
    others = [(kind, sizes[0]) for kind, sizes in OTHER_GRIDS.items()]
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        rng, scene, edge = np.random.default_rng(seed), Scene(seed, harshness=0.5), EDGES[seed % 4]
        kind, size = others[seed % len(others)]
        camera = random_camera(rng, size, cell_pixels=440 / size, tilts=(0, 50))
        other, corners = (
            scene.photograph_other(kind, size, camera),
            camera.to_pixels(board_outline(size)),
        )
        yield "another game, whole", other, ()
        yield "another game, cut off", cut_off(other, corners, edge, rng.uniform(0.15, 0.4)), ()

        position = legal_position(Random(seed))
        camera = random_camera(rng, position.variant.size, cell_pixels=22, tilts=(0, 50))
        board = scene.photograph(grid_of(position.rows()), camera).bgr
        corners = camera.to_pixels(board_outline(position.variant.size))
        yield (
            "Blokus, cut off",
            cut_off(board, corners, edge, rng.uniform(0.15, 0.4)),
            (edge, "Too little"),
        )
        yield "Blokus, nearly black", board // 60, ("dark", "Too little")


def real(folder: Path) -> Iterator[Case]:
    for photo, edge in product(labelled_photos(folder), EDGES):
        if photo.grid and photo.corners:
            picture = as_picture(photo)
            yield (
                "real, cut off",
                cut_off(picture.bgr, picture.corners, edge, 0.3),
                (edge, "Too little"),
            )


def outcome(bgr: Bgr, true_claims: Sequence[str]) -> str:
    try:
        read_photo(bgr)
    except NoBoardError as refusal:
        claims = {match[1] or match[0] for match in CLAIMS.finditer(refusal.message)}
        return (
            "UNTRUE reason" if claims - {*true_claims} else "true reason" if claims else "no reason"
        )
    return "read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--count", type=int, default=70, help="pictures of each rendered kind")
    args, tallies = parser.parse_args(), defaultdict[str, Counter[str]](Counter)
    for kind, bgr, true_claims in (
        *rendered(args.count),
        *(real(args.folder) if args.folder else ()),
    ):
        tallies[kind][outcome(bgr, true_claims)] += 1
    for kind, tally in tallies.items():
        print(f"{kind:24}", ", ".join(f"{count} {word}" for word, count in sorted(tally.items())))


if __name__ == "__main__":
    main()
