"""A live table of the web app whose camera sees Blokus pieces perfectly, at no cost in pixels."""

from dataclasses import replace

from blocksight.club.store import Cause
from blocksight.engine.blokus import CLASSIC, Colour, Move
from blocksight.engine.blokus.bitboard import from_cells
from blocksight.engine.blokus.follow.cell_odds import CellOdds
from blocksight.engine.blokus.follow.explain import explain
from blocksight.engine.blokus.record import Record
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.model.pending import after_look, as_it_lies, lifted
from training.blokus.playout import position_after


class SeenTable:
    def __init__(self, store, variant=CLASSIC, table_id=None, **details):
        self.store, self.variant, self.pieces = store, variant, ()
        record = Record(position_after((), variant), is_followed=True)
        game = replace(Game(game_named(variant.name), record), **details)
        self.id, self.stored = table_id or store.tables.add().id, store.games.add(game)
        self.path = f"/api/v1/tables/{self.id}"
        store.tables.seat(self.id, self.stored.id)

    def show(self, *pieces):
        stored, self.pieces = self.stored, pieces
        if self.store.games.revision(stored.id) != stored.revision:
            stored = self.store.games.get(stored.id)
        known = stored.game if lifted(stored.game) else as_it_lies(stored.game)
        record = explain(known.record, CellOdds.of(position_after(pieces, self.variant)))
        self.stored = self.store.games.update(stored, after_look(stored.game, record), Cause.MOVE)

    def lay(self, *moves):
        for move in moves:
            self.show(*self.pieces, move)


def move_of(offer):
    return Move(Colour(offer["colour"]), from_cells(map(tuple, offer["cells"])))
