"""The games in a file of any kind that is not a picture: JSON, or a game's own text formats."""

import json
import re
import sys
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.games import candidates, files_of
from blocksight.games.saved import game_from_answer, game_from_dict
from blocksight.model.game import Game
from blocksight.model.saved import SCHEMA

STANDARD_INPUT = "-"
# Hundreds of saved answers, or forty times Pentobi's largest opening book.
MAX_FILE_BYTES = 1_000_000
# More real answers than fit in such a file.
MAX_POSITIONS = 1000
# The app's own exports: one game with its photos, and a history of 100,000 games or so.
MAX_GAME_EXPORT_BYTES, MAX_HISTORY_BYTES = 40_000_000, 200_000_000
# Most games are shorter, so that a history is not copied a megabyte at a time.
_USUAL_GAME_LENGTH = 20_000

_CHARSET = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})\s*\]")
# At the start of a line: a title, a comment or a Markdown fence may stand above it.
_JSON_START = re.compile(r"^[ \t]*+(\[\s*+)?\{", re.MULTILINE)
_SGF_START = re.compile(r"\(\s*;")
_HISTORY_START = re.compile(r'\s*\{\s*"schema"\s*:\s*(\d{1,9})\s*,\s*"games"\s*:\s*\[')
_GAP = re.compile(r"[\s,]*")
_PICTURE_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....(WEBP|AVI )|....ftyp", re.DOTALL)


def read_file(source: str | Path) -> bytes:
    """From a path, or "-" for standard input. Raises `not-found` or `unreadable`."""
    with file_errors():
        if source == STANDARD_INPUT:
            return sys.stdin.buffer.read(MAX_HISTORY_BYTES + 1)
        with Path(source).open("rb") as file:
            return file.read(MAX_HISTORY_BYTES + 1)


def is_picture(content: bytes) -> bool:
    return bool(_PICTURE_START.match(content))


def parse_games(content: bytes) -> Iterator[tuple[Game, list[bytes]]]:
    """Each game in a file, which is told from its content, with its photos."""
    text = _decoded(content)
    if history := _HISTORY_START.match(text):
        yield from _history(text, history)
        return
    if len(content) > (MAX_GAME_EXPORT_BYTES if '"saved"' in text else MAX_FILE_BYTES):
        raise _too_large()
    if sum(map(text.count, "[{,")) > MAX_FILE_BYTES:  # only an export's photos may be large
        raise _too_large()
    start = _JSON_START.search(text)
    if start and not _SGF_START.search(text, 0, start.start()):
        for data in _json_objects(text, start.start()):
            if isinstance(data.get("games"), list):  # a history whose keys have been sorted
                yield from parse_games(
                    json.dumps({"schema": data.get("schema", 0), "games": data["games"]}).encode()
                )
            else:
                saved = data.get("saved")
                yield game_from_answer(data), _photos(saved if isinstance(saved, dict) else {})
        return
    games = next(filter(None, (files_of(name).parse(text) for name in candidates())))
    yield from ((game, []) for game in _few(games))


def _too_large() -> BlocksightError:
    return BlocksightError(
        "too-large", f"The file is over {MAX_FILE_BYTES // 10**6} MB: too large for a position."
    )


def _photos(saved: dict[str, Any]) -> list[bytes]:
    try:
        return [b64decode(photo, validate=True) for photo in saved.get("photos", [])]
    except (TypeError, ValueError):
        raise BlocksightError("bad-json", '"photos" must be as exported, in base64.') from None


def _few(positions: list[Any]) -> list[Any]:
    if len(positions) > MAX_POSITIONS:
        raise BlocksightError(
            "too-large", f"The file holds over {MAX_POSITIONS:,} positions. Split it."
        )
    return positions


def _decoded(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and photos do not need it

    if is_picture(content):
        raise BlocksightError("not-text", "This is a photo. Use `blocksight read` for photos.")
    if len(content) > MAX_HISTORY_BYTES:
        raise _too_large()
    named = [match[1].decode() for match in islice(_CHARSET.finditer(content[:MAX_FILE_BYTES]), 1)]
    text = (
        UnicodeDammit(content, user_encodings=[*named, "utf-8", "cp1252", "latin-1"]).unicode_markup
        or ""
    )
    if "\0" in text:
        raise BlocksightError("not-text", "This is not a text file. Save it as plain text or CSV.")
    text = text.lstrip("\ufeff").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    if not text.strip():
        raise BlocksightError("empty-file", "The file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _history(text: str, start: re.Match[str]) -> Iterator[tuple[Game, list[bytes]]]:
    """One game at a time, since a long history would not fit in memory as JSON values."""
    if int(start[1]) != SCHEMA:
        raise BlocksightError(
            "newer-format", f"This version reads only schema {SCHEMA}. Update blocksight."
        )
    for number, entry in enumerate(_values(text, start.end(), "]", MAX_FILE_BYTES), 1):
        try:
            if not isinstance(entry, dict):
                raise BlocksightError("bad-json", "It must be a JSON object, in braces.")
            yield game_from_dict(entry), _photos(entry)
        except BlocksightError as error:
            raise BlocksightError(error.code, f"Game {number}: {error.message}") from None


def _json_objects(text: str, at: int) -> list[dict[str, Any]]:
    """One object, several after each other, or a list of them."""
    values = _values(text.rstrip().rstrip("`"), at)
    objects = [each for value in values for each in (value if isinstance(value, list) else [value])]
    if not all(isinstance(value, dict) for value in objects):
        raise BlocksightError("bad-json", "Each position must be a JSON object, in braces.")
    return _few(objects)


def _values(text: str, at: int, until: str = "", longest: int = MAX_HISTORY_BYTES) -> Iterator[Any]:
    while (gap := _GAP.match(text, at)) and text[gap.end() : gap.end() + 1] != until:
        try:
            value, at = _value(text, gap.end(), longest)
        except json.JSONDecodeError as error:
            problem = f"Line {error.lineno}, column {error.colno} is not valid JSON ({error.msg})."
            raise BlocksightError("bad-json", f"{problem} Is the file cut off?") from None
        except (RecursionError, ValueError):
            problem = "The JSON is nested too deeply, or holds an endless number. Save it again."
            raise BlocksightError("bad-json", problem) from None
        yield value


def _value(text: str, at: int, longest: int) -> tuple[Any, int]:
    """The JSON value that starts at `at`, and where it ends. It is not read past `longest`."""
    decode = json.JSONDecoder().raw_decode
    try:
        with suppress(json.JSONDecodeError):
            value, length = decode(text[at : at + _USUAL_GAME_LENGTH])
            return value, at + length
        value, length = decode(text[at : at + longest])
    except json.JSONDecodeError as error:
        ran_out = error.pos > longest - _USUAL_GAME_LENGTH or "Unterminated" in error.msg
        if ran_out and at + longest < len(text):
            message = f"One game in this history is over {longest // 10**6} MB. Export it again."
            raise BlocksightError("too-large", message) from None
        raise json.JSONDecodeError(error.msg, text, at + error.pos) from None
    return value, at + length
