"""Writing files. Each is marked as ours, and only a file so marked is ever replaced."""

import os
import re
from pathlib import Path

from PIL import Image

from blocksight.engine.errors import BlocksightError
from blocksight.export.formats import MARK, content_of, marked
from blocksight.model.game import Game
from blocksight.model.stamps import new_id

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
# The mark in a picture's tags, an SVG's comment or a record's AP; or the start of our JSON.
_OURS = re.compile(
    MARK.encode() + rb'|AP\[blocksight:|\A\{"schema": \d+, "source": .*"saved": ', re.S
)
_MAX_BYTES_SEARCHED = 64 << 20


def save_game(game: Game, file: Path, source: str | None = None) -> None:
    """In the format that the name ends with. Raises `bad-option`, `not-ours` or `io-error`."""
    write(file, content_of(game, file.suffix.lower().lstrip("."), source=source))


def save_picture(file: Path, picture: Image.Image) -> None:
    kind = Image.registered_extensions()[file.suffix.lower()]
    write(file, marked(picture, kind, quality=92, compress_level=2))


def check_replaceable(file: Path) -> None:
    """Raises `not-ours` if something is there that blocksight did not write."""
    try:
        with file.open("rb") as stream:
            content = stream.read(_MAX_BYTES_SEARCHED)
    except OSError:
        return  # it is not there, or writing will say what is wrong
    if content and not _OURS.search(content):
        raise BlocksightError(
            "not-ours",
            f"{file} is there already, and blocksight will not overwrite a file that it did not "
            "write. Use another name.",
        )


def write(file: Path, content: bytes) -> None:
    """The old file stays whole until the new one is."""
    check_replaceable(file)
    draft = file.with_name(f".{new_id()}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            if file.exists() and not os.access(file, os.R_OK | os.W_OK):
                raise PermissionError(0, "Permission denied")
            draft.write_bytes(content)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = f"{file} cannot be saved ({error.strerror}). Choose another place."
        raise BlocksightError("io-error", message) from None
