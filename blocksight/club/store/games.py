"""Saving, changing, listing and deleting games."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from blocksight.club.store.copies import erase_from_copies
from blocksight.club.store.database import Database
from blocksight.club.store.photos import Photos, Picture, StoredPhoto
from blocksight.club.store.revisions import Cause, Revisions, StoredGame
from blocksight.club.store.rows import SET_COLUMNS, columns_of
from blocksight.club.store.visitor import Visitor
from blocksight.engine.errors import BlocksightError
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.stamps import new_id, now

# Between batches of a long export, other requests get their turn at the database.
_BATCH = 200
_AFTER_EVERY_TIME = "~"
# A table's game begins with its empty board, but is in the history only from its first piece.
_NEWEST_FIRST = """
    FROM games WHERE deleted_at IS NULL AND begun_at >= ? AND (played_at, id) < (?, ?)
    AND (json_array_length(summary, '$.result.places')
        OR NOT EXISTS (SELECT 1 FROM tables WHERE game_id = games.id))
    ORDER BY played_at DESC, id DESC LIMIT ?"""


class ConflictError(BlocksightError):
    def __init__(self, current: StoredGame) -> None:
        super().__init__(
            "conflict", "Someone else has just changed this game. Look at it, then try again."
        )
        self.current = current


class DeletedError(BlocksightError):
    def __init__(self, game_id: str) -> None:
        super().__init__(
            "deleted-game",
            "This photo's game was deleted, and it stays so. "
            "The host can bring it back under History, Deleted games.",
        )
        self.game_id = game_id


class Games:
    def __init__(
        self, database: Database, photos: Photos, revisions: Revisions, visitor: Visitor
    ) -> None:
        self._since = visitor.since
        self._database, self._photos, self._revisions = database, photos, revisions

    def add(
        self,
        game: Game,
        pictures: Sequence[Picture] = (),
        *,
        cause: Cause = Cause.CREATED,
        game_id: str | None = None,
    ) -> StoredGame:
        game_id = game_id or new_id()
        with self._database.writing() as sql:
            sql.execute(
                "INSERT INTO games (id, revision, played_at, summary, document, begun_at) "
                "VALUES (?, 0, '', '', '', ?)",
                (game_id, "" if cause is Cause.IMPORT else now()),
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

    def from_file(self, fingerprint: str) -> str | None:
        """The id of the game that was read from this file. Raises if that is out of sight."""
        with self._database.reading() as sql:
            query = (
                "SELECT id, deleted_at, begun_at FROM games WHERE rowid IN "
                "(SELECT rowid FROM games WHERE instr(fingerprint, ?)) "
                "ORDER BY deleted_at, rowid"
            )
            row = sql.execute(query, (fingerprint,)).fetchone()
        if row and row["deleted_at"]:
            raise DeletedError(row["id"])
        if row and row["begun_at"] < self._since:
            raise BlocksightError(
                "host-only", "This photo's game is in the history from before. Ask the host for it."
            )
        return row and str(row["id"])

    def original_of(self, game_id: str) -> str | None:
        """The id of an earlier game whose photo shows the same board, if there is one."""
        with self._database.reading() as sql:
            row = sql.execute(
                "SELECT first.id FROM games AS first JOIN games AS copy USING (likeness) "
                "WHERE copy.id = ? AND first.rowid < copy.rowid AND first.deleted_at IS NULL "
                "AND first.begun_at >= ? ORDER BY first.rowid",
                (game_id, self._since),
            ).fetchone()
        return row and str(row["id"])

    def update(
        self,
        before: StoredGame,
        game: Game,
        cause: Cause,
        photos: Sequence[Picture | StoredPhoto] | None = None,
    ) -> StoredGame:
        """Make a new revision, by default with the same photos. Raises ConflictError if stale."""
        row = {
            **columns_of(game),
            "fingerprint": " ".join(game.fingerprints) or None,
            "id": before.id,
        }
        with self._database.writing() as sql:
            if self.revision(before.id) != before.revision:
                raise ConflictError(self.get(before.id))
            kept = tuple(
                self._photos.add(each, before.id) if isinstance(each, Picture) else each
                for each in (before.photos if photos is None else photos)
            )
            sql.execute(
                f"UPDATE games SET revision = revision + 1, {SET_COLUMNS}, photos = :photos, "
                "fingerprint = :fingerprint WHERE id = :id",
                {**row, "photos": json.dumps([photo.id for photo in kept])},
            )
            self._revisions.keep_current(before.id, cause)
        return StoredGame(before.id, before.revision + 1, game, kept)

    def players(self) -> list[tuple[str, dict[str, str], bool]]:
        """Each game's id, its names by colour, and whether it is deleted."""
        with self._database.reading() as sql:
            query = "SELECT id, json_extract(summary, '$.players'), deleted_at FROM games"
            return [(row[0], json.loads(row[1]), bool(row[2])) for row in sql.execute(query)]

    def respell(self, game_id: str, players: Mapping[str, str]) -> None:
        """Change names in a way that leaves the sides as they are. Most games need no judging."""
        with self._database.writing() as sql:
            sql.execute(
                "UPDATE games SET revision = revision + 1, "
                "summary = json_set(summary, '$.players', json(:names)), "
                "document = json_set(document, '$.players', json(:names)) WHERE id = :id",
                {"names": json.dumps(players), "id": game_id},
            )
            query = "SELECT document FROM games WHERE id = ? AND json_extract(summary, ?) != ''"
            for (document,) in sql.execute(query, (game_id, "$.result.reason")).fetchall():
                row = columns_of(game_from_dict(json.loads(document)))  # a reason holds names
                sql.execute(
                    f"UPDATE games SET {SET_COLUMNS} WHERE id = :id", {**row, "id": game_id}
                )
            self._revisions.keep_current(game_id, Cause.EDIT)

    def delete(self, game_id: str) -> None:
        """Hide a game. `restore` brings it back until it is erased."""
        with self._database.making_room() as sql:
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
            erase_from_copies(self._database.path, game_id)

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
            rows = sql.execute(query, (self._since, played_at, game_id, count + 1)).fetchall()
        shown = rows[:count]
        older = f"{shown[-1]['played_at']}_{shown[-1]['id']}" if rows[count:] else None
        return [{**_listed(row), "copy_of": self.original_of(row["id"])} for row in shown], older

    def everything(self) -> Iterator[dict[str, Any]]:
        """Each game's id, document and result in one object, newest first."""
        last = (_AFTER_EVERY_TIME, "")
        while True:
            with self._database.reading() as sql:
                rows = sql.execute(
                    f"SELECT * {_NEWEST_FIRST}", (self._since, *last, _BATCH)
                ).fetchall()
            if not rows:
                return
            for row in rows:
                result = json.loads(row["summary"])["result"]
                yield {"id": row["id"], **json.loads(row["document"]), "result": result}
            last = (rows[-1]["played_at"], rows[-1]["id"])

    def _row(self, game_id: str) -> Any:
        with self._database.reading() as sql:
            query = "SELECT * FROM games WHERE id = ? AND deleted_at IS NULL AND begun_at >= ?"
            row = sql.execute(query, (game_id, self._since)).fetchone()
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
