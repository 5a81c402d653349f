"""Saving, changing, listing and deleting games."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from blocksight.engine.errors import BlocksightError
from blocksight.store.database import Database
from blocksight.store.document import GameDocument
from blocksight.store.photos import Photos, Picture, StoredPhoto
from blocksight.store.stamps import ago, new_id, now
from blocksight.store.totals import Totals

UNDO_DELETE_WITHIN = timedelta(days=30)
# Between batches of a long export, other requests get their turn at the database.
_BATCH = 200
_AFTER_EVERY_TIME = "~"

_NEWEST_FIRST = """
    FROM games WHERE deleted_at IS NULL AND (played_at, id) < (?, ?)
    ORDER BY played_at DESC, id DESC LIMIT ?"""
_FIRST_PHOTO = "SELECT id FROM photos WHERE game_id = games.id ORDER BY rowid LIMIT 1"


@dataclass(frozen=True)
class StoredGame:
    id: str
    revision: int
    """Goes up by one with every change."""
    document: GameDocument
    photos: tuple[StoredPhoto, ...]
    """The position's corners are in pixels of the first."""


class ConflictError(BlocksightError):
    def __init__(self, current: StoredGame) -> None:
        super().__init__(
            "conflict", "Someone else has just changed this game. Look at it, then try again."
        )
        self.current = current


class Games:
    def __init__(self, database: Database, photos: Photos, totals: Totals) -> None:
        self._database = database
        self._photos = photos
        self._totals = totals

    def add(
        self, document: GameDocument, pictures: Sequence[Picture] = (), game_id: str | None = None
    ) -> StoredGame:
        game_id, summary = game_id or new_id(), document.summary()
        with self._database.writing() as sql:
            sql.execute(
                "INSERT INTO games (id, revision, played_at, summary, document) "
                "VALUES (?, 1, ?, ?, ?)",
                (game_id, document.played_at, json.dumps(summary), json.dumps(document.to_dict())),
            )
            self._totals.count(summary, +1)
            photos = tuple(self._photos.add(picture, game_id) for picture in pictures)
        return StoredGame(game_id, 1, document, photos)

    def get(self, game_id: str) -> StoredGame:
        """Raises `not-found`, also for a deleted game."""
        with self._database.reading():
            row, photos = self._row(game_id), self._photos.of_game(game_id)
        document = GameDocument.from_dict(json.loads(row["document"]))
        return StoredGame(game_id, row["revision"], document, photos)

    def revision(self, game_id: str) -> int:
        return int(self._row(game_id)["revision"])

    def is_taken(self, game_id: str) -> bool:
        """Whether a game, even a deleted one, has this id."""
        with self._database.reading() as sql:
            return bool(sql.execute("SELECT 1 FROM games WHERE id = ?", (game_id,)).fetchone())

    def update(
        self, game_id: str, revision: int, document: GameDocument, pictures: Sequence[Picture] = ()
    ) -> StoredGame:
        """Replace the document and add `pictures`. Raises ConflictError if `revision` is stale."""
        summary = document.summary()
        with self._database.writing() as sql:
            row = self._row(game_id)
            if row["revision"] != revision:
                raise ConflictError(self.get(game_id))
            sql.execute(
                "UPDATE games SET revision = revision + 1, played_at = ?, summary = ?, document = ?"
                " WHERE id = ?",
                (document.played_at, json.dumps(summary), json.dumps(document.to_dict()), game_id),
            )
            self._totals.count(json.loads(row["summary"]), -1)
            self._totals.count(summary, +1)
            for picture in pictures:
                self._photos.add(picture, game_id)
            return StoredGame(game_id, revision + 1, document, self._photos.of_game(game_id))

    def delete(self, game_id: str) -> None:
        """Hide a game. `restore` brings it back until `erase_long_deleted` reaches it."""
        with self._database.writing() as sql:
            self._totals.count(json.loads(self._row(game_id)["summary"]), -1)
            sql.execute("UPDATE games SET deleted_at = ? WHERE id = ?", (now(), game_id))

    def restore(self, game_id: str) -> bool:
        """Whether the game was deleted until now."""
        with self._database.writing() as sql:
            restored = sql.execute(
                "UPDATE games SET deleted_at = NULL WHERE id = ? AND deleted_at IS NOT NULL",
                (game_id,),
            ).rowcount
            if restored:
                self._totals.count(json.loads(self._row(game_id)["summary"]), +1)
        return bool(restored)

    def erase_long_deleted(self) -> None:
        with self._database.writing() as sql:
            sql.execute("DELETE FROM games WHERE deleted_at < ?", (ago(UNDO_DELETE_WITHIN),))

    def page(
        self, count: int, before: str | None = None
    ) -> tuple[list[dict[str, Any]], str | None]:
        """Summaries, newest first, and the `before` that gives the next page if there is one."""
        played_at, _, game_id = (before or _AFTER_EVERY_TIME).partition("_")
        with self._database.reading() as sql:
            rows = sql.execute(
                f"SELECT id, played_at, summary, ({_FIRST_PHOTO}) AS photo {_NEWEST_FIRST}",
                (played_at, game_id, count + 1),
            ).fetchall()
        shown = rows[:count]
        summaries = [
            {"id": r["id"], **json.loads(r["summary"]), "photo": r["photo"]} for r in shown
        ]
        return summaries, f"{shown[-1]['played_at']}_{shown[-1]['id']}" if rows[count:] else None

    def everything(self) -> Iterator[dict[str, Any]]:
        """Each game's id, document and result in one object, newest first."""
        last = (_AFTER_EVERY_TIME, "")
        while True:
            with self._database.reading() as sql:
                rows = sql.execute(f"SELECT * {_NEWEST_FIRST}", (*last, _BATCH)).fetchall()
            if not rows:
                return
            for row in rows:
                result = json.loads(row["summary"])["result"]
                yield {"id": row["id"], **json.loads(row["document"]), "result": result}
            last = (rows[-1]["played_at"], rows[-1]["id"])

    def _row(self, game_id: str) -> Any:
        with self._database.reading() as sql:
            query = "SELECT * FROM games WHERE id = ? AND deleted_at IS NULL"
            row = sql.execute(query, (game_id,)).fetchone()
        if row is None:
            raise BlocksightError("not-found", "There is no such game. It may have been deleted.")
        return row
