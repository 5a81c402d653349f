"""Taking the games of another store into this one, all or none."""

import sqlite3
from dataclasses import dataclass, replace

from blocksight.club.store import Cause, Store

_MATCHES = """CREATE TEMP TABLE matches AS SELECT theirs.id, theirs.deleted_at, coalesce(
    (SELECT id FROM main.games WHERE id = theirs.id),
    (SELECT id FROM main.games WHERE fingerprint = theirs.fingerprint AND ? ORDER BY deleted_at)
) AS ours FROM other.games AS theirs ORDER BY theirs.rowid"""
_NEW = "(SELECT id FROM matches WHERE ours IS NULL)"
_KNOWN = """SELECT matches.id, ours,
    mine.photos = '[]' AND theirs.photos != '[]' AS lacks_photos,
    json_array_length(mine.summary, '$.result.places') = 0
        AND json_array_length(theirs.summary, '$.result.places') > 0 AS is_blanked,
    mine.deleted_at IS NOT NULL AS is_deleted
FROM matches JOIN main.games AS mine ON mine.id = ours
JOIN other.games AS theirs ON theirs.id = matches.id WHERE matches.deleted_at IS NULL"""


@dataclass(frozen=True)
class Imported:
    ids: list[str]
    """Of the games added or brought back."""
    already_here: int


def merge(store: Store, other: Store, by_fingerprint: bool) -> Imported:
    """Nothing that `store` has is replaced, but a game that was deleted or blanked comes back.

    A game is known by its id or, with `by_fingerprint`, by the file that it was read from.
    """
    with store.database.reading() as sql:
        sql.execute("ATTACH ? AS other", (str(other.database.path),))
        try:
            with store.database.writing():
                sql.execute(_MATCHES, (by_fingerprint,))
                ids, known = _add_new(sql), sql.execute(_KNOWN).fetchall()
                mended = [row["ours"] for row in known if _mend(store, other, row)]
                sql.execute("DROP TABLE matches")
        finally:
            sql.execute("DETACH other")
    return Imported(ids + mended, len(known) - len(mended))


def _add_new(sql: sqlite3.Connection) -> list[str]:
    sql.execute(f"INSERT INTO games SELECT * FROM other.games WHERE id IN {_NEW} ORDER BY +rowid")
    sql.execute(f"UPDATE games SET begun_at = '' WHERE id IN {_NEW}")
    for table in ("revisions", "photos", "tables"):
        sql.execute(
            f"INSERT OR IGNORE INTO {table} SELECT * FROM other.{table} WHERE game_id IN {_NEW}"
        )
    sql.execute("INSERT OR IGNORE INTO tables SELECT * FROM other.tables WHERE game_id IS NULL")
    sql.execute("INSERT OR IGNORE INTO settings SELECT * FROM other.settings")
    query = "SELECT id FROM matches WHERE ours IS NULL AND deleted_at IS NULL"
    return [game_id for (game_id,) in sql.execute(query)]


def _mend(store: Store, other: Store, row: sqlite3.Row) -> bool:
    """Whether a game that was here got anything back."""
    if row["is_deleted"]:
        store.games.restore(row["ours"])
    if not (row["lacks_photos"] or row["is_blanked"]):
        return bool(row["is_deleted"])
    mine, theirs = store.games.get(row["ours"]), other.games.get(row["id"])
    game = theirs.game if row["is_blanked"] else replace(mine.game, framing=theirs.game.framing)
    pictures = [other.photos.get(photo.id) for photo in theirs.photos]
    store.games.update(mine, game, Cause.IMPORT, pictures if row["lacks_photos"] else None)
    return True
