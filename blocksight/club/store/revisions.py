"""Every state that a game has been in."""

import json
import zlib
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from blocksight.club.store.database import Database
from blocksight.club.store.photos import Photos, StoredPhoto
from blocksight.club.store.visitor import Visitor
from blocksight.engine.errors import BlocksightError
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.stamps import now

# Far more than any game takes. A restored backup is not trusted.
_MAX_DOCUMENT_BYTES = 10_000_000


class Cause(StrEnum):
    """What made a revision."""

    CREATED = "created"
    EDIT = "edit"
    PHOTO = "photo"  # it was read again
    MOVE = "move"  # the camera saw a move
    CAMERA = "camera"  # it saw something else, such as a take-back
    RESTORE = "restore"
    IMPORT = "import"


@dataclass(frozen=True)
class StoredGame:
    id: str
    revision: int
    """Goes up by one with every change."""
    game: Game
    photos: tuple[StoredPhoto, ...]
    """The game's corners are in pixels of the first."""


class Revisions:
    def __init__(self, database: Database, photos: Photos, visitor: Visitor) -> None:
        self._database, self._photos, self._role = database, photos, visitor.role

    def keep_current(self, game_id: str, cause: Cause) -> None:
        """Add the game as its row now has it."""
        with self._database.writing() as sql:
            row = sql.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
            packed = row["summary"], zlib.compress(row["document"].encode())
            sql.execute(
                "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (game_id, row["revision"], now(), cause, row["photos"], *packed, self._role),
            )

    def listed(self, game_id: str) -> list[dict[str, Any]]:
        """Newest first."""
        with self._database.reading() as sql:
            query = (
                "SELECT number, made_at, cause, made_by, summary FROM revisions "
                "WHERE game_id = ? ORDER BY number DESC"
            )
            rows = sql.execute(query, (game_id,)).fetchall()
        return [
            {
                "revision": number,
                "made_at": made_at,
                "cause": cause,
                "by": by,
                **json.loads(summary),
            }
            for number, made_at, cause, by, summary in rows
        ]

    def get(self, game_id: str, number: int) -> StoredGame:
        """With those of its photos that are still kept. Raises `not-found`."""
        with self._database.reading() as sql:
            query = "SELECT photos, document FROM revisions WHERE game_id = ? AND number = ?"
            row = sql.execute(query, (game_id, min(number, 2**62))).fetchone()
            if row is None:
                raise BlocksightError("not-found", "This game has no such revision.")
            photos = self._photos.with_ids(json.loads(row["photos"]))
        document = json.loads(zlib.decompressobj().decompress(row["document"], _MAX_DOCUMENT_BYTES))
        if not photos:
            document["position"] |= {"corners": None, "camera": None}
        return StoredGame(game_id, number, game_from_dict(document), photos)

    def thin_photos(self, game_id: str) -> None:
        """A followed game keeps its latest picture, and any final ones."""
        with self._database.writing() as sql:
            sql.execute(
                """DELETE FROM photos WHERE game_id = :id AND id NOT IN (
                    SELECT kept.value FROM revisions, json_each(revisions.photos) AS kept
                    WHERE game_id = :id AND (
                        json_extract(summary, '$.result.finished')
                        OR number = (SELECT revision FROM games WHERE id = :id)
                    )
                )""",
                {"id": game_id},
            )
