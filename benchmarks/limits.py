"""Where the reading breaks: python -m benchmarks.limits [FOLDER] [--plot OUT.png]

Each labelled photo is read as it is, then spoilt in one way at a time. FOLDER is by default the
path-traced pictures of benchmarks.physical.blokus.
"""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.distortions import SWEEPS, Picture
from benchmarks.labelled import Labelled, Marks, labelled_photos, read_and_mark, summary
from benchmarks.physical.blokus import FOLDER, LOW_TILT, ORDINARY_TILT
from blocksight.vision.photo import load_photo

TILT, SCENE = "tilt, degrees up to", "scenes with"
TILT_BANDS = (20, 40, ORDINARY_TILT, LOW_TILT, 75)
SCENE_TRAITS = ("glare", "clutter", "camouflage")
# Larger photos are shrunk first, so that a pixel of noise means about the same in all.
MAX_CELL_PIXELS = 30


@dataclass(frozen=True)
class Trial:
    file: str
    sweep: str
    level: float | str
    is_ordinary: bool
    marks: Marks


def as_picture(photo: Labelled) -> Picture:
    assert photo.grid is not None
    loaded = load_photo(photo.photo, long_side=1500)
    picture = Picture(loaded.bgr, np.array(photo.corners) * loaded.scale, len(photo.grid))
    return picture.scaled(min(1, MAX_CELL_PIXELS / picture.cell_pixels))


def try_photo(every: int, numbered: tuple[int, Labelled]) -> list[Trial]:
    """The photo as it is, and at one in `every` of the levels."""
    number, photo = numbered
    beside = photo.file.with_suffix(".json")
    about = json.loads(beside.read_bytes()) if beside.exists() else {}
    picture, is_ordinary = as_picture(photo), about.get("tilt", 0) <= ORDINARY_TILT
    plain = partial(
        Trial,
        photo.file.name,
        is_ordinary=is_ordinary,
        marks=read_and_mark(picture.bgr, photo.grid),
    )
    trials = [plain(TILT, next(band for band in TILT_BANDS if about.get("tilt", 0) <= band))]
    if not is_ordinary:
        return trials
    trials += [plain(SCENE, trait) for trait in SCENE_TRAITS if about.get(trait)]
    levels = [(sweep, level) for sweep in SWEEPS for level in (*sweep.ordinary, *sweep.extreme)]
    for index, (sweep, level) in enumerate(levels):
        if (number + index) % every == 0:
            spoilt = sweep.spoil(picture, level, np.random.default_rng([number, index]))
            marks = read_and_mark(spoilt.bgr, photo.grid)
            trials.append(
                Trial(photo.file.name, sweep.title, level, level in sweep.ordinary, marks)
            )
    return trials


def by_level(trials: list[Trial]) -> dict[str, dict[float | str, list[Marks]]]:
    order: dict[str, tuple[float | str, ...]] = {TILT: TILT_BANDS, SCENE: SCENE_TRAITS}
    order |= {sweep.title: (*sweep.ordinary, *sweep.extreme) for sweep in SWEEPS}
    found = defaultdict(list)
    for trial in trials:
        found[trial.sweep, trial.level].append(trial.marks)
    return {
        title: {level: found[title, level] for level in levels if found[title, level]}
        for title, levels in order.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=FOLDER)
    parser.add_argument("--every", type=int, default=3, help="each photo gets one level in so many")
    parser.add_argument("--plot", type=Path, help="save the limits as a picture")
    args = parser.parse_args()
    photos = [photo for photo in labelled_photos(args.folder) if photo.grid and photo.corners]
    if not photos:
        parser.error(f"{args.folder} has no labelled photos. Run benchmarks.physical.blokus first.")
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as workers:
        tried = workers.map(partial(try_photo, args.every), enumerate(photos))
        trials = [trial for of_photo in tried for trial in of_photo]
    table = by_level(trials)
    for title, levels in table.items():
        for level, marks in levels.items():
            print(f"{title:28}{level!s:>11}{summary(marks)}")
    pictures = [trial for trial in trials if trial.sweep != SCENE]
    for name, ordinary in (("ordinary", True), ("extreme", False)):
        print(f"{name:39}{summary([t.marks for t in pictures if t.is_ordinary == ordinary])}")
    for trial in pictures:
        if trial.marks.silent or (trial.is_ordinary and not trial.marks.exact):
            print("missed:", trial.file, trial.sweep, trial.level, trial.marks)
    if args.plot:
        from benchmarks.limits_plot import plot_limits

        plot_limits(table, args.plot)


if __name__ == "__main__":
    main()
