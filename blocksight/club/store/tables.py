"""Tables at which a referee follows the play: which game lies on each, and their names."""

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
# More games than a room plays in one evening.
_EVENING_GAMES = 300


@dataclass(frozen=True)
class StoredTable:
    id: str
    game_id: str | None = None
    """None until a board has been seen, and while its game is deleted."""
    revision: int | None = None
    """The game's."""
    is_left: bool = False
    """The players have left this game, and want to begin another."""
    name: str = ""
    """What its printed card says, if it has one."""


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
                "SELECT games.id, revision, is_left, name FROM tables "
                "LEFT JOIN games ON games.id = game_id AND deleted_at IS NULL "
                "WHERE tables.id = ? AND (games.id IS NULL OR begun_at >= ?)",
                (table_id, self._since),
            ).fetchone()
        if row is None:
            raise BlocksightError("not-found", "There is no such table. Start a new one.")
        return StoredTable(table_id, row["id"], row["revision"], bool(row["is_left"]), row["name"])

    def named(self) -> dict[str, str]:
        """The names by id, oldest first. Guests see them all, whatever game lies there."""
        with self._database.reading() as sql:
            return dict(sql.execute("SELECT id, name FROM tables WHERE name != '' ORDER BY rowid"))

    def rename(self, table_id: str, name: str) -> None:
        with self._database.writing() as sql:
            sql.execute("UPDATE tables SET name = ? WHERE id = ?", (name, table_id))

    def clear_unseen(self, table_id: str) -> None:
        """Take an earlier evening's game off a named table, so that this visitor can play there."""
        with self._database.writing() as sql:
            sql.execute(
                "UPDATE tables SET game_id = NULL, is_left = 0 WHERE id = ? AND name != '' "
                "AND (SELECT begun_at FROM games WHERE id = game_id) < ?",
                (table_id, self._since),
            )

    def offer(self, table_id: str) -> Any:
        """What `keep_offer` was last given."""
        with self._database.reading() as sql:
            row = sql.execute("SELECT offer FROM tables WHERE id = ?", (table_id,)).fetchone()
        return json.loads(row["offer"] or "null")

    def keep_offer(self, table_id: str, offer: object) -> None:
        """The move that the computer shows at a table, as JSON."""
        with self._database.writing() as sql:
            sql.execute("UPDATE tables SET offer = ? WHERE id = ?", (json.dumps(offer), table_id))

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
                "SELECT tables.id, name, changed_at, game_id, summary FROM tables "
                "JOIN games ON games.id = game_id WHERE deleted_at IS NULL AND begun_at >= ? "
                "ORDER BY changed_at DESC LIMIT ?",
                (self._since, MAX_LISTED),
            ).fetchall()
        return [
            {
                "id": row["id"],
                "name": row["name"],
                "changed_at": row["changed_at"],
                "game": {"id": row["game_id"], **json.loads(row["summary"])},
            }
            for row in rows
        ]

    def games_since(self, time: str) -> list[dict[str, Any]]:
        """Newest first: each game's `id`, `revision`, `place`, and the `table` that follows it."""
        with self._database.reading() as sql:
            rows = sql.execute(
                "SELECT games.id, revision, json_extract(summary, '$.place') AS place, "
                'tables.id AS "table" FROM games LEFT JOIN tables ON game_id = games.id '
                "WHERE games.rowid > (SELECT max(rowid) FROM games) - ? "
                "AND deleted_at IS NULL AND begun_at >= ? ORDER BY games.rowid DESC",
                (_EVENING_GAMES, max(time, self._since)),
            )
            return [*map(dict, rows)]

    def erase_abandoned(self) -> None:
        with self._database.writing() as sql:
            query = "DELETE FROM tables WHERE game_id IS NULL AND name = '' AND changed_at < ?"
            sql.execute(query, (ago(KEEP_WITHOUT_GAME),))
