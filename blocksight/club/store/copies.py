"""Copies of the database that lie in the data folder, which erasing a game must not miss."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

_SCRATCH, _LOCK = "blocksight-scratch-", "in-use.lock"


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """A folder that goes afterwards. If the program is killed, `sweep` finds it."""
    with TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch, FileLock(Path(scratch, _LOCK)):
        yield Path(scratch)


def sweep(folder: Path) -> None:
    """Remove the scratch folders that nobody is using."""
    for lock in folder.glob(f"{_SCRATCH}*/{_LOCK}"):
        with suppress(OSError):  # a lock that is held raises one too
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)


def erase_from_copies(database: Path, game_id: str) -> None:
    """An upgrade keeps the old file. Releases also left test cases, and backups cut short."""
    folder = database.parent
    sweep(folder)
    for file in folder.glob(f"test-cases/*-{game_id}.*"):
        file.unlink()
    for file in [
        *folder.glob(f"{database.name}.format-*.bak"),
        *folder.glob(f"tmp????????/{database.name}"),
    ]:
        try:
            _erase(file, game_id)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"):
                raise
            file.unlink()  # half a copy is of use to nobody


def _erase(file: Path, game_id: str) -> None:
    with closing(sqlite3.connect(file)) as copy:
        copy.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
        with copy:
            copy.execute("DELETE FROM tables WHERE game_id = ?", (game_id,))
            copy.execute("DELETE FROM games WHERE id = ?", (game_id,))
