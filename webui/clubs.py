"""The clubs of one server: the data folder's own, and those that strangers have founded in it."""

from __future__ import annotations

import shutil
import threading
import weakref
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from blocksight.club.club import Club
from blocksight.club.store import StoreError
from blocksight.engine.errors import BlocksightError
from blocksight.model.stamps import is_id, new_id
from blocksight.webui.keys import Invitation, Keys, club_id_in, is_same

OWN = ""
CLUB_BYTES = 200_000_000
# Each holds one file open, and its referees in memory.
MOST_OPEN = 64

_FOLDER, _EMPTY, _ERASED = "clubs", ".empty", ".erased"
# This file lies in a club's folder until the club is known to have had a game.
_UNUSED = "unused"


@dataclass(frozen=True)
class Public:
    """A server behind a proxy."""

    url: str
    most_clubs: int = 0
    club_bytes: int = CLUB_BYTES


class Clubs:
    """A club is opened when it is asked for, so that a thousand start as quickly as one."""

    def __init__(self, own: Club, code_lifetime: timedelta, public: Public | None) -> None:
        self._own, self._code_lifetime, self._public = own, code_lifetime, public
        self._folder = own.folder / _FOLDER
        self._open: dict[str, Club] = {}
        self._being_founded: set[str] = set()
        self._listing, self._founding = threading.Lock(), threading.Lock()
        # One for each club, as opening one may mean upgrading its file.
        self._doors: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        shutil.rmtree(self._folder / _ERASED, ignore_errors=True)  # what a crash left half done

    def keys(self, club_id: str) -> Keys:
        return Keys(self._folder_of(club_id), club_id, self._code_lifetime)

    def keys_for(self, key: str) -> Keys:
        """Those of the club that `key` claims to belong to. They say whether it does."""
        club_id = club_id_in(key)
        return self.keys(club_id if self._public and is_id(club_id) else OWN)

    def invitation_with(self, code: str) -> Invitation | None:
        for club_id in (OWN, *self._ids()):
            invitation = self.keys(club_id).present_invitation()
            if invitation and is_same(code, invitation.code):
                return invitation
        return None

    def get(self, club_id: str) -> Club:
        """One that drops out of those kept open closes with the last request that uses it."""
        if club_id == OWN:
            return self._own
        assert self._public
        with self._door(club_id):
            if not (club := self._open.get(club_id)):
                if not self._folder_of(club_id).is_dir():
                    raise BlocksightError("not-found", "This club has just been erased.")
                club = tidied(Club(self._folder_of(club_id), max_bytes=self._public.club_bytes))
                # A connection refers to itself, so it would wait for the garbage collector.
                with club.store.database.reading() as sql:
                    weakref.finalize(club.store.database, sql.close).atexit = False
            with self._listing:
                self._open.pop(club_id, None)
                self._open[club_id] = club
                if len(self._open) > MOST_OPEN:
                    del self._open[next(iter(self._open))]
        return club

    @cached_property
    def empty(self) -> Club:
        """What strangers see. Nothing can be saved in it."""
        club = Club(self._folder / _EMPTY)
        with club.store.database.reading() as sql:
            sql.execute("PRAGMA query_only = ON")
        return club

    def found(self) -> str:
        """The id of a new club, which `keep` or `erase` must follow. Raises `server-full`."""
        assert self._public
        with self._founding:
            if len(self._ids()) >= self._public.most_clubs and not self._erase_one_unused():
                raise BlocksightError(
                    "server-full",
                    "Not saved: this server has no room for another club. Join one by its "
                    "host's code, or run blocksight on a computer of your own.",
                )
            folder = self._folder_of(club_id := new_id())
            self._being_founded.add(club_id)
            folder.mkdir(mode=0o700, parents=True)
            (folder / _UNUSED).touch()
        return club_id

    def keep(self, club_id: str) -> None:
        self._is_used(club_id)
        self._being_founded.discard(club_id)

    def erase(self, club_id: str) -> None:
        """Its folder is moved first, so that all its keys end at once."""
        assert club_id != OWN
        erased = self._folder / _ERASED / club_id
        erased.parent.mkdir(exist_ok=True)
        with self._door(club_id), self._listing, suppress(FileNotFoundError):
            self._open.pop(club_id, None)
            self._being_founded.discard(club_id)
            self._folder_of(club_id).rename(erased)
        shutil.rmtree(erased, ignore_errors=True)

    def close(self) -> None:
        for club in (self._own, *self._open.values(), vars(self).get("empty")):
            if club:
                club.close()

    def _door(self, club_id: str) -> threading.Lock:
        with self._listing:
            return self._doors[club_id]

    def _folder_of(self, club_id: str) -> Path:
        return self._own.folder if club_id == OWN else self._folder / club_id

    def _ids(self) -> list[str]:
        folders = self._folder.glob("*") if self._public else ()
        return [folder.name for folder in folders if is_id(folder.name)]

    def _is_used(self, club_id: str) -> bool:
        if is_used := bool(self.get(club_id).store.games.players()):
            (self._folder_of(club_id) / _UNUSED).unlink(missing_ok=True)
        return is_used

    def _erase_one_unused(self) -> bool:
        """A club that a refused photo or an empty table began gives way to a newcomer."""
        ids = set(self._ids()) - self._being_founded
        marks = [mark for each in ids if (mark := self._folder_of(each) / _UNUSED).exists()]
        for mark in sorted(marks, key=lambda mark: mark.stat().st_mtime):
            club_id = mark.parent.name
            with self.get(club_id).store.database.reading():  # so that no game arrives meanwhile
                if not self._is_used(club_id):
                    self.erase(club_id)
                    return True
        return False


def tidied(club: Club) -> Club:
    with suppress(StoreError):  # on a full disk the history must still open
        club.store.tidy()
    return club
