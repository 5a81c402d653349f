"""The host's choices, as JSON values by name."""

import json
import secrets
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from blocksight.club.store.database import Database

INVITATION = "invitation"
_JOIN_KEY_BYTES = 16


class Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: Any = None) -> Any:
        with self._database.reading() as sql:
            row = sql.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return default if row is None else json.loads(row["value"])

    def update(self, values: Mapping[str, Any]) -> None:
        with self._database.writing() as sql:
            sql.executemany(
                "INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)",
                [(name, json.dumps(value)) for name, value in values.items()],
            )

    def invitation(self, lifetime: timedelta, renew: bool = False) -> tuple[str, datetime]:
        """The secret in the QR code, and when it ends. It outlives a restart, but not its time."""
        with self._database.reading():
            key, made_at = self.get(INVITATION, ("", 0))
            # A clock that has gone back must not lengthen its life.
            if renew or not 0 <= time.time() - made_at < lifetime.total_seconds():
                key, made_at = secrets.token_urlsafe(_JOIN_KEY_BYTES), time.time()
                self.update({INVITATION: (key, made_at)})
        return key, datetime.fromtimestamp(made_at, UTC) + lifetime
