"""The history of games, with their photos and the host's settings, in one SQLite file."""

from pathlib import Path
from typing import Self

from blocksight.club.store.copies import sweep
from blocksight.club.store.database import Database, StoreError
from blocksight.club.store.games import ConflictError, DeletedError, Games
from blocksight.club.store.photos import Photos, Picture, StoredPhoto
from blocksight.club.store.revisions import Cause, Revisions, StoredGame
from blocksight.club.store.rows import judge_again
from blocksight.club.store.settings import Settings
from blocksight.club.store.tables import Tables
from blocksight.club.store.visitor import Visitor

__all__ = [
    "Cause",
    "ConflictError",
    "DeletedError",
    "Picture",
    "Store",
    "StoreError",
    "StoredGame",
    "StoredPhoto",
    "Visitor",
]

FILE_NAME = "blocksight.sqlite"


class Store:
    """Safe to share between threads. What a method has returned from saving is on disk."""

    def __init__(self, database: Database, visitor: Visitor | None = None) -> None:
        self.database, self.folder = database, database.path.parent
        self.visitor = visitor or Visitor()
        self.photos = Photos(database, self.visitor)
        self.revisions = Revisions(database, self.photos, self.visitor)
        self.games = Games(database, self.photos, self.revisions, self.visitor)
        self.settings = Settings(database)
        self.tables = Tables(database, self.visitor)

    @classmethod
    def in_folder(cls, folder: Path, max_bytes: int | None = None) -> Self:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(
                "store-unavailable",
                f"Cannot use {folder} as the data folder ({error.strerror}). "
                "Choose another with --data.",
            ) from error
        sweep(folder)
        return cls(Database(folder / FILE_NAME, after_upgrade=judge_again, max_bytes=max_bytes))

    def tidy(self) -> None:
        """Erase the photos and tables that never got a game. No game is erased by the clock."""
        self.photos.erase_abandoned()
        self.tables.erase_abandoned()

    def close(self) -> None:
        self.database.close()
