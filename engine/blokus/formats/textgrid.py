"""A board as people type it, paste it or save it from a spreadsheet."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from string import ascii_uppercase

from blocksight.engine.blokus.bitboard import from_cells
from blocksight.engine.blokus.position import EMPTY, Position
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.variant import DUO, DUO_TILE_NAMES, VARIANTS, Colour
from blocksight.engine.errors import BlocksightError

UNKNOWN = "?"
# The text report puts these after a cell's letter.
DOUBT_MARK, FOUL_MARK = "*", "!"

# A grid with titles and notes has a few dozen lines, and the widest row is all colour words.
MAX_CHARACTERS = 100_000

# A line this near a row's length is a mistyped row, not a title.
_LIKELY_MISCOUNT = 2
# A line with fewer of its characters being cells is prose.
_LEAST_SHARE_OF_CELLS = 0.75

_SIZES = sorted(variant.size for variant in VARIANTS.values())
_DUO_LETTERS = {"P": "purple", "K": "black", "O": "orange", "W": "white"}
_WORDS = {colour.name: colour.letter for colour in Colour}
_WORDS |= {name.upper(): letter for letter, name in _DUO_LETTERS.items()}
_TILES = "BYRGPKO" + UNKNOWN
_DOTS, _DASHES, _BLANKS = ".W0\N{MIDDLE DOT}", "-_", ""

_BLANK_FIELDS = re.compile(r"([,;\t]) *\1")
# A spreadsheet's errors, such as #N/A and #REF!, are no comments.
_COMMENT = re.compile(r"(#(?!N/A|[A-Z/0]+[!?])|//).*")
_PACKAGING = re.compile(r"[\[\]\"'`=\u2018\u2019\u201c\u201d\u200b\ufeff]")
_ROW_LABEL = re.compile(
    r"^\W{0,3}(?:ROW ?)?(?:[1-9][0-9]?|0[1-9]|0(?=[.:)]\s))[.:)]?(?=[\s,;|]|[A-Z])"
)
# A word with a character that no cell has. It may follow a whole row.
_NOTE = re.compile(rf"^(?=\S\S).*[^\s{_TILES}{_DOTS}{DOUBT_MARK}{FOUL_MARK}_-]")
_TOKEN = re.compile(r"[^\s,;|]+")
_CELL = re.compile(rf"(.)([{DOUBT_MARK}{FOUL_MARK}]?)")


@dataclass(frozen=True)
class _Row:
    line: int
    marks: list[str]
    """One for each cell: a character, perhaps with a mark of the report after it."""


def parse_grid(text: str) -> Record:
    """Raises `bad-grid`, naming the line at fault, or `too-large`.

    A grid writes its empty cells in one way: as dots, as dashes or as blank fields. So a ruled
    line or an empty spreadsheet row never passes for a row of a grid written with dots.
    """
    if len(text) > MAX_CHARACTERS:
        raise BlocksightError(
            "too-large", f"A text grid has at most {MAX_CHARACTERS:,} characters. Is this one?"
        )
    lines = [
        _PACKAGING.sub("", _COMMENT.sub("", line))
        for line in unicodedata.normalize("NFKC", text).upper().splitlines()
    ]
    failures = []
    is_sheet = sum(bool(_BLANK_FIELDS.search(line)) for line in lines) >= _SIZES[0] / 2
    for empties in (_DOTS, _DASHES, _BLANKS):
        rows: list[_Row] = []
        try:
            rows = _typed_rows(lines, empties) if empties else _sheet_rows(lines)
            return _to_record(rows, empties, lines)
        except BlocksightError as error:
            has_empties = any(mark in empties for row in rows for mark in row.marks)
            failures.append(((has_empties if empties else is_sheet, len(rows)), error))
    raise max(failures, key=lambda failure: failure[0])[1]


def _typed_rows(lines: list[str], empties: str) -> list[_Row]:
    """The lines made mostly of cells. Titles, column headings and notes are not."""
    rows = []
    for number, line in enumerate(lines, 1):
        marks = _marks(line)
        known = sum(mark[0] in _TILES + empties for mark in marks)
        if known >= _SIZES[0] / 2 and known >= _LEAST_SHARE_OF_CELLS * len(marks):
            rows.append(_Row(number, marks))
    if len(rows) == 1:  # perhaps the whole grid on one line
        line_number, marks = rows[0].line, rows[0].marks
        for size in _SIZES:
            if len(marks) == size * size:
                return [_Row(line_number, marks[at : at + size]) for at in range(0, size**2, size)]
    return _without_zero_label(rows)


def _marks(line: str) -> list[str]:
    tokens = _TOKEN.findall(_ROW_LABEL.sub("", line.strip()))
    if tokens and tokens[-1].isdecimal() and tokens[-1].strip("0"):  # a label on the right
        tokens.pop()
    marks: list[str] = []
    for at, token in enumerate(tokens):
        if len(marks) in _SIZES and _NOTE.search(" ".join(_WORDS.get(t, t) for t in tokens[at:])):
            break
        marks += [match[0] for match in _CELL.finditer(_WORDS.get(token, token))]
    return marks


def _without_zero_label(rows: list[_Row]) -> list[_Row]:
    """Rows numbered from 0: that label looks like an empty cell."""
    if len(rows) > 1 and rows[0].marks[0] == "0" and len(rows[0].marks) == len(rows[1].marks) + 1:
        return [_Row(rows[0].line, rows[0].marks[1:]), *rows[1:]]
    return rows


def _sheet_rows(lines: list[str]) -> list[_Row]:
    """A spreadsheet whose empty cells are blank. The board is the square that holds every tile."""
    separator = max(",;\t", key="".join(lines).count)
    by_line = {
        number: [_WORDS.get(field.strip(), field.strip()) or " " for field in fields]
        for number, fields in enumerate(csv.reader(lines, delimiter=separator), 1)
    }
    line_numbers = _without_gaps(by_line)
    sheet = [by_line[number] for number in line_numbers]
    # Column headings have a letter that is no tile's. Titles and notes are longer than a letter.
    is_grid = [all(len(f) > 1 or f in f"{_TILES}W " or f.isdecimal() for f in row) for row in sheet]
    tiles = [
        (row, column)
        for row, fields in enumerate(sheet)
        for column, field in enumerate(fields)
        if is_grid[row] and field in [*_TILES, "W"]
    ]
    if not tiles:
        return []
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*tiles, strict=True))
    is_duo = max(len(rows), len(columns)) <= DUO.size and not any(
        sheet[row][column] in "RG" for row, column in tiles
    )
    numbered = [row for row in rows if sheet[row][:1] and sheet[row][0].isdecimal()]
    usable = [
        r
        for r, row in enumerate(sheet)
        if is_grid[r]
        and row
        and row[0].isdecimal() == bool(numbered)
        and (r in rows or not any(field[1:] and not field.isdecimal() for field in row))
    ]
    width = max(len(sheet[row]) for row in rows)
    size = DUO.size if is_duo and min(len(usable), width) < _SIZES[-1] else _SIZES[-1]
    # Along each axis, the tiles must span the board, or else the sheet must end where it does.
    if len(rows) < size:
        rows = range(usable[0], usable[-1] + 1)
    if len(columns) < size:
        columns = range(bool(numbered), width)
    if (len(rows), len(columns)) != (size, size):
        raise _bad(
            "It is not clear where the board lies in this sheet. Put '.' in each empty cell."
        )
    padded = ((line_numbers[row], sheet[row] + [" "] * columns.stop) for row in rows)
    return [_Row(line, fields[columns.start : columns.stop]) for line, fields in padded]


def _without_gaps(sheet: dict[int, list[str]]) -> list[int]:
    """The lines that may be rows. A blank one is a row of empty cells only where rows have no
    numbers, and are cut short after their last tile."""
    labelled = sum(row[0].isdecimal() for row in sheet.values() if row) >= _SIZES[0]
    is_padded = any(row[-1] == " " for row in sheet.values() if row[1:])
    return [
        number
        for number, row in sheet.items()
        if "".join(row).strip() or not (labelled or (is_padded and not row[1:]))
    ]


def _to_record(rows: list[_Row], empties: str, lines: list[str]) -> Record:
    if not rows:
        raise _bad("No grid found. Write 20 rows of 20 cells (14 for Duo) in B, Y, R, G and '.'.")
    size = min(_SIZES, key=lambda size: abs(size - len(rows[len(rows) // 2].marks)))
    rows = _without_margins(rows, size)
    meaning, names = _alphabet(rows, size, empties)
    for row in rows:
        cells = (mark.rstrip(DOUBT_MARK + FOUL_MARK) or mark for mark in row.marks)
        if stranger := next((cell[:24] for cell in cells if cell not in meaning), None):
            letters = "B, Y" if size == DUO.size else "B, Y, R, G"
            raise _bad(f"Line {row.line} holds {stranger!r}. Use {letters}, and '.' for empty.")
        if len(row.marks) != size:
            raise _bad(f"Line {row.line} has {len(row.marks)} cells. Each row needs {size}.")
    if len(rows) != size:
        raise _bad(
            f"The grid needs {size} rows but has {len(rows)}, "
            f"from line {rows[0].line} to line {rows[-1].line}."
        )
    rows = _as_headed(rows, lines)
    position = Position.from_rows(["".join(meaning[m[0]] for m in row.marks) for row in rows])
    doubtful = from_cells(
        (index, column)
        for index, row in enumerate(rows)
        for column, mark in enumerate(row.marks)
        if mark[0] == UNKNOWN or mark[1:] == DOUBT_MARK
    )
    return Record(position, names=names, unsure=doubtful)


def _as_headed(rows: list[_Row], lines: list[str]) -> list[_Row]:
    """With column a on the left, if the headings run backwards. If the row numbers then rise, the
    board was written down from its far side."""
    backwards = ascii_uppercase[: len(rows)][::-1]
    if not any(backwards in "".join(_TOKEN.findall(line)) for line in lines):
        return rows
    top, bottom = (re.match(r"\D*(\d{0,2})", lines[row.line - 1]) for row in (rows[0], rows[-1]))
    is_rising = top and bottom and int(top[1] or 0) < int(bottom[1] or 0)
    return [_Row(row.line, row.marks[::-1]) for row in (rows[::-1] if is_rising else rows)]


def _without_margins(rows: list[_Row], size: int) -> list[_Row]:
    """Drop surplus lines above and below that only look like cells, such as a rule of dots."""
    for end in (0, -1):
        while len(rows) > size and abs(len(rows[end].marks) - size) > _LIKELY_MISCOUNT:
            rows = rows[:-1] if end else rows[1:]
    return rows


def _alphabet(rows: list[_Row], size: int, empties: str) -> tuple[dict[str, str], dict[str, str]]:
    """What each character means, and the tile names that a Duo grid's letters imply."""
    meaning = dict.fromkeys((empties or " ") + UNKNOWN, EMPTY)
    if size != DUO.size:
        return meaning | {colour.letter: colour.letter for colour in Colour}, {}
    used = {mark[0] for row in rows for mark in row.marks}
    # W is white only in a grid that has another mark for empty, and no other second colour.
    w_is_white = used & (meaning.keys() - {"W", UNKNOWN}) and not used & {"Y", "O"}
    names = {}
    for letter, name in _DUO_LETTERS.items():
        if letter in used and (letter != "W" or w_is_white):
            names[DUO_TILE_NAMES[name]] = name
            meaning[letter] = Colour(DUO_TILE_NAMES[name]).letter
    if "white" in names.values():
        names.setdefault(Colour.BLUE.value, "black")
    return meaning | {colour.letter: colour.letter for colour in DUO.colours}, names


def _bad(message: str) -> BlocksightError:
    return BlocksightError("bad-grid", message)
