"""The ways in which two, three or four sides can share the four colours."""

from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Sides


def possible_seatings(record: Record) -> list[Sides]:
    """The likeliest first. There are none to choose from unless all four colours are played."""
    position, starts = record.position, record.variant.starts
    colours = [colour.value for colour in position.colours_on_board]
    if len(colours) < 4:
        return []
    seats = {
        colour.value: seat
        for colour in position.colours_on_board
        for seat, start in enumerate(starts)
        if position.cells_of(colour) & start
    }
    first, *others = colours

    def strangeness(partner: str) -> tuple[bool, bool]:
        """Turns go round the table and alternate, so a side's colours start opposite each other."""
        is_opposite = abs(seats.get(first, 9) - seats.get(partner, 9)) == 2
        return not is_opposite, partner != others[1]

    pairs = [
        ((first, partner), tuple(colour for colour in others if colour != partner))
        for partner in sorted(others, key=strangeness)
    ]
    threes = [tuple((c,) for c in colours if c != shared) for shared in reversed(colours)]
    return [tuple((colour,) for colour in colours), *pairs, *threes]
