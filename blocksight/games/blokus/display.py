"""A record for people: the board and standings as text, and the clean board as a drawing."""

from string import ascii_lowercase
from textwrap import wrap
from typing import Any

from blocksight.engine.blokus import PIECES, VARIANTS, Colour, to_cells
from blocksight.engine.blokus.formats.textgrid import DOUBT_MARK, FOUL_MARK
from blocksight.engine.blokus.judge import Standing
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.verdict import Verdict
from blocksight.model.drawing import FAINT, PAPER, Box, Drawing, Label, paint_and_ink

_CAN_MOVE = {True: "yes", False: "no", None: "unsure"}
_LINE_WIDTH = 80


def describe(record: Record, verdict: Verdict) -> list[str]:
    lines = _board(record, verdict)
    if verdict.colours:
        lines += ["", *_standings(verdict)]
    return lines


def _board(record: Record, verdict: Verdict) -> list[str]:
    """With the cell names that messages use. `check` reads it back as a text grid."""
    grid = record.position.rows()
    marks = {cell: FOUL_MARK for each in verdict.violations if each.certain for cell in each.cells}
    marks |= dict.fromkeys(to_cells(record.doubtful), DOUBT_MARK)
    lines = ["   " + " ".join(ascii_lowercase[: len(grid)])]
    for row, letters in enumerate(grid):
        cells = (letter + marks.get((row, column), " ") for column, letter in enumerate(letters))
        lines.append(f"{len(grid) - row:2} {''.join(cells)}".rstrip())
    key = [f"{Colour(colour).letter} is {name}" for colour, name in verdict.tile_names.items()]
    meanings = {FOUL_MARK: "follows a cell of a foul", DOUBT_MARK: "follows a cell to check"}
    key += [f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in marks.values()]
    return [*lines, f"   ({'; '.join(key)})"] if key else lines


def _standings(verdict: Verdict) -> list[str]:
    heading = "Colour  Score  Squares  Can move  "
    lines = [heading + "Pieces left"]
    for colour, standing in verdict.colours.items():
        assert isinstance(standing, Standing)
        left = standing.pieces_left
        pieces = "cannot tell" if left is None else " ".join(left) or "none"
        first, *more = wrap(pieces, _LINE_WIDTH - len(heading))
        lines.append(
            f"{verdict.name_of(colour):<7} {standing.score:>5}  {standing.squares:>7}  "
            f"{_CAN_MOVE[standing.can_move]:<8}  {first}"
        )
        lines += [" " * len(heading) + line for line in more]
    return lines


def page_facts(name: str) -> dict[str, Any]:
    return {
        "colours": VARIANTS[name].colours,
        "starts": to_cells(VARIANTS[name].any_start),
        "pieces": {piece.name: piece.shape for piece in PIECES},
    }


def drawing(record: Record) -> Drawing:
    """Each tile has its colour's letter, for a printer with only black."""
    size, shapes = record.variant.size, list[Box | Label]()
    for at in range(size):
        shapes += [Label(at + 1.5, y, ascii_lowercase[at], 0.5) for y in (0.5, size + 1.5)]
        shapes += [Label(x, at + 1.5, str(size - at), 0.5) for x in (0.5, size + 1.5)]
        shapes += [Box(column + 1.5, at + 1.5, 1, 1, 0, PAPER) for column in range(size)]
    starts = record.variant.diagonals[0] if record.variant.starts_opposite else 0
    for row, column in to_cells(
        0 if record.position.occupied else sum({*record.starts.values()}) or starts
    ):
        shapes.append(Box(column + 1.5, row + 1.5, 0.4, 0.4, 0.2, FAINT))
    for colour in record.variant.colours:
        name = tile_name(colour, record.names)
        paint, ink = paint_and_ink(name)
        for row, column in to_cells(record.position.cells_of(colour)):
            shapes.append(Box(column + 1.5, row + 1.5, 0.94, 0.94, 0.12, paint))
            shapes.append(Label(column + 1.5, row + 1.5, name[0].upper(), 0.45, ink))
    return Drawing(size + 2, size + 2, tuple(shapes))
