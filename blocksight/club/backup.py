"""One zip file that holds everything: the database and the profiles."""

import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import IO

from blocksight.club.store import FILE_NAME, Store
from blocksight.club.store.copies import scratch_folder
from blocksight.club.store.database import club_full, disk_full
from blocksight.club.store.merging import Imported, merge
from blocksight.club.store.schema import APPLICATION_ID
from blocksight.engine.errors import BlocksightError
from blocksight.reading.profiles import MAX_PROFILE_BYTES, MAX_PROFILES, ProfileStore, parse_profile

ZIP_START, SQLITE_START = b"PK\x03\x04", b"SQLite format 3\0"
_HEADER_BYTES, _APPLICATION_ID_AT = 100, slice(68, 72)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, StopIteration, RuntimeError, sqlite3.Error)


def spool(folder: Path) -> IO[bytes]:
    """A file with no name, which no crash leaves behind, on whichever disk has more room."""
    disks = folder, Path(tempfile.gettempdir())
    return tempfile.TemporaryFile(dir=max(disks, key=lambda disk: shutil.disk_usage(disk).free))


def is_backup(start: bytes) -> bool:
    """Safari unzips what it downloads, so the database alone counts too."""
    return start.startswith((ZIP_START, SQLITE_START))


def write_backup(store: Store, file: IO[bytes]) -> None:
    """Nothing is compressed: most of it is photos, and saving waits until it is written."""
    profiles = ProfileStore.in_data_folder(store.folder)
    with zipfile.ZipFile(file, "w") as archive:
        member = zipfile.ZipInfo(FILE_NAME, time.localtime()[:6])
        member.external_attr = 0o600 << 16
        with archive.open(member, "w", force_zip64=True) as stream:
            store.database.copy_to(stream)
        for name in profiles.names():
            archive.write(profiles.folder / f"{name}.json", f"profiles/{name}.json")


def restore_backup(store: Store, file: IO[bytes]) -> Imported:
    """Add what the store lacks. Nothing that it has is replaced, but for a blanked game."""
    with scratch_folder(store.folder) as scratch:
        try:
            profiles = _unpack(file, scratch / FILE_NAME, store.database.max_bytes)
            parsed = [parse_profile(name, content) for name, content in profiles.items()]
            with closing(Store.in_folder(scratch)) as backup:
                imported = merge(store, backup, by_fingerprint=False)
        except _DAMAGE:
            raise _bad_backup() from None
        except BlocksightError as error:
            if error.code == "newer-store":
                message = "A newer blocksight made this backup. Update blocksight to restore it."
                raise BlocksightError("newer-format", message) from None
            raise _bad_backup() if error.code == "bad-store" else error from None
    own = ProfileStore.in_data_folder(store.folder)
    for profile in parsed:
        if profile.name in own.names() and own.load(profile.name) != profile:
            profile = replace(profile, name=f"{profile.name[:28].rstrip()} from backup")
        own.save(profile)
    return imported


def _unpack(file: IO[bytes], database: Path, max_bytes: int | None) -> dict[str, bytes]:
    """Put the database in its place, and give each profile by name. Other members are ignored."""
    if file.read(len(SQLITE_START)) == SQLITE_START:
        size = file.seek(0, 2)
        file.seek(0)
        _copy_database(file, size, database, max_bytes)
        return {}
    with zipfile.ZipFile(file) as archive:
        members = {Path(each.filename): each for each in archive.infolist()}
        member = next(each for path, each in members.items() if path.name == FILE_NAME)
        with archive.open(member) as source:
            _copy_database(source, member.file_size, database, max_bytes)
        profiles = {p.stem: each for p, each in members.items() if p.match("profiles/[!.]*.json")}
        if len(profiles) > MAX_PROFILES:
            raise BlocksightError("too-large", f"A backup holds at most {MAX_PROFILES} profiles.")
        return {n: archive.open(each).read(MAX_PROFILE_BYTES + 1) for n, each in profiles.items()}


def _copy_database(source: IO[bytes], size: int, target: Path, max_bytes: int | None) -> None:
    header = source.read(_HEADER_BYTES)
    if not header.startswith(SQLITE_START) or header[_APPLICATION_ID_AT] != APPLICATION_ID.to_bytes(
        4
    ):
        raise _bad_backup()
    if max_bytes and size > max_bytes:
        raise club_full(max_bytes)
    if size > shutil.disk_usage(target.parent).free:
        raise disk_full()
    with target.open("wb") as stream:
        stream.write(header)
        shutil.copyfileobj(source, stream)
    with closing(sqlite3.connect(target)) as sql:  # ours holds no code that could run here
        if sql.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')").fetchone():
            raise _bad_backup()


def _bad_backup() -> BlocksightError:
    return BlocksightError(
        "bad-backup", "This file is damaged, or is no blocksight backup. Download it again."
    )
