"""Photos with their true grids, and how a reading measures up to one."""

import json
from base64 import b64decode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from blocksight import Answer, NoBoardError, read_photo
from blocksight.calibration.profile import Profile
from blocksight.vision.photo import PhotoSource

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".avif"}
NOT_A_TILE = "?"


@dataclass(frozen=True)
class Labelled:
    file: Path
    grid: list[str] | None  # None for a photo that must be refused
    corners: list[list[float]] | None

    @property
    def photo(self) -> Path | bytes:
        """A game's JSON export holds its own."""
        if self.file.suffix != ".json":
            return self.file
        return b64decode(json.loads(self.file.read_bytes())["saved"]["photos"][0])


@dataclass(frozen=True)
class Marks:
    refused: bool = False
    wrong: int = 0
    silent: int = 0  # wrong, and not flagged
    flagged: int = 0  # apart from stand-ins, which should be
    stand_ins_missed: int = 0
    accused: bool = False

    @property
    def exact(self) -> bool:
        return not self.refused and not self.wrong


def labelled_photos(folder: Path) -> list[Labelled]:
    """Each photo under `folder` that has an answer beside it as NAME.json, or an entry in a
    labels.json there or one folder up; and each game exported as JSON with its photo. Block Ness
    answers are left to their own benchmark."""
    index = next(
        (f for f in (folder / "labels.json", folder.parent / "labels.json") if f.exists()), None
    )
    labels = json.loads(index.read_bytes()) if index else {}
    found = []
    for file in sorted(folder.rglob("*")):
        beside, label = file.with_suffix(".json"), {}
        if file.suffix.lower() in PHOTO_SUFFIXES:
            label = (
                json.loads(beside.read_bytes()) if beside.exists() else labels.get(file.name, {})
            )
        elif file == beside and '"photos": ["' in (text := file.read_text("utf-8")):
            label = json.loads(text)  # a game that the web app exported
        if "grid" in label:
            grid = _with_stand_ins(label["grid"], label.get("stand_ins", ()))
            found.append(Labelled(file, grid, label.get("corners")))
        elif label.get("game") == "none":
            found.append(Labelled(file, None, None))
    return found


def read_and_mark(
    source: PhotoSource, truth: Sequence[str] | None, profile: Profile | None = None
) -> Marks:
    try:
        return mark_answer(read_photo(source, profile=profile), truth)
    except NoBoardError:
        return Marks(refused=True)


def mark_answer(answer: Answer, truth: Sequence[str] | None) -> Marks:
    return mark(answer.grid or [], truth, answer.uncertain, accused=answer.legal is False)


def mark(
    grid: Sequence[str],
    truth: Sequence[str] | None,
    uncertain: Iterable[tuple[int, int]] = (),
    accused: bool = False,
) -> Marks:
    """Against the best of the truth's four turns. The wrong game is wrong in every cell."""
    if truth is None or len(grid) != len(truth):
        cells = max(len(grid), len(truth or ()), 1) ** 2
        return Marks(wrong=cells, silent=cells, accused=accused)
    read = np.array([list(row) for row in grid])
    flagged = np.zeros(read.shape, bool)
    for cell in uncertain:
        flagged[cell] = True
    true = np.rot90(np.array([list(row) for row in truth]), best_turn(grid, truth))
    paper = true == NOT_A_TILE
    wrong = (read != true) & ~paper
    counts = [wrong, wrong & ~flagged, flagged & ~paper, paper & ~flagged]
    wrong_count, silent, flags, missed = (int(cells.sum()) for cells in counts)
    return Marks(False, wrong_count, silent, flags, missed, accused)


def best_turn(grid: Sequence[str], truth: Sequence[str]) -> int:
    """Quarter turns anticlockwise that bring `truth` closest to `grid`."""
    read, true = (np.array([list(row) for row in rows]) for rows in (grid, truth))
    return min(range(4), key=lambda turns: int((np.rot90(true, turns) != read).sum()))


def summary(marks: Sequence[Marks]) -> str:
    return (
        f"{sum(m.exact for m in marks):4}/{len(marks):<4} exact"
        f"{sum(m.refused for m in marks):4} refused"
        f"{sum(m.flagged > 0 for m in marks):4} with flags"
        f"{sum(m.silent > 0 for m in marks):4} with a wrong cell not flagged"
        f"{sum(m.accused for m in marks):4} accused"
    )


def _with_stand_ins(grid: Sequence[str], cells: Iterable[Sequence[int]]) -> list[str]:
    rows = [list(row) for row in grid]
    for row, column in cells:
        rows[row][column] = NOT_A_TILE
    return ["".join(row) for row in rows]
