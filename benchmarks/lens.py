"""Does a profile undo a strong barrel lens? python -m benchmarks.lens [FOLDER]

The lens is learnt from the first picture alone, and the others are read with and without it.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.distortions import bend
from benchmarks.labelled import labelled_photos, read_and_mark, summary
from benchmarks.limits import as_picture
from benchmarks.physical.blokus import FOLDER
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.vision.photo import load_photo

BARRELS = (0.5, 0.9, 1.5)
PICTURES = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=FOLDER)
    boards = (photo for photo in labelled_photos(parser.parse_args().folder) if photo.grid)
    # Only pictures that read exactly without the lens, so that the lens alone is measured.
    readable = (photo for photo in boards if read_and_mark(photo.photo, photo.grid).exact)
    photos = [photo for photo, _ in zip(readable, range(PICTURES + 1), strict=False)]
    for barrel in BARRELS:
        first, *bent = (
            bend(as_picture(each), barrel, np.random.default_rng()).bgr for each in photos
        )
        learnt = Profile(lens=learn_lens([load_photo(first)], Profile()))
        for name, profile in (("no profile", Profile()), (f"{learnt.lens}", learnt)):
            marks = [
                read_and_mark(bgr, p.grid, profile) for bgr, p in zip(bent, photos[1:], strict=True)
            ]
            print(f"barrel {barrel}, {name:20}{summary(marks)}")


if __name__ == "__main__":
    main()
