-- In MLB's words. The weather is NULL until it is given, a few hours before the game.
ALTER TABLE games ADD COLUMN park_name TEXT;
ALTER TABLE games ADD COLUMN temperature REAL;
ALTER TABLE games ADD COLUMN wind TEXT;
ALTER TABLE games ADD COLUMN sky TEXT;

-- When MLB's schedule was first seen to lack the game. NULL while it is listed.
ALTER TABLE games ADD COLUMN missing_since TEXT;
ALTER TABLE players ADD COLUMN pitcher INTEGER;

-- Each team's active players, as JSON lists, as last read on each day.
CREATE TABLE rosters (
    date TEXT NOT NULL,
    team_id INTEGER NOT NULL,
    players TEXT NOT NULL,
    departed TEXT NOT NULL,
    sought TEXT NOT NULL,
    read_at TEXT,
    asked_at TEXT NOT NULL,
    failures INTEGER NOT NULL,
    requests INTEGER NOT NULL,
    PRIMARY KEY (date, team_id)
) WITHOUT ROWID;

-- Each batter's last game in a season that came from Retrosheet.
CREATE TABLE past_batters (
    batter_id INTEGER PRIMARY KEY,
    date TEXT NOT NULL,
    team_id INTEGER NOT NULL
);

-- Games whose feed could be read only in part, and the version of picker that read it.
CREATE TABLE incomplete_games (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    read_at TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (date, game_pk)
) WITHOUT ROWID;

-- A batter whose line cannot be read is 'pending', with no counts. SQLite cannot widen a CHECK.
CREATE TEMP TABLE old_outcomes AS SELECT * FROM outcomes;
DROP TABLE outcomes;
CREATE TABLE outcomes (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    batter_id INTEGER NOT NULL,
    team_id INTEGER,
    plate_appearances INTEGER,
    at_bats INTEGER,
    hits INTEGER,
    home_runs INTEGER,
    walks INTEGER,
    strikeouts INTEGER,
    hit_by_pitch INTEGER,
    sac_bunts INTEGER,
    sac_flies INTEGER,
    result TEXT NOT NULL CHECK (result IN ('hit', 'no_hit', 'pass', 'pending')),
    PRIMARY KEY (date, game_pk, batter_id),
    FOREIGN KEY (date, game_pk) REFERENCES readings ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO outcomes SELECT * FROM old_outcomes;
DROP TABLE old_outcomes;
