"""How well Block Ness is read: python -m benchmarks.blockness_photos [FOLDER]

FOLDER has NAME.json, the true position, with two photos NAMEa.jpg and NAMEb.jpg, a film NAME.mp4,
or both. By default it is what `benchmarks.physical.blockness` renders. The reader gets no kit.
With `--light`, the photos are first put under a coloured lamp or half into shadow.
"""

import argparse
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

import cv2
import numpy as np

from benchmarks.physical.blockness_light import LIGHTS, relit
from blocksight import Answer, BlocksightError, load, read_views
from blocksight.engine.blockness import Arch, Hole, Position

FOLDER = Path(".cache/blockness-physical")

Change = tuple[int, int, int]
"""Quarter turns, then rows down and columns right."""


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    arches: int
    placed: int = 0
    """With the right colour and holes."""
    exact: int = 0
    """And the right level."""
    is_right: bool = False
    """The counts and the winner."""
    questions: tuple[str, ...] = ()
    is_refused: bool = False
    is_accused: bool = False


def frame_change(truth: Position, read: Position) -> Change:
    """The turn and shift that stand most of `read`'s arches on true ones."""
    votes: Counter[Change] = Counter()
    for turns, arch in product(range(4), read.arches):
        (row, column), _ = moved_arch(arch, (turns, 0, 0)).holes
        for true in truth.arches_of(arch.colour):
            change = turns, true.holes[0][0] - row, true.holes[0][1] - column
            votes[change] += moved_arch(arch, change).holes == true.holes
    return votes.most_common(1)[0][0] if votes else (0, 0, 0)


def moved_hole(hole: Hole, change: Change) -> Hole:
    (row, column), (turns, down, right) = hole, change
    for _ in range(turns):
        row, column = column, -row
    return row + down, column + right


def moved_arch(arch: Arch, change: Change) -> Arch:
    first, last = (moved_hole(hole, change) for hole in arch.holes)
    return Arch(arch.colour, (first, last), arch.height)


def in_light(file: Path, light: str) -> Path | bytes:
    """Both photos of a game get the same lamp."""
    if light == "day":
        return file
    bgr = relit(np.asarray(cv2.imread(str(file))), light, Random(file.stem[:-1] + light))
    return bytes(cv2.imencode(".jpg", bgr)[1])


def measure(truth: Answer, files: list[Path], light: str = "day") -> Outcome:
    name, true = "+".join(file.name for file in files), truth.played.record.position
    sources = [in_light(file, light) for file in files]
    started = time.perf_counter()
    try:
        answer = read_views(sources)
    except BlocksightError:
        return Outcome(name, time.perf_counter() - started, len(true.arches), is_refused=True)
    seconds = time.perf_counter() - started
    if answer.game != truth.game:
        return Outcome(name, seconds, len(true.arches))
    read = answer.played.record.position
    arches = [moved_arch(arch, frame_change(true, read)) for arch in read.arches]
    scores = [{colour: each.score for colour, each in a.colours.items()} for a in (answer, truth)]
    return Outcome(
        name,
        seconds,
        len(true.arches),
        placed=len(
            {(a.colour, a.holes) for a in arches} & {(a.colour, a.holes) for a in true.arches}
        ),
        exact=len({*arches} & {*true.arches}),
        is_right=scores[0] == scores[1] and answer.winners == truth.winners,
        questions=tuple(question.kind for question in answer.questions),
        is_accused=answer.legal is False,
    )


def report(title: str, outcomes: list[Outcome], yardstick: float | None) -> None:
    asked = [each for each in outcomes if each.questions]
    seconds = median(each.seconds for each in outcomes)
    most = max(each.seconds for each in outcomes)
    arches = sum(each.arches for each in outcomes)
    rows = {
        "counts and winner right": sum(each.is_right for each in outcomes),
        "right with no question": sum(e.is_right and not e.questions for e in outcomes),
        "with a question: wrong": f"{sum(not each.is_right for each in asked)} of {len(asked)}",
        "wrong with no warning": sum(
            not (e.is_right or e.questions or e.is_refused) for e in outcomes
        ),
        "refused": sum(each.is_refused for each in outcomes),
        "legal game accused": sum(each.is_accused for each in outcomes),
        "arches in place, and level too": ", ".join(
            f"{sum(getattr(each, key) for each in outcomes) / arches:.1%}"
            for key in ("placed", "exact")
        ),
        "seconds, median and most": f"{seconds:.2f}, {most:.2f}"
        + (
            f" ({seconds / yardstick:.1f} and {most / yardstick:.1f} of imread)"
            if yardstick
            else ""
        ),
    }
    print(
        f"{title}: {len(outcomes)}",
        *(f"  {label:32}{value}" for label, value in rows.items()),
        sep="\n",
    )


def imread_seconds(file: Path) -> float:
    def once() -> float:
        started = time.perf_counter()
        cv2.imread(str(file))
        return time.perf_counter() - started

    return median(once() for _ in range(9))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=FOLDER)
    parser.add_argument("--yardstick", type=Path, help="give times in units of reading this photo")
    parser.add_argument("--verbose", action="store_true", help="list each imperfect reading")
    parser.add_argument("--light", choices=LIGHTS, default="day")
    args = parser.parse_args()
    cases = defaultdict[str, list[tuple[Answer, list[Path]]]](list)
    for file in sorted(args.folder.glob("*.json")):
        truth, photos = load(file), sorted(args.folder.glob(f"{file.stem}?.jpg"))
        cases["One photo"] += [(truth, [photo]) for photo in photos]
        cases["Two photos"] += [(truth, photos)] * bool(photos)
        films = args.folder.glob(f"{file.stem}.mp4") if args.light == "day" else ()
        cases["Film"] += [(truth, [film]) for film in films]
    if not cases:
        parser.error("no pictures: run `python -m benchmarks.physical.blockness` first")
    measure(*next(case for group in cases.values() for case in group))  # loads the models
    for title, group in cases.items():
        outcomes = [measure(truth, files, args.light) for truth, files in group]
        if outcomes:
            report(title, outcomes, args.yardstick and imread_seconds(args.yardstick))
        for each in outcomes if args.verbose else ():
            if not each.is_right or each.is_accused:
                print("   ", each)


if __name__ == "__main__":
    main()
