"""From a file of any kind that holds a position to that position's JSON form."""

import codecs
import json
import re
import sys
from pathlib import Path
from typing import Any

from blocksight.engine.blokus.formats.blksgf_reader import read_blksgf
from blocksight.engine.blokus.formats.sgf import looks_like_sgf
from blocksight.engine.blokus.formats.textgrid import parse_grid
from blocksight.engine.errors import BlocksightError
from blocksight.games.blokus_json import table_to_dict
from blocksight.games.blokus_records import replay_to_dict

STANDARD_INPUT = "-"
# Hundreds of saved answers, or forty times Pentobi's largest opening book.
MAX_FILE_BYTES = 1_000_000
# More real answers than fit in such a file.
MAX_POSITIONS = 1000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# At the start of a line: a title, a comment or a Markdown fence may stand above it.
_JSON_START = re.compile(r"^[ \t]*+(\[\s*+)?\{", re.MULTILINE)
_SPACE = re.compile(r"\s*")
_PHOTO_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp", re.DOTALL)


def load_positions(source: str | Path) -> list[dict[str, Any]]:
    """As `parse_positions`, from a path or "-". Also raises `not-found` and `unreadable`."""
    try:
        if source == STANDARD_INPUT:
            return parse_positions(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
        with Path(source).open("rb") as file:
            return parse_positions(file.read(MAX_FILE_BYTES + 1))
    except FileNotFoundError:
        raise BlocksightError("not-found", "There is no such file. Check the name.") from None
    except OSError as error:
        reason = "It is a folder" if isinstance(error, IsADirectoryError) else error.strerror
        raise BlocksightError("unreadable", f"The file cannot be read. {reason}.") from None


def parse_positions(content: bytes) -> list[dict[str, Any]]:
    """A text grid, a .blksgf record or JSON, told apart by content.

    There is at least one position; the saved output of several photos has more.
    """
    positions = _positions_in(_decode(content))
    if len(positions) > MAX_POSITIONS:
        raise BlocksightError(
            "too-large", f"The file holds over {MAX_POSITIONS:,} positions. Split it."
        )
    return positions


def _positions_in(text: str) -> list[dict[str, Any]]:
    json_start = _JSON_START.search(text)
    if looks_like_sgf(text[: json_start.start()] if json_start else text):
        return [replay_to_dict(replay) for replay in read_blksgf(text)]
    if json_start:
        return _json_objects(text, json_start.start())
    return [table_to_dict(parse_grid(text))]


def _decode(content: bytes) -> str:
    if _PHOTO_START.match(content):
        raise BlocksightError("not-text", "This is a photo. Use `blocksight read` for photos.")
    if len(content) > MAX_FILE_BYTES:
        raise BlocksightError(
            "too-large", f"The file is over {MAX_FILE_BYTES // 10**6} MB: too large for a position."
        )
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if content.startswith(mark)), "utf-8")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")  # Windows, and SGF's default Latin-1
    if "\0" in text:
        raise BlocksightError("not-text", "This is not a text file. Save it as plain text or CSV.")
    text = text.lstrip("\ufeff").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    if not text.strip():
        raise BlocksightError("empty-file", "The file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _json_objects(text: str, at: int) -> list[dict[str, Any]]:
    """One object, several after each other, or a list of them."""
    decoder, objects = json.JSONDecoder(), []
    text = text.rstrip().rstrip("`").rstrip()
    try:
        while at < len(text):
            space = _SPACE.match(text, at)
            value, at = decoder.raw_decode(text, space.end() if space else at)
            objects += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        problem = f"Line {error.lineno}, column {error.colno} is not valid JSON ({error.msg})."
        raise BlocksightError("bad-json", problem) from None
    except (RecursionError, ValueError):
        problem = "The JSON is nested too deeply, or holds an endless number. Save it again."
        raise BlocksightError("bad-json", problem) from None
    if not all(isinstance(value, dict) for value in objects):
        raise BlocksightError("bad-json", "Each position must be a JSON object, in braces.")
    return objects
