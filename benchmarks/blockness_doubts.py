"""How often a count is wrong, by how near its doubt: python -m benchmarks.blockness_doubts [FOLDER]

FOLDER is as for `blockness_photos`. A count's margin is how much worse the best scene with another
count scores. Each photo is read alone, and with its partner.
"""

import argparse
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.blockness_photos import FOLDER
from blocksight import BlocksightError, load
from blocksight.vision.blockness.infer.position import COUNT_MARGIN, Known
from blocksight.vision.blockness.reader import numbered, view_all
from blocksight.vision.photo import load_photo

MARGINS = (1, 2, 3, COUNT_MARGIN, 6)


def outcomes(file: Path, photos: list[Path]) -> list[tuple[str, bool]]:
    """Each colour's margin, and whether its count is wrong. One that is misnamed is left out."""
    truth = load(file).played.record.position
    views = view_all([load_photo(photo) for photo in photos])
    inference = numbered(list(views.values()), None).infer(Known())
    read, margins = inference.position, dict[str | None, str]()
    for margin in reversed(MARGINS):
        margins |= {doubt.colour: f"under {margin}" for doubt in inference.count_doubts(margin)}
    return [
        (margins.get(c, "wider"), len(read.arches_of(c)) != len(truth.arches_of(c)))
        for c in read.colours
        if c in truth.colours
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=FOLDER)
    folder, counts = parser.parse_args().folder, Counter[tuple[str, bool]]()
    for file in sorted(folder.glob("*.json")):
        photos = sorted(folder.glob(f"{file.stem}?.jpg"))
        for chosen in filter(None, [*([photo] for photo in photos), photos]):
            with suppress(BlocksightError):
                counts.update(outcomes(file, chosen))
    for margin in sorted({margin for margin, _ in counts}):
        wrong = counts[margin, True]
        print(f"{margin:8} {wrong} wrong of {wrong + counts[margin, False]}")


if __name__ == "__main__":
    main()
