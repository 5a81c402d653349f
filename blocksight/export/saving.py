"""Writing files. Each is marked as ours, and only a file so marked is ever replaced."""

import re
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from blocksight.engine.errors import BlocksightError
from blocksight.export.formats import MARK, content_of, marked, mime_types
from blocksight.export.writing import check_writable, whole_file
from blocksight.games import AUTO, candidates
from blocksight.model.game import Game

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
# The mark in a picture's tags, an SVG's comment or a record's AP; or the start of our JSON.
_OURS = re.compile(
    MARK.encode() + rb'|AP\[blocksight:|\A\{"schema": \d+, "source": .*"saved": ', re.S
)
_MAX_BYTES_SEARCHED = 64 << 20


def save_game(
    game: Game, file: Path, source: str | None = None, jpegs: Sequence[bytes] = ()
) -> None:
    """In the format that the name ends with. Raises `bad-option`, `not-ours` or `io-error`."""
    write(file, content_of(game, _extension(file), None, jpegs, source))


def check_output(file: Path, choice: str = AUTO) -> None:
    """Before the work starts: raises what saving a game of this kind there is bound to raise."""
    known = dict.fromkeys(each for name in candidates(choice) for each in mime_types(name))
    if _extension(file) not in known:
        endings = ", ".join(f".{each}" for each in known)
        raise BlocksightError("bad-option", f"{file.name} must end in one of: {endings}.")
    check_replaceable(file)


def save_picture(file: Path, picture: Image.Image) -> None:
    kind = Image.registered_extensions()[file.suffix.lower()]
    write(file, marked(picture, kind, quality=92, compress_level=2))


def check_replaceable(file: Path) -> None:
    """Raises `not-ours` if something is there that blocksight did not write; or `io-error`."""
    check_writable(file)
    try:
        with file.open("rb") as stream:
            content = stream.read(_MAX_BYTES_SEARCHED)
    except OSError:
        return  # it is not there
    if content and not _OURS.search(content):
        raise BlocksightError(
            "not-ours",
            f"{file} is there already, and blocksight will not overwrite a file that it did not "
            "write. Use another name.",
        )


def write(file: Path, content: bytes) -> None:
    check_replaceable(file)
    with whole_file(file) as stream:
        stream.write(content)


def _extension(file: Path) -> str:
    return file.suffix.lower().lstrip(".")
