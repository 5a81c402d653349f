"""Is anyone accused for what merely lies on the board? python -m benchmarks.messy FOLDER

A spare piece, a hand or a paper stand-in is drawn onto each labelled photo of a legal game in
turn. The reader was tuned on `--set tuning` alone.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.clutter import Table, add_hand, add_paper, add_piece
from benchmarks.labelled import NOT_A_TILE, Labelled, best_turn, labelled_photos, mark_answer
from benchmarks.limits import as_picture
from blocksight import NoBoardError, read_photo
from blocksight.vision.arrays import Mask
from blocksight.vision.blokus.find import Setup
from blocksight.vision.blokus.reader import read_board
from blocksight.vision.photo import load_photo

FIRST_SEEDS = {"tuning": 0, "test": 1_000_000}
KINDS = "loose-piece", "hand", "stand-in"
AROUND_BOARD_CELLS = 4


@dataclass(frozen=True, eq=False)
class Base:
    name: str
    table: Table
    grid: list[str]  # turned as the table's cells are


@dataclass(frozen=True, eq=False)
class Case:
    kind: str
    jpeg: bytes
    grid: list[str]
    paper: Mask


def bases_in(folder: Path) -> Iterator[Base]:
    """The photos that have a piece, less any that is refused even when it is clean."""
    for photo in labelled_photos(folder):
        if photo.grid and {*"".join(photo.grid)} != {"."}:
            try:
                yield base_of(photo)
            except NoBoardError:
                print(photo.file.name, "is left out")


def base_of(photo: Labelled) -> Base:
    """The reader places the lattice in the clean picture, so that paper can be cut to fit it."""
    picture = as_picture(photo)
    reach = AROUND_BOARD_CELLS * picture.cell_pixels
    left, top = (picture.corners.min(0) - reach).clip(0).astype(int)
    right, bottom = (picture.corners.max(0) + reach).astype(int)
    reading = read_board([load_photo(picture.bgr[top:bottom, left:right], 10_000)], Setup())
    assert photo.grid
    turns = best_turn(reading.position.rows(), photo.grid)
    grid = ["".join(row) for row in np.rot90([list(row) for row in photo.grid], turns)]
    seen = reading.observation
    return Base(photo.file.name, Table(seen.view, len(grid), seen.cells.white), grid)


def case_of(base: Base, kind: str, seed: int) -> Case:
    rng, table = np.random.default_rng(seed), base.table
    letters, bgr = np.array([list(row) for row in base.grid]), table.view.photo.bgr
    tiles = ~np.isin(letters, [".", NOT_A_TILE])
    paper = np.zeros_like(tiles)
    if kind == "loose-piece":
        bgr = add_piece(table, bgr, tiles, rng)
    elif kind == "hand":
        bgr = add_hand(table, bgr, rng)
    else:
        cell = tuple(rng.choice(np.argwhere(tiles)))
        pieces = cv2.connectedComponents(np.uint8(letters == letters[cell]), connectivity=4)[1]
        paper = pieces == pieces[cell]
        bgr = add_paper(table, bgr, paper, rng)
    return Case(kind, cv2.imencode(".jpg", bgr)[1].tobytes(), base.grid, paper)


def outcomes(case: Case) -> Iterator[str]:
    """Those in capitals are faults."""
    try:
        answer = read_photo(case.jpeg)
    except NoBoardError:
        yield "refused"
        return
    marks, grid = mark_answer(answer, case.grid), answer.grid or []
    yield from ["ACCUSED"] * marks.accused + ["WRONG CELL NOT FLAGGED"] * bool(marks.silent)
    yield from {each.code for each in answer.advice} & {case.kind} and ["named"]
    if len(grid) != len(case.grid):
        return
    turns = best_turn(grid, case.grid)
    true = np.rot90([list(row) for row in case.grid], turns)
    found = {(row, column) for row, column in answer.board["stand_ins"]}
    if any(grid[r][c] != "." and true[r, c] not in (grid[r][c], NOT_A_TILE) for r, c in found):
        yield "WRONG STAND-IN COUNTED"
    paper = {(row, column) for row, column in np.argwhere(np.rot90(case.paper, turns))}
    if paper & found and not paper <= found:
        yield "paper partly found"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=FIRST_SEEDS, default="test")
    parser.add_argument("--count", type=int, default=510)
    args = parser.parse_args()
    bases, tallies = [*bases_in(args.folder)], defaultdict[str, Counter[str]](Counter)
    for number in range(args.count):
        base, seed = bases[number // len(KINDS) % len(bases)], FIRST_SEEDS[args.set] + number
        kind = KINDS[number % len(KINDS)]
        found = [*outcomes(case_of(base, kind, seed))]
        tallies[kind].update(["pictures", *found])
        if faults := [each for each in found if each.isupper()]:
            print(seed, base.name, kind, *faults, sep=", ", flush=True)
    for kind, tally in tallies.items():
        print(f"{kind:12}", ", ".join(f"{count} {word}" for word, count in tally.items()))


if __name__ == "__main__":
    main()
