"""Checked access to parsed JSON, with errors that say where the fault is."""

import re
from dataclasses import dataclass
from typing import Any, NoReturn

from blocksight.engine.errors import BlocksightError
from blocksight.engine.verdict import Cell

# Several times any board that fits a table; it bounds the work that one input can cause.
MAX_BOARD_SIDE = 64
MAX_COLOURS = 8
MAX_MESSAGE_LENGTH = 1000
_COLOUR_NAME = re.compile(r"[^\W\d_][\w-]{0,23}")


@dataclass(frozen=True)
class Field:
    """A JSON value and the path to it. Each getter raises BlocksightError(`code`) on a misfit."""

    value: Any
    path: str = ""
    code: str = "bad-json"

    def refuse(self, expected: str) -> NoReturn:
        name = f'"{self.path}"' if self.path else "The JSON"
        raise BlocksightError(self.code, f"{name} must be {expected}.")

    def __getitem__(self, key: str) -> "Field":
        """A key of an object. Every key of null is null."""
        if self.given and not isinstance(self.value, dict):
            self.refuse("an object in braces")
        return Field((self.value or {}).get(key), f"{self.path}.{key}".lstrip("."), self.code)

    @property
    def given(self) -> bool:
        return self.value is not None

    def items(self, most: int, least: int = 0) -> list["Field"]:
        """A list's entries. Null is an empty list."""
        values = self.value if self.given else []
        if not isinstance(values, list | tuple) or not least <= len(values) <= most:
            count = most if least == most else f"{least} to {most}"
            self.refuse(f"a list of {count} entries")
        return [Field(item, f"{self.path}[{n}]", self.code) for n, item in enumerate(values)]

    def by_colour(self) -> dict[str, "Field"]:
        """An object's values, by the colours that are its keys. Null is an empty object."""
        values = self.value if self.given else {}
        if not isinstance(values, dict) or len(values) > MAX_COLOURS:
            self.refuse(f"an object with at most {MAX_COLOURS} colours as its keys")
        return {Field(key, f"{self.path} key", self.code).colour(): self[key] for key in values}

    def flag(self, default: bool = False) -> bool:
        if self.given and not isinstance(self.value, bool):
            self.refuse("true or false")
        return bool(self.value) if self.given else default

    def whole(self, least: int, most: int) -> int:
        value = self.value
        if type(value) not in (int, float) or not least <= value <= most or value != int(value):
            self.refuse(f"a whole number from {least} to {most}")
        return int(value)

    def number(self, least: float, most: float) -> float:
        if type(self.value) not in (int, float) or not least <= self.value <= most:
            self.refuse(f"a number from {least:g} to {most:g}")
        return float(self.value)

    def numbers(self, count: int, largest: float) -> tuple[float, ...]:
        return tuple(each.number(-largest, largest) for each in self.items(count, least=count))

    def text(self, longest: int = MAX_MESSAGE_LENGTH) -> str:
        value = self.value
        if not isinstance(value, str) or not 0 < len(value) <= longest or not value.isprintable():
            self.refuse(f"text of 1 to {longest} characters")
        return str(value)

    def one_of(self, *words: str) -> str:
        word = self.value.strip().lower() if isinstance(self.value, str) else ""
        if word not in words:
            self.refuse(" or ".join(f'"{each}"' for each in words))
        return word

    def colour(self) -> str:
        name = self.value.strip().lower() if isinstance(self.value, str) else ""
        if not _COLOUR_NAME.fullmatch(name):
            self.refuse('a colour\'s name in one word, such as "orange"')
        return name

    def cell(self, largest: int = MAX_BOARD_SIDE) -> Cell:
        """A [row, column]. Below 0 lie rows that were hidden when a lake's holes were numbered."""
        row, column = (part.whole(-largest, largest - 1) for part in self.items(2, least=2))
        return row, column

    def rgb(self) -> tuple[int, int, int]:
        if not isinstance(self.value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", self.value):
            self.refuse('a colour such as "#f08020"')
        red, green, blue = bytes.fromhex(self.value[1:])
        return red, green, blue
