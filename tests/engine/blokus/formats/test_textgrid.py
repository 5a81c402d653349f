import json
from random import Random

import pytest

from blocksight import load
from blocksight.engine.blokus import DUO, to_cells
from blocksight.engine.blokus.formats.textgrid import parse_grid
from blocksight.engine.errors import BlocksightError
from training.blokus.playout import playout, position_after

POSITION = position_after(playout(Random(5))[:14])
ROWS = POSITION.rows()
PLAIN = "\n".join(ROWS)
DUO_POSITION = position_after(playout(Random(5), DUO), DUO)
WORDS = {"B": "Blue", "Y": "yellow", "R": "red", "G": "GREEN", ".": "white"}


def each_row(write):
    return "\n".join(write(number, row) for number, row in enumerate(ROWS))


AS_TYPED = {
    "lower case": PLAIN.lower(),
    "W for empty": PLAIN.replace(".", "W"),
    "W and dots": PLAIN.replace("..", "w."),
    "dashes": PLAIN.replace(".", "-"),
    "zeros": PLAIN.replace(".", "0"),
    "autocorrected dots": PLAIN.replace("...", "\N{HORIZONTAL ELLIPSIS}"),
    "BOM and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "title and blank lines": "Sunday, by Roy\n" + "-" * 20 + "\n\n" + PLAIN.replace("\n", "\n\n"),
    "title of colour words": "Blue, Yellow, Red, Green\n" + PLAIN + "\nRed won... by 3",
    "spaces": each_row(lambda _, row: "  " + " ".join(row) + " "),
    "commas": each_row(lambda _, row: ", ".join(row) + ","),
    "quotes and semicolons": "sep=;\n" + each_row(lambda _, row: ";".join(f'"{c}"' for c in row)),
    "empty spreadsheet rows": "," * 19 + "\n" + each_row(lambda _, row: ",".join(row)),
    "blank cells": each_row(lambda _, row: "\t".join(row).replace(".", "")),
    "words": each_row(lambda _, row: ",".join(WORDS[cell] for cell in row)),
    "numbered": "abcdefghijklmnopqrst\n" + each_row(lambda n, row: f"{20 - n:2} {row} {20 - n}"),
    "numbered from 0": each_row(lambda number, row: f"{number}: {row}"),
    "comments": each_row(lambda number, row: f"{row}  # row {number}"),
    "Markdown": "|-" * 20 + "|\n" + each_row(lambda _, row: f"| {' | '.join(row)} |"),
    "Python lists": each_row(lambda _, row: f"{list(row)},"),
    "a margin": ",,\n" + each_row(lambda _, row: ",," + ",".join(row)),
    "a title over blank cells": "Sunday"
    + "," * 19
    + "\n"
    + each_row(lambda _, row: ",".join(row).replace(".", "")),
    "spare columns": each_row(lambda _, row: ",".join(row).replace(".", "") + ",,,"),
    "trimmed rows": each_row(lambda _, row: "\t".join(row).replace(".", "").rstrip("\t")),
    "a notes column": each_row(lambda _, row: ",".join(row) + ",by Roy and Ann"),
    "a blank line in a numbered sheet": each_row(
        lambda n, row: f"{20 - n}," + ",".join(row).replace(".", "") + "\n,,," * (n == 3)
    ),
    "headed from t to a": "tsrqponmlkjihgfedcba\n" + each_row(lambda _, row: row[::-1]),
    "from the far side": ",".join(" tsrqponmlkjihgfedcba\n")
    + each_row(lambda n, _: f"{n + 1}," + ",".join(ROWS[19 - n][::-1]).replace(".", "")),
    "one line": json.dumps(ROWS),
}


@pytest.mark.parametrize("form", AS_TYPED)
def test_a_grid_reads_the_same_however_it_is_typed(form):
    assert parse_grid(AS_TYPED[form]).position == POSITION


@pytest.mark.parametrize(
    ("letters", "names"),
    [
        ("BY.", {}),
        ("BYW", {}),
        ("POW", {"blue": "purple", "yellow": "orange"}),
        ("BW.", {"blue": "black", "yellow": "white"}),
    ],
)
def test_duo_takes_the_letters_of_its_own_colours(letters, names):
    table = parse_grid("\n".join(DUO_POSITION.rows()).translate(str.maketrans("BY.", letters)))
    assert (table.position, table.names) == (DUO_POSITION, names)


def test_a_question_mark_is_a_doubtful_cell():
    assert to_cells(parse_grid("?" + PLAIN[1:]).doubtful) == ((0, 0),)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Title\nX" + PLAIN[1:], "Line 2 holds 'X'"),
        (PLAIN[:-1], "Line 20 has 19 cells"),
        ("\n".join(ROWS[1:]), "needs 20 rows but has 19"),
        ("\n".join(["-" * 20, *ROWS[1:]]), "needs 20 rows but has 19"),
        ("\n".join(["," * 19, *map(",".join, ROWS[1:])]), "needs 20 rows but has 19"),
        (PLAIN + "\n" + PLAIN, "has 40"),
        ("R" + "\n".join(DUO_POSITION.rows())[1:], "Line 1 holds 'R'"),
        ("Dear diary", "No grid found"),
    ],
    ids=range(8),
)
def test_a_faulty_grid_is_refused_with_the_cause(text, says):
    with pytest.raises(BlocksightError, match=says):
        parse_grid(text)


def test_a_grid_that_could_lie_in_several_places_of_a_sheet_says_so():
    with pytest.raises(BlocksightError, match="where"):
        parse_grid("\n".join(["," * 23] * 2 + [",,,B" + "," * 20] + ["," * 23] * 21))


def test_notes_beside_a_sheet_are_passed_over_but_not_one_inside_the_board():
    rows = position_after(playout(Random(3))).rows()
    lines = [",".join(cell.strip(".") for cell in row) + ",Blue went first" for row in rows]
    assert parse_grid("\n".join(lines)).position.rows() == rows
    lines[9] = lines[9].replace(",,", ",Big gap,", 1)
    with pytest.raises(BlocksightError, match="Line 10 holds 'BIG GAP'"):
        parse_grid("\n".join(lines))
    with pytest.raises(BlocksightError, match="Line 10 holds '#N/A'"):
        parse_grid("\n".join(lines).replace("Big gap", "#N/A"))


def test_the_sheets_that_people_saved_read_alike(shared):
    grids = [load(file).grid for file in (shared / "cases").glob("sheet-*")]
    assert len(grids) == 4
    assert grids == grids[:1] * 4
