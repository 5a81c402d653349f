"""The reader and a plain baseline on labelled photos: python -m benchmarks.photos FOLDER"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.baseline import read_baseline
from benchmarks.labelled import Labelled, Marks, labelled_photos, mark, read_and_mark
from benchmarks.memory import peak_megabytes
from blocksight.vision.photo import file_bytes


def ours(photo: Labelled) -> Marks:
    return read_and_mark(photo.photo, photo.grid)


def baseline(photo: Labelled) -> Marks:
    grid = read_baseline(file_bytes(photo.photo))
    return Marks(refused=True) if grid is None else mark(grid, photo.grid)


def measure(
    reader: Callable[[Labelled], Marks], photos: list[Labelled]
) -> tuple[list[Marks], float, float]:
    started = time.perf_counter()
    marks = [reader(photo) for photo in photos]
    return marks, time.perf_counter() - started, peak_megabytes()


def in_words(marks: Marks) -> str:
    if marks.refused:
        return "refused"
    notes = [
        f"{marks.wrong} wrong ({marks.silent} not flagged)" if marks.wrong else "exact",
        marks.flagged and f"{marks.flagged} flagged",
        marks.stand_ins_missed and f"{marks.stand_ins_missed} stand-in cells not flagged",
        marks.accused and "foul called",
    ]
    return ", ".join(note for note in notes if isinstance(note, str))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="games exported as JSON, or photos with NAME.json or labels.json"
    )
    folder = parser.parse_args().folder
    photos = labelled_photos(folder)
    if not photos:
        parser.error(f"{folder} has no labelled photos")
    results = {}
    for name, reader in (("blocksight", ours), ("baseline", baseline)):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # for its own peak memory
            results[name] = fresh.submit(measure, reader, photos).result()
    print(f"{'':24}{'blocksight':44}baseline")
    for photo, *each in zip(photos, *(marks for marks, _, _ in results.values()), strict=True):
        print(f"{photo.file.name:24}{in_words(each[0]):44}{in_words(each[1])}")
    print(f"\n{'':12}  exact  wrong cells  not flagged  others refused  seconds  peak MB")
    for name, (marks, seconds, megabytes) in results.items():
        boards = [m for m, photo in zip(marks, photos, strict=True) if photo.grid]
        others = [m for m, photo in zip(marks, photos, strict=True) if not photo.grid]
        print(
            f"{name:12}{f'{sum(m.exact for m in boards)}/{len(boards)}':>7}"
            f"{sum(m.wrong for m in boards):13}{sum(m.silent for m in boards):13}"
            f"{f'{sum(m.refused for m in others)}/{len(others)}':>16}{seconds:9.1f}{megabytes:9.0f}"
        )


if __name__ == "__main__":
    main()
