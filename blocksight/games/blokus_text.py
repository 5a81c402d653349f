"""The Blokus part of the text report: the board and each colour's standing."""

from string import ascii_lowercase
from textwrap import wrap

from blocksight.answer import Answer
from blocksight.engine.blokus import Colour
from blocksight.engine.blokus.formats.textgrid import DOUBT_MARK, FOUL_MARK
from blocksight.engine.blokus.judge import Standing

_CAN_MOVE = {True: "yes", False: "no", None: "unsure"}
_LINE_WIDTH = 80


def describe(answer: Answer) -> list[str]:
    lines = _board(answer)
    if answer.colours:
        lines += ["", *_standings(answer)]
    return lines


def _board(answer: Answer) -> list[str]:
    """With the cell names that messages use. `check` reads it back as a text grid."""
    grid = answer.grid or []
    marks = {cell: FOUL_MARK for each in answer.violations if each.certain for cell in each.cells}
    marks |= dict.fromkeys(answer.uncertain, DOUBT_MARK)
    lines = ["   " + " ".join(ascii_lowercase[: len(grid)])]
    for row, letters in enumerate(grid):
        cells = (letter + marks.get((row, column), " ") for column, letter in enumerate(letters))
        lines.append(f"{len(grid) - row:2} {''.join(cells)}".rstrip())
    key = [f"{Colour(colour).letter} is {name}" for colour, name in answer.tile_names.items()]
    meanings = {FOUL_MARK: "follows a cell of a foul", DOUBT_MARK: "follows a cell to check"}
    key += [f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in marks.values()]
    return [*lines, f"   ({'; '.join(key)})"] if key else lines


def _standings(answer: Answer) -> list[str]:
    heading = "Colour  Score  Squares  Can move  "
    lines = [heading + "Pieces left"]
    for colour, standing in answer.colours.items():
        assert isinstance(standing, Standing)
        left = standing.pieces_left
        pieces = "cannot tell" if left is None else " ".join(left) or "none"
        first, *more = wrap(pieces, _LINE_WIDTH - len(heading))
        lines.append(
            f"{answer.name_of(colour):<7} {standing.score:>5}  {standing.squares:>7}  "
            f"{_CAN_MOVE[standing.can_move]:<8}  {first}"
        )
        lines += [" " * len(heading) + line for line in more]
    return lines
