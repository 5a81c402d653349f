"""A record for people: the lake from above and the standings, as text and as a drawing."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from blocksight.engine.blockness import Hole, default_kit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.engine.blockness.kit import holes_of
from blocksight.engine.blockness.record import Record
from blocksight.engine.blockness.standing import Standing
from blocksight.engine.verdict import Verdict
from blocksight.model.drawing import FAINT, INK, Box, Drawing, Label, paint_and_ink

# Two of the real set's colours are not known.
MORE_COLOURS = ("red", "yellow", "pink", "white", "blue", "brown")
_KEY = "a foot is its colour's letter and its height; @ head, ~ tail, ! foul, ? check"


def describe(record: Record, verdict: Verdict) -> list[str]:
    if not verdict.colours:
        return []
    letters = _letters(sorted({*verdict.colours, *record.position.colours}))
    lines = _standings(verdict, letters)
    if record.position.arches:
        lines += ["", *_lake(record, verdict, letters), f"   ({_KEY})"]
    if verdict.finished is None:
        lines += [
            "",
            "If nobody can move, add --final. To have that checked, `calibrate` your set.",
        ]
    return lines


def drawing(record: Record) -> Drawing:
    """From above. Each arch has its level on its feet, with H for the head and T for the tail."""
    position, lake = record.position, _holes(record) or default_kit().holes
    rows, columns = (
        range(min(0, *a), max(a) + 1) for a in zip(*lake, *position.skyline, strict=True)
    )

    def place(hole: Hole) -> tuple[float, float]:
        return hole[1] - columns.start + 1.5, hole[0] - rows.start + 1.5

    shapes: list[Box | Label] = [Box(*place(hole), 0.2, 0.2, 0.1, FAINT) for hole in sorted(lake)]
    shapes += [Label(place((0, column))[0], 0.5, str(column), 0.45) for column in columns]
    shapes += [Label(0.5, place((row, 0))[1], str(row), 0.45) for row in rows]
    for arch in sorted(position.arches, key=lambda arch: arch.height):
        (left, top), (right, bottom) = map(place, arch.holes)
        (paint, ink), girth = paint_and_ink(arch.colour), max(0.4, 0.9 - 0.06 * arch.height)
        size = right - left + girth, bottom - top + girth
        shapes.append(Box((left + right) / 2, (top + bottom) / 2, *size, girth / 2, paint, INK))
        ends = {hole: end.name[0] for end, hole in position.ends_of(arch.colour).items()}
        for foot in arch.holes:
            shapes.append(Label(*place(foot), f"{ends.get(foot, '')}{arch.height}", 0.36, ink))
    return Drawing(len(columns) + 1.5, len(rows) + 1.5, tuple(shapes))


def page_facts(name: str) -> dict[str, Any]:
    kit = default_kit()
    return {
        "colours": kit.colours,
        "more_colours": MORE_COLOURS,
        "lake": kit.lake,
        "segments": SEGMENTS_PER_COLOUR,
    }


def _holes(record: Record) -> frozenset[Hole]:
    return record.kit.holes if record.kit else holes_of(record.lake or ())


def _letters(colours: Sequence[str]) -> dict[str, str]:
    letters: dict[str, str] = {}
    for colour in colours:
        free = (each for each in colour.upper() + ascii_uppercase if each not in letters.values())
        letters[colour] = next(free, "#")
    return letters


def _lake(record: Record, verdict: Verdict, letters: dict[str, str]) -> list[str]:
    """Bars are drawn lowest first, so that at a crossing the higher one shows."""
    position = record.position
    drawn = dict.fromkeys(_holes(record), " .")
    for arch in sorted(position.arches, key=lambda arch: arch.height):
        along_row = arch.holes[0][0] == arch.holes[1][0]
        drawn |= dict.fromkeys(arch.spanned, "---" if along_row else " |")
    for arch in position.arches:
        drawn |= dict.fromkeys(arch.holes, f"{letters[arch.colour]}{arch.height}")
    fouls = [hole for violation in verdict.violations for hole in violation.cells]
    marked = {"~": position.tails.values(), "@": position.heads.values(), "!": fouls}
    for mark, holes in {**marked, "?": verdict.uncertain}.items():
        drawn |= {hole: drawn.get(hole, " .").rstrip("-").ljust(2) + mark for hole in holes}
    rows, columns = (range(min(0, *axis), max(axis) + 1) for axis in zip(*drawn, strict=True))
    blank = "" if _holes(record) else " ."
    lines = ["   " + "".join(f"{column:2}  " for column in columns)]
    for row in rows:
        lines.append(f"{row:2} " + "".join(f"{drawn.get((row, c), blank):4}" for c in columns))
    return [line.rstrip() for line in lines]


def _standings(verdict: Verdict, letters: dict[str, str]) -> list[str]:
    """A column is left out unless it is known for every colour."""
    standings = [each for each in verdict.colours.values() if isinstance(each, Standing)]
    can_move = {True: "yes", False: "no", None: None}
    columns: dict[str, list[object]] = {
        "Segments": [each.segments for each in standings],
        "Left over": [each.left_over for each in standings],
        "Head height": [each.head_height for each in standings],
        "Can move": [can_move[each.can_move] for each in standings],
    }
    known = {title: cells for title, cells in columns.items() if None not in cells}
    lines = ["  Colour " + "".join(f"  {title}" for title in known)]
    for at, colour in enumerate(verdict.colours):
        cells = "".join(f"  {known[title][at]!s:>{len(title)}}" for title in known)
        lines.append(f"{letters[colour]} {colour:<7}{cells}")
    return lines
