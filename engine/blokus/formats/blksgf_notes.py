"""What Pentobi's format has no place for, kept in one private property that it ignores.

`BS[version=1][turn=1][colours=red,blue,green,yellow][order=red,blue]...`, in true colours.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from blocksight.engine.blokus.formats.blksgf_games import Seating
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import ADVANCED, Options, parse_sides

PROPERTY = "BS"
VERSION = "1"


@dataclass(frozen=True)
class Notes:
    seating: Seating
    """From the file's view to the table's."""
    order: tuple[Colour, ...]
    options: Options
    names: Mapping[str, str] = field(default_factory=dict)
    board: str = ""
    """A digest of the board as it was written. If a game has been played on, it differs."""
    extras: Mapping[str, str] = field(default_factory=dict)
    """Any other entries, such as the game's id."""
    single_last: Mapping[str, bool] = field(default_factory=dict)


def format_notes(notes: Notes, variant: Variant) -> list[str]:
    options = notes.options
    entries = {
        "version": VERSION,
        "turn": str(notes.seating.quarters),
        "colours": ",".join(notes.seating.colours[colour] for colour in variant.colours),
        "order": ",".join(notes.order),
        "scoring": options.scoring,
        "sides": ",".join("+".join(side) for side in options.sides or ()),
        "single-last": ",".join(name for name, last in notes.single_last.items() if last),
        "single-not-last": ",".join(name for name, last in notes.single_last.items() if not last),
        "stopped": "yes" if options.stopped else "",
        "tiles": ",".join(f"{colour}:{name}" for colour, name in notes.names.items()),
        "board": notes.board,
        **notes.extras,
    }
    return [f"{key}={value}" for key, value in entries.items() if value]


def parse_notes(values: Sequence[str], variant: Variant) -> Notes | None:
    """None if the property is not ours: old SGF has one of that name. Raises BlocksightError."""
    entries = {key.strip(): value.strip() for key, _, value in (v.partition("=") for v in values)}
    if "version" not in entries:
        return None
    if entries.pop("version") != VERSION:
        raise BlocksightError("newer-format", "A newer blocksight wrote this record. Update it.")

    def words(key: str) -> list[str]:
        return [word.strip() for word in entries.pop(key, "").split(",") if word.strip()]

    colours = [variant.colour_named(word) for word in words("colours")] or list(variant.colours)
    order = tuple(dict.fromkeys(map(variant.colour_named, words("order")))) or tuple(colours)
    quarters = entries.pop("turn", "0")
    tiles = [word.partition(":") for word in words("tiles")]
    if sorted(colours) != sorted(variant.colours) or quarters not in ("0", "1", "2", "3"):
        raise BlocksightError("bad-record", f"The {PROPERTY} property is damaged. Remove it.")
    options = Options(
        scoring=entries.pop("scoring", ADVANCED),
        sides=parse_sides(entries.pop("sides", None)),
        stopped=entries.pop("stopped", "") == "yes",
    )
    said = dict.fromkeys(words("single-not-last"), False)
    said |= dict.fromkeys(words("single-last"), True)
    seating = Seating(int(quarters), dict(zip(variant.colours, colours, strict=True)))
    names = {variant.colour_named(c).value: name for c, _, name in tiles if name.isalpha()}
    return Notes(seating, order, options, names, entries.pop("board", ""), entries, said)
