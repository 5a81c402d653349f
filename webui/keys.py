"""The secrets that let people into a club. They lie beside its database, so no backup has them."""

import hashlib
import hmac
import json
import secrets
import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from blocksight.export.writing import OWNER_ONLY, whole_file

# On a laptop the link travels over plain HTTP, so it should not be good for long.
CODE_LIFETIME = timedelta(days=1)
SECRET_DIGITS = 32
# None is easily taken for another, and with no vowels they spell no word.
CODE_LETTERS, CODE_LENGTH = "34679BCDFGHJKMNPQRTVWXY", 8

_HOST, _INVITATION, _SHARES = "host.json", "invitation.json", "shares.json"
_changing = threading.RLock()


class Invitation(NamedTuple):
    key: str
    made_at: datetime
    ends_at: datetime

    @property
    def code(self) -> str:
        """A short form of the key, for typing."""
        digest = hashlib.sha256(self.key.encode()).digest()
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])

    @property
    def spaced_code(self) -> str:
        return f"{self.code[: CODE_LENGTH // 2]} {self.code[CODE_LENGTH // 2 :]}"


class Share(NamedTuple):
    game_id: str
    with_photo: bool


def club_id_in(key: str) -> str:
    """Every key is its club's id and then a secret. The data folder's own club has the id ""."""
    return key[:-SECRET_DIGITS]


def is_same(given: str, known: str | None) -> bool:
    return known is not None and hmac.compare_digest(given.encode(), known.encode())


@dataclass(frozen=True)
class Keys:
    folder: Path
    club_id: str
    code_lifetime: timedelta

    def host_key(self, renew: bool = False) -> str:
        with _changing:
            if renew or not self._read(_HOST):
                self._write(_HOST, self._new_key())
            return str(self._read(_HOST))

    def is_hosts(self, key: str) -> bool:
        return is_same(key, self._read(_HOST))

    def invitation(self, renew: bool = False) -> Invitation:
        """The present one, or else a new one. It outlives a restart, but not its time."""
        with _changing:
            if not renew and (present := self.present_invitation()):
                return present
            key, made_at = self._new_key(), time.time()
            self._write(_INVITATION, [key, made_at])
            return self._invitation(key, made_at)

    def present_invitation(self) -> Invitation | None:
        key, made_at = self._read(_INVITATION) or ("", 0)
        # A clock that has gone back must not lengthen its life.
        is_current = 0 <= time.time() - made_at < self.code_lifetime.total_seconds()
        return self._invitation(key, made_at) if is_current else None

    def invitation_of(self, key: str) -> Invitation | None:
        present = self.present_invitation()
        return present if present and is_same(key, present.key) else None

    def shares(self) -> dict[str, Share]:
        """By key."""
        return {key: Share(*each) for key, each in (self._read(_SHARES) or {}).items()}

    def share_key(self, game_id: str) -> str | None:
        return next((key for key, each in self.shares().items() if each.game_id == game_id), None)

    def share(self, share: Share) -> None:
        """A game keeps its key until its share is ended."""
        with _changing:
            key = self.share_key(share.game_id) or self._new_key()
            self._write(_SHARES, self.shares() | {key: share})

    def end_share(self, game_id: str) -> None:
        with _changing:
            if key := self.share_key(game_id):
                self._write(_SHARES, {k: each for k, each in self.shares().items() if k != key})

    def _invitation(self, key: str, made_at: float) -> Invitation:
        start = datetime.fromtimestamp(made_at, UTC)
        return Invitation(key, start, start + self.code_lifetime)

    def _new_key(self) -> str:
        return self.club_id + secrets.token_hex(SECRET_DIGITS // 2)

    def _read(self, name: str) -> Any:
        try:
            return json.loads((self.folder / name).read_bytes())
        except FileNotFoundError:
            return None

    def _write(self, name: str, content: object) -> None:
        with whole_file(self.folder / name, OWNER_ONLY) as stream:
            stream.write(json.dumps(content).encode())
