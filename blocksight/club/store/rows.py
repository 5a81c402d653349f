"""A game as a row of the database: its document, and what follows from that."""

import json
import sqlite3
import zlib

from blocksight.engine.errors import BlocksightError
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.saved import game_to_dict, summary_keys
from blocksight.model.stamps import fingerprint

# Two games may well open alike, but not go on so.
MIN_PIECES_TO_TELL = 10
SET_COLUMNS = (
    "played_at = :played_at, summary = :summary, document = :document, likeness = :likeness"
)


def columns_of(game: Game) -> dict[str, str | None]:
    is_telling = game.framing.corners and len(game.rules.pieces(game.record)) >= MIN_PIECES_TO_TELL
    likeness = is_telling and not game.is_distinct and game.rules.likeness(game.record)
    return {
        "played_at": game.played_at,
        "summary": json.dumps(summary_keys(game)),
        "document": json.dumps(game_to_dict(game)),
        "likeness": fingerprint(repr(likeness).encode()) if likeness else None,
    }


def judge_again(sql: sqlite3.Connection) -> None:
    """After an upgrade, so that every list shows the result that a game's own page does."""
    for (game_id,) in sql.execute("SELECT id FROM games").fetchall():
        query = "SELECT revision, document FROM games WHERE id = ?"
        revision, document = sql.execute(query, (game_id,)).fetchone()
        saved = json.loads(document)
        try:
            game = game_from_dict(saved)
        except BlocksightError:
            if saved.get("version") != 1:
                raise
            game = game_from_dict({**saved, "record": None})  # an import could put anything there
        row = columns_of(game)
        sql.execute(f"UPDATE games SET {SET_COLUMNS} WHERE id = :id", {**row, "id": game_id})
        sql.execute(
            "UPDATE revisions SET summary = ?, document = ? WHERE game_id = ? AND number = ?",
            (row["summary"], zlib.compress(str(row["document"]).encode()), game_id, revision),
        )
