"""The host's choices, as JSON values by name."""

import json
from collections.abc import Mapping
from typing import Any

from blocksight.club.store.database import Database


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
