DROP VIEW picks;
DROP VIEW graded_choices;
DROP VIEW days;

CREATE TABLE run_state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

ALTER TABLE games ADD COLUMN park_id INTEGER NOT NULL DEFAULT 0;

-- With `figures`, `reason` is a code; without, it is the sentence itself.
ALTER TABLE advice ADD COLUMN figures TEXT;
ALTER TABLE advice ADD COLUMN given_at TEXT;
ALTER TABLE advice ADD COLUMN assumed_at TEXT;
UPDATE advice SET given_at = reached_at, assumed_at = reached_at;

-- SQLite cannot widen a CHECK in place.
CREATE TABLE new_entries (
    entry_id INTEGER PRIMARY KEY,
    date TEXT NOT NULL,
    made_at TEXT NOT NULL,
    kind TEXT NOT NULL
        CHECK (kind IN ('pick', 'streak', 'grade', 'pause', 'avoid', 'hours', 'target')),
    streak INTEGER,
    saver INTEGER,
    batter_id INTEGER,
    game_pk INTEGER,
    result TEXT CHECK (result IN ('hit', 'no_hit', 'pass')),
    until TEXT,
    undone_at TEXT,
    after_result INTEGER NOT NULL DEFAULT 0,
    team_id INTEGER,
    value TEXT,
    part_of INTEGER
);
INSERT INTO new_entries SELECT *, 0, NULL, NULL, NULL FROM entries;
DROP TABLE entries;
ALTER TABLE new_entries RENAME TO entries;
CREATE INDEX entries_by_date ON entries (date, kind);

-- The lock and starter that the latest message gave for a pick. `choices` keeps the first.
CREATE TABLE told (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    batter_id INTEGER NOT NULL,
    pitcher_id INTEGER,
    locks_at TEXT NOT NULL,
    told_at TEXT NOT NULL,
    PRIMARY KEY (date, game_pk, batter_id)
) WITHOUT ROWID;

-- The batting line so far of a pick whose game is still going.
CREATE TABLE lines_so_far (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    batter_id INTEGER NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (date, game_pk, batter_id)
) WITHOUT ROWID;

-- The days on which the player was asked what his streak is.
CREATE TABLE questions (
    date TEXT PRIMARY KEY,
    asked_at TEXT NOT NULL
) WITHOUT ROWID;

-- The one place that says which pick counts: the player's last entry, or else `assumed_id`.
CREATE VIEW day_choices AS
SELECT date,
    (SELECT max(entry_id) FROM entries e
     WHERE e.date = d.date AND kind = 'pick' AND undone_at IS NULL) AS entry_id,
    (SELECT advice_id FROM advice a WHERE a.date = d.date AND assumed_at IS NOT NULL
     ORDER BY assumed_at DESC, advice_id DESC LIMIT 1) AS assumed_id,
    (SELECT advice_id FROM advice a WHERE a.date = d.date AND reached_at IS NOT NULL
     ORDER BY reached_at DESC, advice_id DESC LIMIT 1) AS reached_id,
    (SELECT advice_id FROM advice a WHERE a.date = d.date AND given_at IS NOT NULL
     ORDER BY given_at DESC, advice_id DESC LIMIT 1) AS given_id
FROM (SELECT date FROM advice UNION SELECT date FROM entries) d;

CREATE VIEW days AS
SELECT date, entry_id, reached_id AS advice_id, entry_id IS NOT NULL AS confirmed
FROM day_choices WHERE entry_id IS NOT NULL OR assumed_id IS NOT NULL;

-- Each day's picks, with their results: those that count, and those that were advised.
CREATE VIEW graded_choices AS
SELECT d.date, d.entry_id IS NOT NULL AS confirmed, c.position, c.batter_id, players.name,
    c.game_pk, g.number,
    c.entry_id IS NOT NULL OR (d.entry_id IS NULL AND c.advice_id IS d.assumed_id) AS counts,
    c.entry_id IS NULL AND c.advice_id IS coalesce(d.reached_id, d.given_id) AS advised,
    coalesce(f.p, c.p) AS p,
    coalesce(e.result, o.result, iif(r.date IS NULL, 'pending', 'pass')) AS result,
    e.result IS NOT NULL AS overridden, r.status AS game_status, r.frozen, r.late,
    o.plate_appearances, o.at_bats, o.hits, o.home_runs, o.walks, o.strikeouts,
    o.hit_by_pitch, o.sac_bunts, o.sac_flies
FROM day_choices d
JOIN choices c ON c.entry_id = d.entry_id OR c.advice_id = coalesce(d.reached_id, d.given_id)
    OR c.advice_id = iif(d.entry_id IS NULL, d.assumed_id, NULL)
JOIN games g ON (g.date, g.game_pk) = (d.date, c.game_pk)
LEFT JOIN players ON players.player_id = c.batter_id
LEFT JOIN forecasts f ON (f.date, f.game_pk, f.batter_id) = (d.date, c.game_pk, c.batter_id)
LEFT JOIN readings r ON (r.date, r.game_pk) = (d.date, c.game_pk)
LEFT JOIN outcomes o ON (o.date, o.game_pk, o.batter_id) = (d.date, c.game_pk, c.batter_id)
LEFT JOIN entries e ON e.entry_id = (
    SELECT max(entry_id) FROM entries x
    WHERE (x.date, x.kind, x.game_pk, x.batter_id) = (d.date, 'grade', c.game_pk, c.batter_id)
    AND x.undone_at IS NULL
);

CREATE VIEW picks AS
SELECT date, position, batter_id, name, game_pk, confirmed, p, result, at_bats, hits
FROM graded_choices WHERE counts;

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

-- What the player sent from his phone. A reply is stored first, applied next and closed last.
CREATE TABLE replies (
    reply_id INTEGER PRIMARY KEY,
    source_id TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    sent_at TEXT NOT NULL,
    outcome TEXT,
    entries_after INTEGER,
    answer TEXT,
    closed_at TEXT,
    answered INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX replies_by_closing ON replies (closed_at);

-- How far each chat has been read. `channel` names it without holding its secret.
CREATE TABLE channels (
    channel TEXT PRIMARY KEY,
    cursor TEXT,
    read_at TEXT,
    problem TEXT,
    lost_from TEXT,
    lost_until TEXT
) WITHOUT ROWID;

-- Forecasts for the days after today. They are never graded, and go once their day comes.
CREATE TABLE projections (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    batter_id INTEGER NOT NULL,
    team_id INTEGER NOT NULL,
    pitcher_id INTEGER,
    slot INTEGER NOT NULL,
    confirmed INTEGER NOT NULL,
    start_chance REAL NOT NULL,
    p REAL NOT NULL,
    raw_p REAL NOT NULL,
    pass_chance REAL NOT NULL,
    trips REAL NOT NULL,
    contributions TEXT NOT NULL,
    model TEXT NOT NULL,
    starter_guessed INTEGER NOT NULL,
    made_at TEXT NOT NULL,
    PRIMARY KEY (date, game_pk, batter_id),
    FOREIGN KEY (date, game_pk) REFERENCES games
) WITHOUT ROWID;
