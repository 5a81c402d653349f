"""A class or a club night: tables with names, and the game that is being played at each."""

from datetime import datetime, time, timedelta
from typing import Any

from blocksight.club.store import Store
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.model.names import MAX_TEXT_LENGTH, name_key, one_line
from blocksight.model.stamps import timestamp

MAX_TABLES = 24
# An evening that runs past midnight is still that evening.
SMALL_HOURS = timedelta(hours=5)


def name_tables(store: Store, names: Field) -> None:
    """Make these the room's tables. A name that stays keeps its table, and so its printed card."""
    wanted: dict[str, str] = {}
    for each in names.items(MAX_TABLES):
        if not (name := one_line(each.text())) or len(name) > MAX_TEXT_LENGTH:
            each.refuse(f"a name of 1 to {MAX_TEXT_LENGTH} characters")
        if name_key(name) in wanted:
            message = f"Two tables are called {name}. Give each a name of its own."
            raise BlocksightError("bad-option", message)
        wanted[name_key(name)] = name
    with store.database.writing():
        for table_id, name in store.tables.named().items():
            store.tables.rename(table_id, wanted.pop(name_key(name), ""))
        for name in wanted.values():
            store.tables.rename(store.tables.add().id, name)


def evening_began() -> datetime:
    """The midnight before it, by this computer's clock."""
    return datetime.combine(datetime.now() - SMALL_HOURS, time())


def tables_tonight(store: Store) -> list[dict[str, Any]]:
    """Each named table, and any other in use, with the newest game that was begun there."""
    games = store.tables.games_since(timestamp(evening_began()))
    names = store.tables.named()
    names |= {g["table"]: "" for g in reversed(games) if g["table"] and g["table"] not in names}

    def newest(table_id: str, name: str) -> dict[str, Any] | None:
        here = (g for g in games if g["table"] == table_id or (name and g["place"] == name))
        return next(here, None)

    return [{"id": key, "name": name, "game": newest(key, name)} for key, name in names.items()]
