"""One SQLite file: opening, upgrading, and transactions that are on disk when they return."""

import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from blocksight.club.store.copies import scratch_folder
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

    def __init__(
        self,
        path: Path,
        migrations: Sequence[Migration] = MIGRATIONS,
        after_upgrade: Callable[[sqlite3.Connection], None] = lambda _: None,
        max_bytes: int | None = None,
    ) -> None:
        self.path, self.max_bytes = path, max_bytes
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
                self._upgrade(migrations, after_upgrade)
                self._limit_size()
        except BaseException:
            self.close()
            raise

    def copy_to(self, stream: IO[bytes]) -> None:
        """The whole file, as it is between two transactions."""
        with self.reading() as sql, self.path.open("rb") as file:
            sql.execute("BEGIN")
            try:
                sql.execute("SELECT 1 FROM sqlite_master").fetchall()  # holds off other programs
                shutil.copyfileobj(file, stream)
            finally:
                sql.rollback()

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

    @contextmanager
    def making_room(self) -> Iterator[sqlite3.Connection]:
        """`writing` that may pass `max_bytes`: to mark a game as deleted takes room too."""
        with self.reading():
            self._limit_size(times=2)
            try:
                with self.writing() as sql:
                    yield sql
            finally:
                self._limit_size()

    def _limit_size(self, times: int = 1) -> None:
        if self.max_bytes:
            sql = self._connection
            pages = self.max_bytes // sql.execute("PRAGMA page_size").fetchone()[0]
            sql.execute(f"PRAGMA max_page_count = {times * pages}")

    def _upgrade(
        self, migrations: Sequence[Migration], afterwards: Callable[[sqlite3.Connection], None]
    ) -> None:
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
            with scratch_folder(self.path.parent) as scratch:
                with closing(sqlite3.connect(scratch / "old")) as copy:
                    self._connection.backup(copy)
                (scratch / "old").replace(f"{self.path}.format-{version}.bak")
        with self.writing() as sql:
            # Asked again under the lock, in case a second server got here first.
            for step in migrations[self._format_version() :]:
                for action in step:
                    sql.execute(action) if isinstance(action, str) else action(sql)
            afterwards(sql)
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
                case sqlite3.SQLITE_FULL if (
                    self.max_bytes and shutil.disk_usage(self.path.parent).free > self.max_bytes
                ):
                    raise club_full(self.max_bytes) from error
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


def club_full(max_bytes: int) -> StoreError:
    return StoreError(
        "club-full",
        f"Not saved: a club may keep {max_bytes / 1e6:.0f} MB on this server. The host can "
        "download a backup, then delete old games and erase them.",
    )


def disk_full() -> StoreError:
    return StoreError(
        "disk-full",
        "Not saved: the disk of the computer running blocksight is full or failing. "
        "Free some space and try again. Earlier games are safe.",
    )
