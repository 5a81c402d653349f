"""Checked access to parsed JSON, with errors that say where the fault is."""

import re
from dataclasses import dataclass
from typing import Any, NoReturn

from blocksight.engine.blockness.position import Hole
from blocksight.engine.errors import BlocksightError

# Several times any lake that fits a table; it bounds the work that one input can cause.
MAX_LAKE_SIDE = 64
# Below 0 lie the rows that arches hid when the holes were numbered, or that a kit lacks.
HOLE_RANGE = (-MAX_LAKE_SIDE, MAX_LAKE_SIDE - 1)
MAX_LEVEL = 20
MAX_COLOURS = 8
_COLOUR_NAME = re.compile(r"[^\W\d_][\w-]{0,23}")


@dataclass(frozen=True)
class Field:
    """A JSON value and the path to it. Each getter raises BlocksightError(`code`) on a misfit."""

    value: Any
    path: str
    code: str

    def refuse(self, expected: str) -> NoReturn:
        raise BlocksightError(self.code, f"{self.path} must be {expected}.")

    def __getitem__(self, key: str) -> "Field":
        if not isinstance(self.value, dict):
            self.refuse("an object in braces")
        return Field(self.value.get(key), f"{self.path}.{key}", self.code)

    @property
    def given(self) -> bool:
        return self.value is not None

    def items(self, most: int, least: int = 0) -> list["Field"]:
        if not isinstance(self.value, list | tuple) or not least <= len(self.value) <= most:
            count = most if least == most else f"{least} to {most}"
            self.refuse(f"a list of {count} entries")
        return [Field(item, f"{self.path}[{n}]", self.code) for n, item in enumerate(self.value)]

    def by_colour(self) -> dict[str, "Field"]:
        if not isinstance(self.value, dict) or len(self.value) > MAX_COLOURS:
            self.refuse(f"an object with at most {MAX_COLOURS} colours as its keys")
        keys = f"each key of {self.path}"
        return {Field(key, keys, self.code).colour(): self[key] for key in self.value}

    def whole(self, least: int, most: int) -> int:
        value = self.value
        if type(value) not in (int, float) or not least <= value <= most or value != int(value):
            self.refuse(f"a whole number from {least} to {most}")
        return int(value)

    def number(self, least: float, most: float) -> float:
        if type(self.value) not in (int, float) or not least <= self.value <= most:
            self.refuse(f"a number from {least:g} to {most:g}")
        return float(self.value)

    def text(self, longest: int) -> str:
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

    def hole(self) -> Hole:
        row, column = (part.whole(*HOLE_RANGE) for part in self.items(2, least=2))
        return row, column

    def rgb(self) -> tuple[int, int, int]:
        if not isinstance(self.value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", self.value):
            self.refuse('a colour such as "#f08020"')
        red, green, blue = bytes.fromhex(self.value[1:])
        return red, green, blue
