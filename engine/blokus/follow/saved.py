"""A followed game as JSON. Only what was seen is kept; turns and fouls are worked out again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from blocksight.engine.blokus.bitboard import Bitboard, bit, from_cells, to_cells
from blocksight.engine.blokus.follow.course import Course
from blocksight.engine.blokus.follow.progress import Act
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour


def course_to_dict(course: Course) -> dict[str, Any]:
    return {
        "start": course.start.rows(),
        "batches": [
            [
                {
                    "colour": act.colour.value,
                    "placed": _list(act.placed),
                    "lifted": _list(act.lifted),
                }
                for act in batch
            ]
            for batch in course.batches
        ],
        "stand_ins": _list(course.out.paper),
        "tile_names": dict(course.out.names),
        "unsure": _list(course.unsure),
        "disputed": _list(course.disputed),
        "overruled": [
            {"cell": _list(cell)[0], "read_as": colour and colour.value}
            for cell, colour in course.overruled.items()
        ],
    }


def course_from_dict(saved: Mapping[str, Any]) -> Course:
    """For what `course_to_dict` wrote, and not for a user's input."""
    start = Position.from_rows(saved["start"])
    course = Course.starting(start, from_cells(saved["stand_ins"]), saved["tile_names"])
    batches = (
        tuple(
            Act(Colour(act["colour"]), from_cells(act["placed"]), from_cells(act["lifted"]))
            for act in batch
        )
        for batch in saved["batches"]
    )
    return replace(
        course.with_batches(batches),
        unsure=from_cells(saved["unsure"]),
        disputed=from_cells(saved["disputed"]),
        overruled={
            bit(*each["cell"]): each["read_as"] and Colour(each["read_as"])
            for each in saved["overruled"]
        },
    )


def _list(cells: Bitboard) -> list[list[int]]:
    return [list(cell) for cell in to_cells(cells)]
