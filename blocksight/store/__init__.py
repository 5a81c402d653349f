"""The history of games, with their photos and the host's settings, in one SQLite file."""

from pathlib import Path

from blocksight.store.database import Database, StoreError
from blocksight.store.document import GameDocument
from blocksight.store.games import ConflictError, Games, StoredGame
from blocksight.store.photos import Photos, Picture, StoredPhoto
from blocksight.store.settings import Settings
from blocksight.store.tables import Tables
from blocksight.store.totals import Totals

__all__ = [
    "ConflictError",
    "GameDocument",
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
        self.database = Database(folder / FILE_NAME)
        self.photos = Photos(self.database)
        self.totals = Totals(self.database)
        self.games = Games(self.database, self.photos, self.totals)
        self.settings = Settings(self.database)
        self.tables = Tables(self.database)

    def tidy(self) -> None:
        """Erase for good what was deleted or abandoned long enough ago."""
        self.games.erase_long_deleted()
        self.photos.erase_abandoned()
        self.tables.erase_abandoned()

    def close(self) -> None:
        self.database.close()
