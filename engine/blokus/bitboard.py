"""Sets of cells as plain ints: cell (row, column) is bit `row * STRIDE + column`."""

from collections.abc import Iterable, Iterator

from blocksight.engine.verdict import Cell

Bitboard = int

# One more than the widest board. The spare column is never set, so a shift cannot wrap round.
STRIDE = 21


def bit(row: int, column: int) -> Bitboard:
    return 1 << (row * STRIDE + column)


def from_cells(cells: Iterable[Cell]) -> Bitboard:
    """The cells must be on the board; `Variant.bitboard` checks that."""
    board = 0
    for row, column in cells:
        board |= bit(int(row), int(column))  # int(): a NumPy integer would overflow
    return board


def to_cells(board: Bitboard) -> tuple[Cell, ...]:
    """In reading order."""
    return tuple(divmod(single.bit_length() - 1, STRIDE) for single in singles(board))


def to_lists(board: Bitboard) -> list[list[int]]:
    """As JSON has them."""
    return [list(cell) for cell in to_cells(board)]


def singles(board: Bitboard) -> Iterator[Bitboard]:
    """Each cell as a bitboard of its own, in reading order."""
    while board:
        lowest = board & -board
        yield lowest
        board ^= lowest


def edge_neighbours(board: Bitboard) -> Bitboard:
    """Cells that share an edge with one of `board`. May hold bits off the board."""
    return board << 1 | board >> 1 | board << STRIDE | board >> STRIDE


def corner_neighbours(board: Bitboard) -> Bitboard:
    """Cells that share just a corner with one of `board`. May hold bits off the board."""
    sideways = board << 1 | board >> 1
    return sideways << STRIDE | sideways >> STRIDE


def surroundings(board: Bitboard) -> Bitboard:
    """`board` and all that touches it by edge or corner. May hold bits off the board."""
    wide = board | board << 1 | board >> 1
    return wide | wide << STRIDE | wide >> STRIDE


def regions(board: Bitboard) -> list[Bitboard]:
    """The parts of `board` that hang together by edges: in a legal position, the pieces."""
    found = []
    while board:
        region = board & -board
        while (grown := region | edge_neighbours(region) & board) != region:
            region = grown
        found.append(region)
        board ^= region
    return found


def linked(seed: Bitboard, board: Bitboard) -> Bitboard:
    """The cells of `board` that can be reached from `seed` by edges and corners."""
    reached = seed & board
    while (grown := surroundings(reached) & board) != reached:
        reached = grown
    return reached


def chains(board: Bitboard) -> list[Bitboard]:
    """The parts of `board` that hang together by edges or corners: one, for a legal colour."""
    found = []
    while board:
        found.append(linked(board & -board, board))
        board ^= found[-1]
    return found
