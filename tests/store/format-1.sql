-- A store in format 1. Every later release must open it.
PRAGMA application_id = 0x424C4B53;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE games (
        id TEXT PRIMARY KEY,
        revision INTEGER NOT NULL,
        played_at TEXT NOT NULL,
        deleted_at TEXT,
        summary TEXT NOT NULL,
        document TEXT NOT NULL
    );
INSERT INTO "games" VALUES('37ebd666ea01d836',1,'2026-01-01T12:00:00.000Z',NULL,'{"game": "blokus", "title": "", "played_at": "2026-01-01T12:00:00.000Z", "players": {"blue": "Ann", "yellow": "Bo"}, "tile_names": {}, "result": {"scoring": "advanced", "sides": [{"colours": ["blue"], "score": -86}, {"colours": ["yellow"], "score": -88}], "winners": ["blue"], "finished": true, "legal": true, "provisional": false}}','{"version": 1, "game": "blokus", "title": "", "played_at": "2026-01-01T12:00:00.000Z", "players": {"blue": "Ann", "yellow": "Bo"}, "options": {"scoring": "advanced", "sides": null, "single_last": {}, "stopped": true}, "position": {"grid": ["BBB................Y", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "....................", "...................."], "stand_ins": [], "corners": null, "uncertain": [], "advice": [], "tile_names": {}}, "record": null}');
CREATE TABLE photos (
        id TEXT PRIMARY KEY,
        game_id TEXT REFERENCES games (id) ON DELETE CASCADE,
        added_at TEXT NOT NULL,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        thumbnail BLOB NOT NULL,
        jpeg BLOB NOT NULL
    );
INSERT INTO "photos" VALUES('efdb162ac1fa6c3c','37ebd666ea01d836','2026-12-25T02:32:54.906Z',4,3,X'74',X'6A706567');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE totals (
        player TEXT NOT NULL,
        game TEXT NOT NULL,
        scoring TEXT NOT NULL,
        name TEXT NOT NULL,
        games INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        points REAL NOT NULL,
        PRIMARY KEY (player, game, scoring)
    );
INSERT INTO "totals" VALUES('bo','blokus','advanced','Bo',1,0,-88.0);
INSERT INTO "totals" VALUES('ann','blokus','advanced','Ann',1,1,-86.0);
CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        game_id TEXT UNIQUE REFERENCES games (id) ON DELETE SET NULL,
        changed_at TEXT NOT NULL,
        book TEXT
    );
CREATE INDEX tables_by_date ON tables (changed_at);
CREATE INDEX games_by_date ON games (played_at, id) WHERE deleted_at IS NULL;
CREATE INDEX games_deleted ON games (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX photos_by_game ON photos (game_id);
CREATE INDEX totals_by_wins ON totals (wins DESC, games, player);
COMMIT;
