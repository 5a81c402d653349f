"""What one running app shares between its requests."""

import json
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from filelock import BaseFileLock
from flask import current_app

from blocksight.club.club import Club
from blocksight.export.writing import OWNER_ONLY, whole_file
from blocksight.webui.decode_queue import DecodeQueue

EXTENSION = "blocksight"
# Not in the database, so that no backup holds it.
INVITATION_FILE = "invitation.json"
# The link travels over plain HTTP, so it should not be good for long.
CODE_LIFETIME = timedelta(days=1)


@dataclass(frozen=True)
class Services:
    club: Club
    queue: DecodeQueue
    lan_hosts: tuple[str, ...]
    """The names under which phones reach us, the one in the QR code first. Empty without --lan."""
    lock: BaseFileLock
    """Held while the app runs, so that no second one shares its tables."""
    code_lifetime: timedelta = CODE_LIFETIME

    def invitation(self, renew: bool = False) -> tuple[str, datetime]:
        """The secret in the QR code, and when it ends. It outlives a restart, but not its time."""
        file = self.club.folder / INVITATION_FILE
        with self.club.store.database.reading():
            key, made_at = json.loads(file.read_bytes()) if file.exists() else ("", 0)
            # A clock that has gone back must not lengthen its life.
            if renew or not 0 <= time.time() - made_at < self.code_lifetime.total_seconds():
                key, made_at = secrets.token_urlsafe(16), time.time()
                with whole_file(file, OWNER_ONLY) as stream:
                    stream.write(json.dumps([key, made_at]).encode())
        return key, datetime.fromtimestamp(made_at, UTC) + self.code_lifetime

    def close(self) -> None:
        self.queue.close()
        self.club.close()
        self.lock.release()


def services() -> Services:
    found: Services = current_app.extensions[EXTENSION]
    return found


def current_club() -> Club:
    """The club of this request, as its sender may see it."""
    return services().club
