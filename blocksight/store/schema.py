"""The store's tables, as the list of steps that leads from an empty file to today's format."""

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

# Step n takes a store from format n to format n + 1. A released step is never edited: add one.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST_FORMAT,)
