"""The keys that every game's JSON position shares, checked. Each raises `bad-json`."""

from typing import TypeGuard

from blocksight.answer import Advice, Point
from blocksight.engine.errors import BlocksightError
from blocksight.engine.verdict import Cell
from blocksight.games.protocol import Json

# Far outside any photo; it also keeps out infinity and NaN, which JSON cannot carry.
_MAX_PIXEL = 1e6
_MAX_NAME_LETTERS = 20


def bad_field(key: str, expected: str) -> BlocksightError:
    return BlocksightError("bad-json", f'"{key}" must be {expected}.')


def is_list(value: object) -> TypeGuard[list[object] | tuple[object, ...]]:
    return isinstance(value, list | tuple)


def read_cells(data: Json, key: str) -> tuple[Cell, ...]:
    cells = data.get(key) or []
    if not is_list(cells) or not all(_is_pair(cell, int) for cell in cells):
        raise bad_field(key, "a list of [row, column]")
    return tuple((row, column) for row, column in data.get(key) or [])


def read_corners(data: Json) -> tuple[Point, ...] | None:
    corners = data.get("corners")
    if corners is None:
        return None
    if not (is_list(corners) and len(corners) == 4 and all(_is_pair(c, float) for c in corners)):
        raise bad_field("corners", "four [x, y] points, or null")
    return tuple((float(x), float(y)) for x, y in data["corners"])


def read_advice(data: Json) -> tuple[Advice, ...]:
    entries = data.get("advice") or []
    if not is_list(entries) or not all(has_texts(each, "code", "message") for each in entries):
        raise bad_field("advice", 'a list of {"code", "message"}')
    return tuple(Advice(each["code"], each["message"]) for each in data.get("advice") or [])


def read_tile_names(data: Json) -> dict[str, str]:
    names = data.get("tile_names") or {}
    if not isinstance(names, dict) or not all(
        isinstance(name, str) and name.isalpha() and len(name) <= _MAX_NAME_LETTERS
        for name in names.values()
    ):
        raise bad_field("tile_names", 'one word for each colour, like {"blue": "purple"}')
    return names


def has_texts(value: object, *keys: str) -> bool:
    return isinstance(value, dict) and all(isinstance(value.get(key), str) for key in keys)


def _is_pair(value: object, kind: type[float]) -> bool:
    if not (is_list(value) and len(value) == 2):
        return False
    return all(
        isinstance(number, (int, kind))
        and not isinstance(number, bool)
        and abs(number) < _MAX_PIXEL
        for number in value
    )
