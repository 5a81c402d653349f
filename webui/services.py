"""What one running app shares between its requests."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from filelock import BaseFileLock
from flask import current_app

from blocksight.club.live import OpenTables
from blocksight.club.standings import Standings
from blocksight.club.store import Store
from blocksight.reading.profiles import ProfileStore
from blocksight.webui.decode_queue import DecodeQueue

EXTENSION = "blocksight"
# The link travels over plain HTTP, so it should not be good for long.
CODE_LIFETIME = timedelta(days=1)


@dataclass(frozen=True)
class Services:
    store: Store
    queue: DecodeQueue
    lan_hosts: tuple[str, ...]
    """The names under which phones reach us, the one in the QR code first. Empty without --lan."""
    lock: BaseFileLock
    """Held while the app runs, so that no second one shares its tables."""
    code_lifetime: timedelta = CODE_LIFETIME
    tables: OpenTables = field(default_factory=OpenTables)

    @cached_property
    def standings(self) -> Standings:
        return Standings(self.store.database)

    @property
    def profiles(self) -> ProfileStore:
        return ProfileStore.in_data_folder(self.store.folder)

    def invitation(self, renew: bool = False) -> tuple[str, datetime]:
        """The secret in the QR code, and when it ends."""
        return self.store.settings.invitation(self.code_lifetime, renew)

    def close(self) -> None:
        self.queue.close()
        self.store.close()
        self.lock.release()


def services() -> Services:
    found: Services = current_app.extensions[EXTENSION]
    return found
