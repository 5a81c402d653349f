"""The host's choices, as JSON values by name."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from blocksight.store.database import Database

_JOIN_KEY = "join-key"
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

    def join_key(self) -> str:
        """The secret in the QR code. It outlives a restart, so that phones stay joined."""
        with self._database.reading():
            return str(self.get(_JOIN_KEY) or self.renew_join_key())

    def renew_join_key(self) -> str:
        key = secrets.token_urlsafe(_JOIN_KEY_BYTES)
        self.update({_JOIN_KEY: key})
        return key
