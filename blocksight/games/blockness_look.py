"""The keys of a Block Ness answer that only serve to draw it: `levels` and `camera`."""

from typing import Any

from blocksight.engine.blockness import default_kit
from blocksight.engine.blockness.formats.fields import MAX_LAKE_SIDE, MAX_LEVEL, Field
from blocksight.engine.blockness.table import Table
from blocksight.games.protocol import Json

# Two of the real set's colours are not known.
MORE_COLOURS = ("red", "yellow", "pink", "white", "blue", "brown")
# Far outside any camera matrix; it keeps out infinity, which JSON cannot carry.
_MAX_ENTRY = 1e12


def drawing_facts() -> dict[str, Any]:
    """What a page falls back on for a game that is entered without a photo."""
    kit = default_kit()
    return {"colours": kit.colours, "more_colours": MORE_COLOURS, "lake": kit.lake}


def read_look(data: Json, table: Table) -> dict[str, Any]:
    """The keys as given, checked, and filled in for every level on the lake."""
    root = Field(dict(data), "position", "bad-position")
    look: dict[str, Any] = {"levels": _levels(root, table)}
    if root["camera"].given:
        look["camera"] = [
            [entry.number(-_MAX_ENTRY, _MAX_ENTRY) for entry in row.items(4, least=4)]
            for row in root["camera"].items(3, least=3)
        ]
    return look


def _levels(root: Field, table: Table) -> list[float]:
    """The top of each level in hole pitches. Levels that nothing gives rise evenly."""
    kit = table.kit or default_kit()
    tops = [height / kit.pitch_mm for height in kit.levels_mm]
    if root["levels"].given:
        tops = [top.number(0, MAX_LAKE_SIDE) for top in root["levels"].items(MAX_LEVEL)] or tops
    step = default_kit().top_in_pitches(2) - default_kit().top_in_pitches(1)
    while len(tops) < max((arch.height for arch in table.position.arches), default=0):
        tops.append(min(tops[-1] + step, MAX_LAKE_SIDE))
    return [round(top, 2) for top in tops]
