"""Photos live in the database, so that a game and its photo are saved together or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from blocksight.club.store.database import Database
from blocksight.club.store.visitor import Visitor
from blocksight.engine.errors import BlocksightError
from blocksight.model.stamps import ago, new_id, now

KEEP_WITHOUT_GAME = timedelta(days=1)


@dataclass(frozen=True)
class Picture:
    """A photo as it is kept: upright JPEG pixels and no tags."""

    width: int
    height: int
    jpeg: bytes = field(repr=False)
    thumbnail: bytes = field(repr=False)


@dataclass(frozen=True)
class StoredPhoto:
    id: str
    width: int
    height: int


class Photos:
    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database, self._since = database, visitor.since

    def add(self, picture: Picture, game_id: str | None = None) -> StoredPhoto:
        photo = StoredPhoto(new_id(), picture.width, picture.height)
        with self._database.writing() as sql:
            sql.execute(
                "INSERT INTO photos (id, game_id, added_at, width, height, thumbnail, jpeg) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    photo.id,
                    game_id,
                    now(),
                    photo.width,
                    photo.height,
                    picture.thumbnail,
                    picture.jpeg,
                ),
            )
        return photo

    def get(self, photo_id: str) -> Picture:
        return Picture(*self._columns(photo_id, "width, height, jpeg, thumbnail"))

    def thumbnail(self, photo_id: str) -> bytes:
        return bytes(self._columns(photo_id, "thumbnail")[0])

    def with_ids(self, photo_ids: Sequence[str]) -> tuple[StoredPhoto, ...]:
        """Those that are still kept."""
        with self._database.reading() as sql:
            query = "SELECT id, width, height FROM photos WHERE id = ?"
            return tuple(
                StoredPhoto(*row) for each in photo_ids for row in sql.execute(query, (each,))
            )

    def take_waiting(self, photo_id: str) -> Picture:
        """A photo for a new game. If it had none yet, it is erased, so that it starts only one."""
        with self._database.writing() as sql:
            picture = self.get(photo_id)
            sql.execute("DELETE FROM photos WHERE id = ? AND game_id IS NULL", (photo_id,))
        return picture

    def erase_abandoned(self) -> None:
        with self._database.writing() as sql:
            query = "DELETE FROM photos WHERE game_id IS NULL AND added_at < ?"
            sql.execute(query, (ago(KEEP_WITHOUT_GAME),))

    def _columns(self, photo_id: str, columns: str) -> Any:
        with self._database.reading() as sql:
            row = sql.execute(
                f"SELECT {columns} FROM photos LEFT JOIN games ON games.id = game_id "
                "WHERE photos.id = ? AND deleted_at IS NULL AND coalesce(begun_at, added_at) >= ?",
                (photo_id, self._since),
            ).fetchone()
        if row is None:
            raise BlocksightError("not-found", "There is no such photo. Send it again.")
        return row
