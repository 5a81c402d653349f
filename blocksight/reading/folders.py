"""The photos in a folder, in the order in which they were taken."""

import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.model.stamps import midday
from blocksight.vision.film import FILM_SUFFIXES, filmed_at
from blocksight.vision.photo import SUFFIXES, taken_at

# Google Takeout puts a photo's time in a file beside it.
_NOTE_ENDINGS = (".supplemental-metadata.json", ".json")
# As 2022.10.19, 2022-10-19 or IMG_20221019_153000.
_DATE_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:[-._ ](\d\d?)[-._ ](\d\d?)(?!\d)|(\d\d)(\d\d))"
)


def photos_in(folder: Path, with_films: bool = False) -> list[Path]:
    """In natural order: move2 before move10. Hidden files and other kinds are left out."""
    with file_errors():
        files = [f for f in folder.iterdir() if not f.name.startswith(".") and f.is_file()]
    photos = [file for file in files if file.suffix.lower() in SUFFIXES]
    if with_films:  # but not the film that an iPhone keeps beside a Live Photo
        stems = {photo.stem for photo in photos}
        photos += [f for f in files if f.suffix.lower() in FILM_SUFFIXES and f.stem not in stems]
    if not photos:
        raise BlocksightError("no-photos", "The folder holds no photos. Check its name.")
    return sorted(photos, key=_natural)


def in_order_taken(photos: list[Path]) -> list[Path]:
    """By their tags. One without a time keeps its place after the photo before it."""
    times = [taken_at(photo) for photo in photos]
    last = min(filter(None, times), default=None)
    if last is None:
        return photos
    filled = [last := time or last for time in times]
    return [photos[at] for at in sorted(range(len(photos)), key=lambda at: filled[at])]


def date_of(photo: bytes | Path, file: str | Path) -> datetime | None:
    """When a photo was taken: by its own tags, a note beside its path, or a date in its name."""
    if taken := taken_at(photo) or filmed_at(photo):
        return taken
    for ending in _NOTE_ENDINGS if isinstance(file, Path) else ():
        with suppress(OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
            note = json.loads(Path(f"{file}{ending}").read_bytes())
            return datetime.fromtimestamp(int(note["photoTakenTime"]["timestamp"]), UTC)
    name = Path(file).name
    with suppress(ValueError):  # as Telegram saves: photo_7@14-03-2026_21-41-14.jpg
        return datetime.strptime(name.partition("@")[2][:19], "%d-%m-%Y_%H-%M-%S").astimezone()
    for match in _DATE_IN_NAME.finditer(name):
        with suppress(ValueError):
            return midday(date(*(int(part) for part in match.groups() if part)))
    return None


def _natural(file: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", file.stem.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], file.name
