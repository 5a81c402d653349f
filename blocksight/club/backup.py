"""One zip file that holds everything: the database and the profiles."""

import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from blocksight.club.importing import Imported, mend
from blocksight.club.store import FILE_NAME, Store
from blocksight.club.store.database import disk_full
from blocksight.club.store.settings import INVITATION
from blocksight.engine.errors import BlocksightError
from blocksight.reading.profiles import MAX_PROFILE_BYTES, ProfileStore, parse_profile

ZIP_START = b"PK\x03\x04"
_BATCH = 200


def write_backup(store: Store, file: IO[bytes]) -> None:
    """A consistent copy, taken while the app runs. The database says which format it is."""
    profiles = ProfileStore.in_data_folder(store.folder)
    with TemporaryDirectory(dir=store.folder) as scratch, zipfile.ZipFile(file, "w") as archive:
        copy = Path(scratch, FILE_NAME)
        with store.database.reading() as sql, closing(sqlite3.connect(copy)) as target:
            sql.backup(target)
            target.execute("PRAGMA secure_delete = ON")
            with target:  # the code that lets phones in stays at home
                target.execute("DELETE FROM settings WHERE name = ?", (INVITATION,))
        archive.write(copy, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
        for name in profiles.names():
            archive.write(profiles.folder / f"{name}.json", f"profiles/{name}.json")


def restore_backup(store: Store, file: IO[bytes]) -> Imported:
    """Add what the store lacks. Nothing that it has is replaced, but for a blanked game."""
    with TemporaryDirectory(dir=store.folder) as scratch:
        profiles = _unpack(file, Path(scratch))
        with closing(Store(Path(scratch))) as backup:
            parsed = [parse_profile(name, content) for name, content in profiles.items()]
            imported = _merge(store, backup)
    own = ProfileStore.in_data_folder(store.folder)
    for profile in parsed:
        if profile.name in own.names() and own.load(profile.name) != profile:
            profile = replace(profile, name=f"{profile.name[:28].rstrip()} from backup")
        own.save(profile)
    return imported


def _unpack(file: IO[bytes], folder: Path) -> dict[str, bytes]:
    """Put the database in `folder`, and give each profile by name. Other members are ignored."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = {Path(each.filename): each for each in archive.infolist()}
            database = next(each for path, each in members.items() if path.name == FILE_NAME)
            if 2 * database.file_size > shutil.disk_usage(folder).free:
                raise disk_full()
            with archive.open(database) as source, (folder / FILE_NAME).open("wb") as target:
                shutil.copyfileobj(source, target)
            return {
                path.stem: archive.open(each).read(MAX_PROFILE_BYTES + 1)
                for path, each in members.items()
                if path.match("profiles/[!.]*.json")
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, StopIteration, RuntimeError):
        raise BlocksightError(
            "bad-backup", "This zip file is damaged, or is no blocksight backup. Download it again."
        ) from None


def _merge(store: Store, backup: Store) -> Imported:
    imported = Imported()
    with backup.database.reading() as theirs:
        games = theirs.execute("SELECT id, deleted_at, document FROM games")
        while batch := games.fetchmany(_BATCH):
            with store.database.writing() as ours:
                for game_id, deleted_at, document in batch:
                    if store.games.find(game_id) is None:
                        for table, key in (
                            ("games", "id"),
                            ("revisions", "game_id"),
                            ("photos", "game_id"),
                            ("tables", "game_id"),
                        ):
                            rows = theirs.execute(
                                f"SELECT * FROM {table} WHERE {key} = ?", (game_id,)
                            )
                            _insert(ours, table, rows)
                        imported.note(game_id, deleted_at is None)
                    elif deleted_at is None:
                        was_deleted = store.games.restore(game_id)
                        query = (
                            "SELECT 1 FROM games WHERE id = ? AND document = ? AND photos != '[]'"
                        )
                        is_same = ours.execute(query, (game_id, document)).fetchone()
                        kept = None if is_same else backup.games.get(game_id)
                        pictures = [backup.photos.get(p.id) for p in kept.photos] if kept else []
                        is_mended = kept is not None and mend(store, game_id, kept.game, pictures)
                        imported.note(game_id, was_deleted or is_mended)
        with store.database.writing() as ours:
            _insert(
                ours,
                "settings",
                theirs.execute("SELECT * FROM settings WHERE name != ?", (INVITATION,)),
            )
    return imported


def _insert(sql: sqlite3.Connection, table: str, rows: sqlite3.Cursor) -> None:
    marks = ", ".join("?" * len(rows.description))
    sql.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", map(tuple, rows))
