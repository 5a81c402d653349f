"""Tables at which a referee follows the play: which game lies on each."""

import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from blocksight.club.store.database import Database
from blocksight.club.store.visitor import Visitor
from blocksight.engine.errors import BlocksightError
from blocksight.model.stamps import ago, new_id, now

KEEP_WITHOUT_GAME = timedelta(days=1)
MAX_LISTED = 12


@dataclass(frozen=True)
class StoredTable:
    id: str
    game_id: str | None = None
    """None until a board has been seen, and while its game is deleted."""
    revision: int | None = None
    """The game's."""
    is_left: bool = False
    """The players have left this game, and want to begin another."""


class Tables:
    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database, self._since = database, visitor.since

    def add(self) -> StoredTable:
        table = StoredTable(new_id())
        with self._database.writing() as sql:
            sql.execute("INSERT INTO tables (id, changed_at) VALUES (?, ?)", (table.id, now()))
        return table

    def get(self, table_id: str) -> StoredTable:
        with self._database.reading() as sql:
            row = sql.execute(
                "SELECT games.id, revision, is_left FROM tables "
                "LEFT JOIN games ON games.id = game_id AND deleted_at IS NULL "
                "WHERE tables.id = ? AND (games.id IS NULL OR begun_at >= ?)",
                (table_id, self._since),
            ).fetchone()
        if row is None:
            raise BlocksightError("not-found", "There is no such table. Start a new one.")
        return StoredTable(table_id, row["id"], row["revision"], bool(row["is_left"]))

    def seat(self, table_id: str, game_id: str) -> None:
        with self._database.writing() as sql:
            query = "UPDATE tables SET game_id = ?, is_left = 0, changed_at = ? WHERE id = ?"
            sql.execute(query, (game_id, now(), table_id))

    def leave_game(self, table_id: str, is_left: bool) -> None:
        with self._database.writing() as sql:
            self.get(table_id)
            sql.execute("UPDATE tables SET is_left = ? WHERE id = ?", (is_left, table_id))

    def of_game(self, game_id: str) -> str | None:
        with self._database.reading() as sql:
            row = sql.execute("SELECT id FROM tables WHERE game_id = ?", (game_id,)).fetchone()
        return str(row["id"]) if row else None

    def latest(self) -> list[dict[str, Any]]:
        """Each with its game's summary, the last one played at first."""
        with self._database.reading() as sql:
            rows = sql.execute(
                "SELECT tables.id, changed_at, game_id, summary FROM tables "
                "JOIN games ON games.id = game_id WHERE deleted_at IS NULL AND begun_at >= ? "
                "ORDER BY changed_at DESC LIMIT ?",
                (self._since, MAX_LISTED),
            ).fetchall()
        return [
            {
                "id": row["id"],
                "changed_at": row["changed_at"],
                "game": {"id": row["game_id"], **json.loads(row["summary"])},
            }
            for row in rows
        ]

    def erase_abandoned(self) -> None:
        with self._database.writing() as sql:
            query = "DELETE FROM tables WHERE game_id IS NULL AND changed_at < ?"
            sql.execute(query, (ago(KEEP_WITHOUT_GAME),))
