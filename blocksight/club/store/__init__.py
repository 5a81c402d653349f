"""The history of games, with their photos and the host's settings, in one SQLite file."""

from pathlib import Path

from blocksight.club.store.database import Database, StoreError
from blocksight.club.store.games import ConflictError, Games
from blocksight.club.store.photos import Photos, Picture, StoredPhoto
from blocksight.club.store.revisions import Cause, Revisions, StoredGame
from blocksight.club.store.settings import Settings
from blocksight.club.store.tables import Tables

__all__ = [
    "Cause",
    "ConflictError",
    "Picture",
    "Store",
    "StoreError",
    "StoredGame",
    "StoredPhoto",
]

FILE_NAME = "blocksight.sqlite"


class Store:
    """Safe to share between threads. What a method has returned from saving is on disk."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(
                "store-unavailable",
                f"Cannot use {folder} as the data folder ({error.strerror}). "
                "Choose another with --data.",
            ) from error
        self.folder = folder
        self.database = Database(folder / FILE_NAME)
        self.photos = Photos(self.database)
        self.revisions = Revisions(self.database, self.photos)
        self.games = Games(self.database, self.photos, self.revisions)
        self.settings = Settings(self.database)
        self.tables = Tables(self.database)

    def tidy(self) -> None:
        """Erase the photos and tables that never got a game. No game is erased by the clock."""
        self.photos.erase_abandoned()
        self.tables.erase_abandoned()

    def close(self) -> None:
        self.database.close()
