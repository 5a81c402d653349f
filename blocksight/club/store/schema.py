"""The store's tables, as the list of steps that leads from an empty file to today's format."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Sequence

Migration = Sequence[str | Callable[[sqlite3.Connection], None]]

# Marks the file as ours ("BLKS"), so that another program's database is never altered.
APPLICATION_ID = 0x424C4B53

_FIRST_FORMAT = (
    """CREATE TABLE games (
        id TEXT PRIMARY KEY,
        revision INTEGER NOT NULL,
        played_at TEXT NOT NULL,
        deleted_at TEXT,
        summary TEXT NOT NULL,
        document TEXT NOT NULL
    )""",
    "CREATE INDEX games_by_date ON games (played_at, id) WHERE deleted_at IS NULL",
    "CREATE INDEX games_deleted ON games (deleted_at) WHERE deleted_at IS NOT NULL",
    # A photo without a game is one in which no board was found, waiting for its corners.
    """CREATE TABLE photos (
        id TEXT PRIMARY KEY,
        game_id TEXT REFERENCES games (id) ON DELETE CASCADE,
        added_at TEXT NOT NULL,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        thumbnail BLOB NOT NULL,
        jpeg BLOB NOT NULL
    )""",
    "CREATE INDEX photos_by_game ON photos (game_id)",
    # Running totals, so that the table of players costs the same however long the history is.
    """CREATE TABLE totals (
        player TEXT NOT NULL,
        game TEXT NOT NULL,
        scoring TEXT NOT NULL,
        name TEXT NOT NULL,
        games INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        points REAL NOT NULL,
        PRIMARY KEY (player, game, scoring)
    )""",
    "CREATE INDEX totals_by_wins ON totals (wins DESC, games, player)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    # Where a referee follows the play. `book` is its scorebook for that game.
    """CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        game_id TEXT UNIQUE REFERENCES games (id) ON DELETE SET NULL,
        changed_at TEXT NOT NULL,
        book TEXT
    )""",
    "CREATE INDEX tables_by_date ON tables (changed_at)",
)


def _one_record_each(sql: sqlite3.Connection) -> None:
    """Each game takes in its table's scorebook, lists its photos, and gets a revision."""
    for (game_id,) in sql.execute("SELECT id FROM games").fetchall():
        query = (
            "SELECT revision, played_at, summary, document, book FROM games "
            "LEFT JOIN tables ON game_id = games.id WHERE games.id = ?"
        )
        revision, played_at, summary, text, book_text = sql.execute(query, (game_id,)).fetchone()
        saved, book = json.loads(text), json.loads(book_text or "null")
        if book:
            saved["record"] = {**(saved["record"] or {}), "followed": book["course"]}
            saved["stood"] = book["standing"]
        query = "SELECT id FROM photos WHERE game_id = ? ORDER BY rowid"
        photos = json.dumps([photo_id for (photo_id,) in sql.execute(query, (game_id,))])
        document = json.dumps(saved)
        query = "UPDATE games SET document = ?, photos = ? WHERE id = ?"
        sql.execute(query, (document, photos, game_id))
        sql.execute(
            "INSERT INTO revisions VALUES (?, ?, ?, 'created', ?, ?, ?)",
            (game_id, revision, played_at, photos, summary, zlib.compress(document.encode())),
        )


_SECOND_FORMAT: Migration = (
    # The ids of the photos that the game is read from. Its earlier revisions may have others.
    "ALTER TABLE games ADD COLUMN photos TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE games ADD COLUMN fingerprint TEXT",
    "CREATE INDEX games_by_fingerprint ON games (fingerprint)",
    "DROP INDEX games_by_date",
    "CREATE INDEX games_by_date ON games (played_at, id, revision) WHERE deleted_at IS NULL",
    # `document` is compressed.
    """CREATE TABLE revisions (
        game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
        number INTEGER NOT NULL,
        made_at TEXT NOT NULL,
        cause TEXT NOT NULL,
        photos TEXT NOT NULL,
        summary TEXT NOT NULL,
        document BLOB NOT NULL,
        PRIMARY KEY (game_id, number)
    )""",
    _one_record_each,
    "DROP TABLE totals",
    "ALTER TABLE tables RENAME TO old_tables",
    """CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        game_id TEXT UNIQUE REFERENCES games (id) ON DELETE SET NULL,
        changed_at TEXT NOT NULL,
        is_left INTEGER NOT NULL DEFAULT 0
    )""",
    "INSERT INTO tables SELECT id, game_id, changed_at, 0 FROM old_tables",
    "DROP TABLE old_tables",
    "CREATE INDEX tables_by_date ON tables (changed_at)",
    "DELETE FROM settings WHERE name = 'join-key'",
)

_THIRD_FORMAT: Migration = (
    # When it was begun here. Empty for a game from before, or from a file: no guest sees those.
    "ALTER TABLE games ADD COLUMN begun_at TEXT NOT NULL DEFAULT ''",
    # The same for two photos of one board.
    "ALTER TABLE games ADD COLUMN likeness TEXT",
    "CREATE INDEX games_by_likeness ON games (likeness) WHERE likeness IS NOT NULL",
    "UPDATE games SET document = json_set(document, '$.fingerprints', "
    "json_array(fingerprint)) WHERE fingerprint IS NOT NULL",
    "ALTER TABLE revisions ADD COLUMN made_by TEXT",
    "ALTER TABLE tables ADD COLUMN name TEXT NOT NULL DEFAULT ''",
    # The move that the computer has shown there.
    "ALTER TABLE tables ADD COLUMN offer TEXT",
    "DELETE FROM settings WHERE name = 'invitation'",
)

# Step n takes a store from format n to format n + 1. A released step is never edited: add one.
# Steps call nothing else in blocksight, which may change. What follows from a game's document is
# worked out afresh after them.
MIGRATIONS: tuple[Migration, ...] = (_FIRST_FORMAT, _SECOND_FORMAT, _THIRD_FORMAT)
