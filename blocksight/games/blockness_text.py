"""The Block Ness part of the text report: the lake from above, and each colour's standing."""

from collections.abc import Sequence
from string import ascii_uppercase

from blocksight.answer import Answer
from blocksight.engine.blockness import Hole, Move
from blocksight.engine.blockness.formats.positions import position_from_dict
from blocksight.engine.blockness.judge import Standing
from blocksight.engine.blockness.kit import NO_HOLE

_CAN_MOVE = {True: "yes", False: "no", None: "unsure"}
_KEY = "a foot is its colour's letter and its height; @ head, ~ tail, ! foul, ? check"


def move_text(move: Move) -> str:
    (near_row, near_column), (row, column) = move.near_foot, move.to
    return f"{near_row},{near_column}-{row},{column} height {move.arch.height} {move.end}"


def describe(answer: Answer) -> list[str]:
    if not answer.colours:
        return []
    letters = _letters(list(answer.colours))
    return [*_lake(answer, letters), f"   ({_KEY})", "", *_standings(answer, letters)]


def _letters(colours: Sequence[str]) -> dict[str, str]:
    letters: dict[str, str] = {}
    for colour in colours:
        free = (each for each in colour.upper() + ascii_uppercase if each not in letters.values())
        letters[colour] = next(free, "#")
    return letters


def _lake(answer: Answer, letters: dict[str, str]) -> list[str]:
    """Bars are drawn lowest first, so that at a crossing the higher one shows."""
    position = position_from_dict(dict(answer.board))
    drawn: dict[Hole, str] = {
        (row, column): " ."
        for row, marks in enumerate(answer.board.get("lake", ()))
        for column, mark in enumerate(marks)
        if mark != NO_HOLE
    }
    for arch in sorted(position.arches, key=lambda arch: arch.height):
        along_row = arch.holes[0][0] == arch.holes[1][0]
        drawn |= dict.fromkeys(arch.spanned, "---" if along_row else " |")
    for arch in position.arches:
        drawn |= dict.fromkeys(arch.holes, f"{letters[arch.colour]}{arch.height}")
    fouls = [hole for violation in answer.violations for hole in violation.cells]
    marked = {"~": position.tails.values(), "@": position.heads.values(), "!": fouls}
    for mark, holes in {**marked, "?": answer.uncertain}.items():
        drawn |= {hole: drawn.get(hole, " .").rstrip("-").ljust(2) + mark for hole in holes}
    rows, columns = (range(min(0, *axis), max(axis) + 1) for axis in zip(*drawn, strict=True))
    blank = "" if "lake" in answer.board else " ."
    lines = ["   " + "".join(f"{column:2}  " for column in columns)]
    for row in rows:
        lines.append(f"{row:2} " + "".join(f"{drawn.get((row, c), blank):4}" for c in columns))
    return [line.rstrip() for line in lines]


def _standings(answer: Answer, letters: dict[str, str]) -> list[str]:
    lines = ["  Colour   Segments  Head height  Can move"]
    for colour, standing in answer.colours.items():
        assert isinstance(standing, Standing)
        lines.append(
            f"{letters[colour]} {colour:<8} {standing.segments:>8}  "
            f"{standing.head_height or 'unsure':>11}  {_CAN_MOVE[standing.can_move]}"
        )
    scores = [side.score for side in answer.sides]
    if scores.count(max(scores)) > 1:
        lines.append("The most segments are tied, so the highest head decides.")
    if answer.board["kit"] is None:
        lines.append("Pieces, zones and who can move are checked once you `calibrate` your set.")
    return lines
