"""One SQLite file: opening, upgrading, and transactions that are on disk when they return."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from blocksight.club.store.schema import APPLICATION_ID, MIGRATIONS, Migration
from blocksight.engine.errors import BlocksightError

# How long to wait for another program, such as a backup, that holds the file.
LOCK_WAIT_SECONDS = 10
_PRIMARY_CODE_MASK = 0xFF


class StoreError(BlocksightError):
    """The file cannot be used just now. Whatever was confirmed before is still in it."""


class Database:
    """A connection that threads take in turn.

    It keeps SQLite's rollback journal in place of a write-ahead log: the history is then always
    one file, and it opens for reading on a disk with no byte free.
    """

    def __init__(self, path: Path, migrations: Sequence[Migration] = MIGRATIONS) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explaining_failures():
            self._connection = sqlite3.connect(
                path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            with self.reading() as sql:
                sql.row_factory = sqlite3.Row
                sql.execute("PRAGMA synchronous = EXTRA")
                sql.execute("PRAGMA fullfsync = ON")  # or macOS leaves data in the disk's cache
                sql.execute("PRAGMA secure_delete = ON")
                sql.execute("PRAGMA foreign_keys = ON")
                self._upgrade(migrations)
        except BaseException:
            self.close()
            raise

    def backups(self) -> list[Path]:
        """The copies that were made before upgrades."""
        return sorted(self.path.parent.glob(f"{self.path.name}.format-*.bak"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explaining_failures():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is saved, or none of it. An inner block joins the outer one."""
        with self.reading() as sql:
            if sql.in_transaction:
                yield sql
                return
            sql.execute("BEGIN IMMEDIATE")
            try:
                yield sql
                sql.commit()
            except BaseException:
                sql.rollback()
                raise

    def _upgrade(self, migrations: Sequence[Migration]) -> None:
        version = self._format_version()
        if version > len(migrations):
            raise StoreError(
                "newer-store",
                f"{self.path} was written by a newer blocksight. Upgrade blocksight to open it.",
            )
        if version == len(migrations):
            return
        if version:
            self._connection.execute("VACUUM")  # what an older format erased may still be there
            with closing(sqlite3.connect(f"{self.path}.format-{version}.bak")) as backup:
                self._connection.backup(backup)
        with self.writing() as sql:
            # Asked again under the lock, in case a second server got here first.
            for step in migrations[self._format_version() :]:
                for action in step:
                    sql.execute(action) if isinstance(action, str) else action(sql)
            sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            sql.execute(f"PRAGMA user_version = {len(migrations)}")

    def _format_version(self) -> int:
        sql = self._connection
        is_empty = sql.execute("SELECT 1 FROM sqlite_master").fetchone() is None
        if not is_empty and sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise self._not_ours()
        return int(sql.execute("PRAGMA user_version").fetchone()[0])

    def _not_ours(self) -> StoreError:
        return StoreError(
            "bad-store",
            f"{self.path} is damaged or is not a blocksight history. "
            "Restore it from a backup, or choose another folder with --data.",
        )

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            match getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise disk_full() from error
                case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
                    raise self._not_ours() from error
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_BUSY:
                    raise StoreError(
                        "store-unavailable",
                        f"Cannot write to {self.path} ({error}). Check that the folder is "
                        "writable and that no other program holds the file.",
                    ) from error
            raise


def disk_full() -> StoreError:
    return StoreError(
        "disk-full",
        "Not saved: the disk of the computer running blocksight is full or failing. "
        "Free some space and try again. Earlier games are safe.",
    )
