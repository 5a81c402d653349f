"""How well Block Ness photos are read: `python -m benchmarks.blockness_photos`.

The pictures come from `python -m benchmarks.physical.blockness`. Each is read alone, and each
game's two views are read together, with no kit unless --with-kit is given.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from blocksight.answer import Answer
from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import Arch, Hole, Position, kit_from_dict
from blocksight.engine.blockness.formats.positions import position_from_dict
from blocksight.engine.errors import BlocksightError
from blocksight.games import Options, game_named
from blocksight.reading import read_views

FOLDER = Path(".cache/blockness-physical")
# An arch counts as visible when one of the views shows this share of its centre line.
VISIBLE_SHARE = 0.5

Change = tuple[int, int, int]
"""Quarter turns, then rows down and columns right."""


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    visible: int
    exact: int = 0
    refused: bool = False
    counts_right: bool = False
    winner_right: bool = False
    warned: bool = False
    accused: bool = False

    @property
    def right(self) -> bool:
        return self.counts_right and self.winner_right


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
    return replace(arch, holes=(first, last))


def as_levels_seen(arches: Sequence[Arch]) -> list[Arch]:
    """Without a kit, heights are ranks among the levels on the lake."""
    levels = sorted({arch.height for arch in arches})
    return [replace(arch, height=levels.index(arch.height) + 1) for arch in arches]


def measure(truth: dict[str, Any], views: list[Any], folder: Path, with_kit: bool) -> Outcome:
    true = position_from_dict(truth)
    arches = list(true.arches) if with_kit else as_levels_seen(true.arches)
    visible = {
        arch
        for number, arch in enumerate(arches)
        if max(view["visible"][number] for view in views) >= VISIBLE_SHARE
    }
    name = "+".join(view["photo"] for view in views)
    profile = Profile(kit=kit_from_dict(truth["true_kit"]) if with_kit else None)
    started = time.perf_counter()
    try:
        answer = read_views([folder / view["photo"] for view in views], profile=profile)
    except BlocksightError:
        answer = None
    outcome = Outcome(name, time.perf_counter() - started, len(visible))
    if answer is None or answer.game != "blockness":
        return replace(outcome, refused=answer is None, warned=answer is None)
    expected = game_named("blockness").judge(truth, Options())
    read = position_from_dict(dict(answer.board))
    change = frame_change(true, read)
    return replace(
        outcome,
        exact=len(visible.intersection(moved_arch(arch, change) for arch in read.arches)),
        counts_right=_counts(answer) == _counts(expected),
        winner_right=answer.winners == expected.winners,
        warned=answer.provisional,
        accused=answer.legal is False,
    )


def _counts(answer: Answer) -> dict[str, int]:
    return {colour: standing.score for colour, standing in answer.colours.items()}


def report(title: str, outcomes: list[Outcome]) -> None:
    def share(count: int, total: int = len(outcomes)) -> str:
        return f"{count} of {total} ({count / total:.1%})"

    rows = {
        "counts and winner right": share(sum(each.right for each in outcomes)),
        "winner right": share(sum(each.winner_right for each in outcomes)),
        "visible arches exact": share(
            sum(each.exact for each in outcomes), sum(each.visible for each in outcomes)
        ),
        "wrong winner, no warning": sum(not (e.winner_right or e.warned) for e in outcomes),
        "wrong count, no warning": sum(not (e.counts_right or e.warned) for e in outcomes),
        "legal game accused": sum(each.accused for each in outcomes),
        "right, but provisional": sum(each.right and each.warned for each in outcomes),
        "refused": sum(each.refused for each in outcomes),
        "seconds, median and most": f"{median(each.seconds for each in outcomes):.2f}, "
        f"{max(each.seconds for each in outcomes):.2f}",
    }
    print(title, *(f"  {label:26} {value}" for label, value in rows.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--games", type=int, nargs=2, default=(0, 1000), metavar=("FROM", "BEFORE"))
    parser.add_argument("--with-kit", action="store_true", help="give the reader the true kit")
    parser.add_argument("--verbose", action="store_true", help="list each imperfect reading")
    args = parser.parse_args()
    numbered = {int(f.stem.removeprefix("game-")): f for f in args.folder.glob("game-*.json")}
    files = [numbered[number] for number in range(*args.games) if number in numbered]
    if not files:
        parser.error("no pictures: run `python -m benchmarks.physical.blockness` first")
    truths = [json.loads(file.read_text()) for file in files]
    measure(truths[0], truths[0]["views"][:1], args.folder, args.with_kit)  # loads the models
    cases = {
        "One photo": [(truth, [view]) for truth in truths for view in truth["views"]],
        "Two photos": [(truth, truth["views"]) for truth in truths],
    }
    for title, group in cases.items():
        outcomes = [measure(truth, views, args.folder, args.with_kit) for truth, views in group]
        report(title, outcomes)
        for each in outcomes if args.verbose else ():
            if not each.right or each.accused or each.exact < each.visible:
                print("   ", each)


if __name__ == "__main__":
    main()
