"""Positions drawn as small text grids."""

from blocksight.engine.blokus import CLASSIC, Move, Position, from_cells
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.blokus.record import Record

# Blue with all 21 pieces. No piece depends on the single square in one; in the other some do.
SINGLE_AT_AN_END = """
    BBBBB.B..BBB.BBB.BB.
    .....BBBB..BB.BB...B
    ..BBB....B...B..BBBB
    B.B.B.B..BB..B......
    BB.B..B.BB..BBB.B..B
    .BB.BBB...B....BBB.B
    B..B...BB.BBB...B.BB
    BB.BB..BB...B.......
    B...B....B...BBBB...
    .BBB.....BB.........
"""
SINGLE_AS_A_LINK = """
    BBBBB..B.BBBB.BB..BB
    .....BBBB...B.B.BBB.
    B.BBB.....BB.BB....B
    B.B.B.B..BBB...B...B
    .B...BB.B....BBB.BBB
    ..B.BB..BBB.B.B.....
    .BBB..B.B..BBB.BBBB.
    ..B.BBB..BB........B
    BB.......BB.......BB
    .BB...BBB...........
"""


def draw(picture, variant=CLASSIC):
    """The top left of a board. `?` is a doubtful empty cell, a small letter a doubtful tile."""
    lines = picture.split()
    rows = [line.ljust(variant.size, ".") for line in lines + [""] * (variant.size - len(lines))]
    doubtful = from_cells(
        (row, column)
        for row, line in enumerate(lines)
        for column, mark in enumerate(line)
        if mark == "?" or mark.islower()
    )
    position = Position.from_rows([row.upper().replace("?", ".") for row in rows])
    return Record(position, unsure=doubtful)


def move(colour, cells, variant=CLASSIC):
    return Move(colour, parse_cells(cells, variant))


def lay(variant=CLASSIC, **cells_by_colour):
    """`lay(blue="a20,b20", red="t1")`."""
    position = Position.empty(variant)
    for name, cells in cells_by_colour.items():
        position = position.painted(variant.colour_named(name), parse_cells(cells, variant))
    return position
