"""Does a copy of a photo give the same answer? python -m benchmarks.copies FOLDER

Each labelled photo is turned, shrunk, recompressed, tinted, darkened and saved in other formats.
"""

import argparse
import io
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from benchmarks import distortions
from benchmarks.labelled import Labelled, Marks, labelled_photos, read_and_mark, summary
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import load_photo

# For each EXIF orientation, how the upright picture is stored.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT, 3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM, 5: Image.Transpose.TRANSPOSE, 6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE, 8: Image.Transpose.ROTATE_270,
}  # fmt: skip
ANGLES = (7, 23, 45, 90, 118, 180, 251, 316)


def saved_as(bgr: Bgr, file_format: str, orientation: int = 1) -> bytes:
    pillow_heif.register_heif_opener()
    image, exif, file = Image.fromarray(bgr[..., ::-1]), Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    if orientation in STORED_AS:
        image = image.transpose(STORED_AS[orientation])
    quick = {"enc_params": {"preset": "ultrafast"}} if file_format == "HEIF" else {}
    image.save(file, file_format, exif=exif.tobytes(), **quick)
    return file.getvalue()


def copies(bgr: Bgr, rng: np.random.Generator) -> Iterator[tuple[str, Bgr | bytes]]:
    picture = distortions.Picture(bgr, np.zeros((4, 2)), 0)
    for degrees in ANGLES:
        yield "turned", distortions.turn(picture, degrees + rng.uniform(-4, 4), rng).bgr
    small = picture.scaled(min(1, 800 / max(bgr.shape)))
    yield "800 pixels", small.bgr
    yield "800 pixels, JPEG quality 50", distortions.recompress(small, 50, rng).bgr
    yield "JPEG quality 30", distortions.recompress(picture, 30, rng).bgr
    for loss in (0.15, 0.3):
        yield "warmer", distortions.warm(picture, loss, rng).bgr
        yield "cooler", distortions.cool(picture, loss, rng).bgr
        yield "darker", distortions.darken(picture, 1 - 2 * loss, rng).bgr
    for file_format in ("JPEG", "PNG", "WEBP", "HEIF"):
        yield (
            f"{file_format} with an EXIF turn",
            saved_as(small.bgr, file_format, int(rng.integers(2, 9))),
        )


def try_photo(numbered: tuple[int, Labelled]) -> list[tuple[str, Marks]]:
    number, photo = numbered
    made = copies(load_photo(photo.photo).bgr, np.random.default_rng(number))
    return [(kind, read_and_mark(copy, photo.grid)) for kind, copy in made]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    photos = labelled_photos(parser.parse_args().folder)
    boards: dict[str, list[Marks]] = defaultdict(list)
    others: list[Marks] = []
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as workers:
        for photo, results in zip(photos, workers.map(try_photo, enumerate(photos)), strict=True):
            for kind, marks in results:
                (boards[kind] if photo.grid else others).append(marks)
                is_right = marks.exact if photo.grid else marks.refused
                if not is_right or marks.accused or marks.stand_ins_missed:
                    print("missed:", photo.file.name, kind, marks)
    boards["all"] = [marks for of_kind in boards.values() for marks in of_kind]
    for kind, each in boards.items():
        print(f"{kind:30}{summary(each)}")
    print(f"copies of photos with no board: {sum(m.refused for m in others)}/{len(others)} refused")


if __name__ == "__main__":
    main()
