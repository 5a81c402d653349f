"""Simulated sets of each game: what can be done with their pieces, and a camera without fault."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Protocol

from blocksight.engine import blockness, blokus
from blocksight.engine.blockness import record as lake_record
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.engine.blockness.position import neighbours
from blocksight.engine.blockness.retell import retold
from blocksight.engine.blokus.bitboard import edge_neighbours
from blocksight.engine.blokus.follow.cell_odds import CellOdds
from blocksight.engine.blokus.follow.explain import explain
from blocksight.engine.blokus.moves import placements
from blocksight.engine.blokus.progress import FEW_PLACEMENTS
from blocksight.engine.blokus.record import Record
from blocksight.games.protocol import Look
from training.blockness import playout as blockness_playout
from training.blokus import playout as blokus_playout


class Set(Protocol):
    """A board is a list of moves, of that game's own type."""

    @property
    def name(self) -> str: ...

    @property
    def colours(self) -> Sequence[Any]:
        """In the order of play."""

    def legal_moves(self, board: Sequence[Any], colour: Any) -> Sequence[Any]: ...

    def is_skip_a_foul(self, board: Sequence[Any], colour: Any) -> bool:
        """Whether a referee can tell that the next player jumped in ahead of this colour."""

    def shows_end(self, board: Sequence[Any]) -> bool:
        """Whether a referee can tell that the game is over."""

    def misplaced(self, board: Sequence[Any], move: Any, rng: Random) -> Any:
        """The move's piece in a place where it is a foul, or None."""

    def slid(self, board: Sequence[Any], move: Any, rng: Random) -> Any:
        """The move's piece a little further along, legal or not, or None. `board` lacks it."""

    def place(self, move: Any) -> object: ...

    def counts(self, board: Sequence[Any]) -> Counter[str]:
        """Each colour's squares or segments."""

    def look(self, board: Sequence[Any]) -> Look: ...


@dataclass(frozen=True)
class Tiles:
    variant: blokus.Variant
    colours: Sequence[blokus.Colour]

    @property
    def name(self) -> str:
        return self.variant.name

    def legal_moves(self, board: Sequence[blokus.Move], colour: blokus.Colour) -> list[blokus.Move]:
        played = {move.piece for move in board if move.colour == colour}
        return blokus.legal_moves(
            blokus_playout.position_after(board, self.variant),
            colour,
            pieces=[piece for piece in blokus.PIECES if piece not in played],
            start=self.variant.conventional_starts[colour],
        )

    def is_skip_a_foul(self, board: Sequence[blokus.Move], colour: blokus.Colour) -> bool:
        return len(self.legal_moves(board, colour)) > FEW_PLACEMENTS

    def shows_end(self, board: Sequence[blokus.Move]) -> bool:
        return not any(self.legal_moves(board, c) for c in self.colours)

    def misplaced(
        self, board: Sequence[blokus.Move], move: blokus.Move, rng: Random
    ) -> blokus.Move | None:
        own = blokus_playout.position_after(board, self.variant).cells_of(move.colour)
        return self._over(edge_neighbours(own), board, move, rng)

    def slid(
        self, board: Sequence[blokus.Move], move: blokus.Move, rng: Random
    ) -> blokus.Move | None:
        return self._over(edge_neighbours(move.mask) & ~move.mask, board, move, rng)

    def place(self, move: blokus.Move) -> object:
        return move.cells

    def counts(self, board: Sequence[blokus.Move]) -> Counter[str]:
        return Counter(move.colour.value for move in board for _ in move.cells)

    def look(self, board: Sequence[blokus.Move]) -> Look:
        return _TilesLook(blokus_playout.position_after(board, self.variant))

    def _over(
        self, cells: int, board: Sequence[blokus.Move], move: blokus.Move, rng: Random
    ) -> blokus.Move | None:
        free = self.variant.board & ~blokus_playout.position_after(board, self.variant).occupied
        masks = placements(free, cells & free, [move.piece] if move.piece else [])
        return blokus.Move(move.colour, rng.choice(masks)) if masks else None


@dataclass(frozen=True)
class _TilesLook:
    position: blokus.Position

    def as_record(self) -> Record:
        return Record(self.position, is_followed=True)

    def explain(self, record: Record) -> Record:
        return explain(record, CellOdds.of(self.position))


@dataclass(frozen=True)
class Monsters:
    players: int
    has_kit: bool
    name = "blockness"
    kit = blockness.default_kit()

    @property
    def colours(self) -> Sequence[str]:
        return self.kit.colours[: self.players]

    def legal_moves(self, board: Sequence[blockness.Move], colour: str) -> list[blockness.Move]:
        rules = blockness.Rules(self.kit, self.players)
        return blockness.legal_moves(blockness_playout.position_after(board), colour, rules)

    def is_skip_a_foul(self, board: Sequence[blockness.Move], colour: str) -> bool:
        return self.has_kit

    def shows_end(self, board: Sequence[blockness.Move]) -> bool:
        if not self.has_kit:
            return len(board) == self.players * SEGMENTS_PER_COLOUR
        return not any(self.legal_moves(board, colour) for colour in self.colours)

    def misplaced(
        self, board: Sequence[blockness.Move], move: blockness.Move, rng: Random
    ) -> blockness.Move | None:
        beside = {
            near for each in board if each.colour == move.colour
            for hole in each.arch.holes for near in neighbours(hole)
        }  # fmt: skip
        steps = [(rng.randint(-5, 5), rng.randint(-5, 5)) for _ in range(10)]
        apart = (m for m in self._shifted(board, move, steps) if beside.isdisjoint(m.arch.holes))
        return next(apart, None)

    def slid(
        self, board: Sequence[blockness.Move], move: blockness.Move, rng: Random
    ) -> blockness.Move | None:
        return next(iter(self._shifted(board, move, rng.sample(neighbours((0, 0)), 4))), None)

    def place(self, move: blockness.Move) -> object:
        return move.arch.holes

    def counts(self, board: Sequence[blockness.Move]) -> Counter[str]:
        return Counter(move.colour for move in board)

    def look(self, board: Sequence[blockness.Move]) -> Look:
        return _LakeLook(
            blockness_playout.position_after(board), self.kit if self.has_kit else None
        )

    def _shifted(
        self, board: Sequence[blockness.Move], move: blockness.Move, steps: list[tuple[int, int]]
    ) -> list[blockness.Move]:
        taken, moves = blockness_playout.position_after(board).skyline.keys(), []
        for down, right in steps:
            near, far = ((row + down, column + right) for row, column in (move.near_foot, move.to))
            arch = replace(move.arch, holes=(near, far))
            if {near, far} <= self.kit.holes and taken.isdisjoint(arch.footprint):
                moves.append(replace(move, arch=arch, to=far))
        return moves


@dataclass(frozen=True)
class _LakeLook:
    position: blockness.Position
    kit: blockness.Kit | None

    def as_record(self) -> lake_record.Record:
        return lake_record.Record(self.position, kit=self.kit, memory=lake_record.Memory())

    def explain(self, record: lake_record.Record) -> lake_record.Record:
        since = {arch.holes: len(record.moves) for arch in self.position.arches}
        tracks = record.memory.tracks if record.memory else {}
        since |= {place: track.since for place, track in tracks.items()}
        tracks = {
            place: lake_record.Track(9, at, 1, 1, (0, 0, 0), 1) for place, at in since.items()
        }
        told = retold(record, self.position, since, ())
        return replace(told, memory=lake_record.Memory(tracks))


SETS: tuple[Set, ...] = (
    Tiles(blokus.DUO, blokus.DUO.colours),
    Monsters(2, has_kit=False),
    Tiles(blokus.CLASSIC, blokus.CLASSIC.colours),
    Monsters(2, has_kit=True),
    Tiles(blokus.CLASSIC, blokus.CLASSIC.colours[::2]),
    Monsters(3, has_kit=False),
)
