"""Saving, changing, listing and deleting games."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from blocksight.club.store.database import Database
from blocksight.club.store.photos import Photos, Picture, StoredPhoto
from blocksight.club.store.revisions import Cause, Revisions, StoredGame
from blocksight.engine.errors import BlocksightError
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.saved import game_to_dict, summary_keys
from blocksight.model.stamps import new_id, now

# Between batches of a long export, other requests get their turn at the database.
_BATCH = 200
_AFTER_EVERY_TIME = "~"
_NEWEST_FIRST = """
    FROM games WHERE deleted_at IS NULL AND (played_at, id) < (?, ?)
    ORDER BY played_at DESC, id DESC LIMIT ?"""


class ConflictError(BlocksightError):
    def __init__(self, current: StoredGame) -> None:
        super().__init__(
            "conflict", "Someone else has just changed this game. Look at it, then try again."
        )
        self.current = current


class Games:
    def __init__(self, database: Database, photos: Photos, revisions: Revisions) -> None:
        self._database, self._photos, self._revisions = database, photos, revisions

    def add(
        self,
        game: Game,
        pictures: Sequence[Picture] = (),
        *,
        cause: Cause = Cause.CREATED,
        game_id: str | None = None,
        fingerprint: str | None = None,
    ) -> StoredGame:
        """`fingerprint` tells the file that the game came from."""
        game_id = game_id or new_id()
        with self._database.writing() as sql:
            sql.execute(
                "INSERT INTO games (id, revision, played_at, summary, document, fingerprint) "
                "VALUES (?, 0, '', '', '', ?)",
                (game_id, fingerprint),
            )
            return self.update(StoredGame(game_id, 0, game, ()), game.dated(), cause, pictures)

    def get(self, game_id: str) -> StoredGame:
        """Raises `not-found`, also for a deleted game."""
        with self._database.reading():
            row = self._row(game_id)
            photos = self._photos.with_ids(json.loads(row["photos"]))
        game = game_from_dict(json.loads(row["document"]))
        return StoredGame(game_id, row["revision"], game, photos)

    def revision(self, game_id: str) -> int:
        return int(self._row(game_id)["revision"])

    def find(self, game_id: str | None, fingerprint: str | None = None) -> str | None:
        """The id of the game, even a deleted one, that has this id or this fingerprint."""
        with self._database.reading() as sql:
            query = "SELECT id FROM games WHERE id = ? OR fingerprint = ? ORDER BY deleted_at"
            row = sql.execute(query, (game_id, fingerprint)).fetchone()
        return row and str(row["id"])

    def update(
        self,
        before: StoredGame,
        game: Game,
        cause: Cause,
        photos: Sequence[Picture | StoredPhoto] | None = None,
    ) -> StoredGame:
        """Make a new revision, by default with the same photos. Raises ConflictError if stale."""
        texts = json.dumps(summary_keys(game)), json.dumps(game_to_dict(game))
        with self._database.writing() as sql:
            if self.revision(before.id) != before.revision:
                raise ConflictError(self.get(before.id))
            kept = tuple(
                self._photos.add(each, before.id) if isinstance(each, Picture) else each
                for each in (before.photos if photos is None else photos)
            )
            sql.execute(
                "UPDATE games SET revision = revision + 1, played_at = ?, summary = ?, "
                "document = ?, photos = ? WHERE id = ?",
                (game.played_at, *texts, json.dumps([photo.id for photo in kept]), before.id),
            )
            self._revisions.keep_current(before.id, cause)
        return StoredGame(before.id, before.revision + 1, game, kept)

    def rename_player(self, old: str, new: str) -> int:
        """Change a name, in any letter case, in every game. Gives the number of games changed."""
        changed = 0
        with self._database.writing() as sql:
            query = "SELECT id, json_extract(summary, '$.players') FROM games"
            for game_id, text in sql.execute(query).fetchall():
                names = json.loads(text)
                renamed = {
                    c: new if n.casefold() == old.casefold() else n for c, n in names.items()
                }
                if renamed != names:
                    sql.execute(
                        "UPDATE games SET revision = revision + 1, "
                        "summary = json_set(summary, '$.players', json(:names)), "
                        "document = json_set(document, '$.players', json(:names)) WHERE id = :id",
                        {"names": json.dumps(renamed), "id": game_id},
                    )
                    self._revisions.keep_current(game_id, Cause.EDIT)
                    changed += 1
        return changed

    def delete(self, game_id: str) -> None:
        """Hide a game. `restore` brings it back until it is erased."""
        with self._database.writing() as sql:
            self._row(game_id)
            sql.execute("UPDATE games SET deleted_at = ? WHERE id = ?", (now(), game_id))

    def restore(self, game_id: str) -> bool:
        """Whether the game was deleted until now."""
        with self._database.writing() as sql:
            query = "UPDATE games SET deleted_at = NULL WHERE id = ? AND deleted_at IS NOT NULL"
            return bool(sql.execute(query, (game_id,)).rowcount)

    def erase(self, game_id: str) -> None:
        """Overwrite a deleted game, its revisions and its photos. Raises `not-found`."""
        with self._database.writing() as sql:
            query = "DELETE FROM games WHERE id = ? AND deleted_at IS NOT NULL"
            if not sql.execute(query, (game_id,)).rowcount:
                raise BlocksightError("not-found", "No deleted game has this id. Delete it first.")
        # The first release kept copies of photos here, and an upgrade keeps the old file.
        for file in self._database.path.parent.glob(f"test-cases/*-{game_id}.*"):
            file.unlink()
        for file in self._database.backups():
            with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as old:
                old.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
                with old:
                    old.execute("UPDATE tables SET book = NULL WHERE game_id = ?", (game_id,))
                    old.execute("DELETE FROM games WHERE id = ?", (game_id,))

    def deleted(self) -> list[dict[str, Any]]:
        """Summaries, the last one deleted first."""
        with self._database.reading() as sql:
            query = "SELECT * FROM games WHERE deleted_at IS NOT NULL ORDER BY deleted_at DESC"
            rows = sql.execute(query)
            return [
                {**_listed(row), "photo": None, "deleted_at": row["deleted_at"]} for row in rows
            ]

    def page(
        self, count: int, before: str | None = None
    ) -> tuple[list[dict[str, Any]], str | None]:
        """Summaries, newest first, and the `before` that gives the next page if there is one."""
        played_at, _, game_id = (before or _AFTER_EVERY_TIME).partition("_")
        with self._database.reading() as sql:
            query = f"SELECT id, revision, played_at, summary, photos {_NEWEST_FIRST}"
            rows = sql.execute(query, (played_at, game_id, count + 1)).fetchall()
        shown = rows[:count]
        older = f"{shown[-1]['played_at']}_{shown[-1]['id']}" if rows[count:] else None
        return [_listed(row) for row in shown], older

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


def _listed(row: Any) -> dict[str, Any]:
    photo = next(iter(json.loads(row["photos"])), None)
    return {
        "id": row["id"],
        "revision": row["revision"],
        **json.loads(row["summary"]),
        "photo": photo,
    }
