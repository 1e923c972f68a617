CREATE TABLE ledger (
    clock TEXT NOT NULL CHECK (clock IN ('real', 'replay', 'simulated'))
);

CREATE TABLE teams (
    team_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    abbreviation TEXT NOT NULL
);

CREATE TABLE players (
    player_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    bats TEXT,
    throws TEXT
);

CREATE TABLE games (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    home_id INTEGER NOT NULL REFERENCES teams,
    away_id INTEGER NOT NULL REFERENCES teams,
    number INTEGER NOT NULL,
    status TEXT NOT NULL,
    resumed INTEGER NOT NULL,
    time_set INTEGER NOT NULL,
    locks_at TEXT NOT NULL,
    PRIMARY KEY (date, game_pk)
) WITHOUT ROWID;

CREATE TABLE forecasts (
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
    made_at TEXT NOT NULL,
    PRIMARY KEY (date, game_pk, batter_id),
    FOREIGN KEY (date, game_pk) REFERENCES games
) WITHOUT ROWID;

CREATE TABLE readings (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    status TEXT NOT NULL,
    read_at TEXT NOT NULL,
    frozen INTEGER NOT NULL,
    late INTEGER NOT NULL,
    PRIMARY KEY (date, game_pk),
    FOREIGN KEY (date, game_pk) REFERENCES games
) WITHOUT ROWID;

CREATE TABLE outcomes (
    date TEXT NOT NULL,
    game_pk INTEGER NOT NULL,
    batter_id INTEGER NOT NULL,
    team_id INTEGER,
    plate_appearances INTEGER NOT NULL,
    at_bats INTEGER NOT NULL,
    hits INTEGER NOT NULL,
    home_runs INTEGER NOT NULL,
    walks INTEGER NOT NULL,
    strikeouts INTEGER NOT NULL,
    hit_by_pitch INTEGER NOT NULL,
    sac_bunts INTEGER NOT NULL,
    sac_flies INTEGER NOT NULL,
    result TEXT NOT NULL CHECK (result IN ('hit', 'no_hit', 'pass')),
    PRIMARY KEY (date, game_pk, batter_id),
    FOREIGN KEY (date, game_pk) REFERENCES readings ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE advice (
    advice_id INTEGER PRIMARY KEY,
    date TEXT NOT NULL,
    made_at TEXT NOT NULL,
    model TEXT NOT NULL,
    streak INTEGER NOT NULL,
    saver INTEGER NOT NULL,
    target INTEGER NOT NULL,
    win_chance REAL NOT NULL,
    goal INTEGER NOT NULL,
    goal_chance REAL NOT NULL,
    action TEXT NOT NULL CHECK (action IN ('pass', 'single', 'double')),
    reason TEXT NOT NULL,
    close_call INTEGER NOT NULL,
    alternatives TEXT NOT NULL,
    notes TEXT NOT NULL,
    wait_until TEXT,
    backup_id INTEGER,
    backup_game_pk INTEGER,
    reached_at TEXT
);
CREATE INDEX advice_by_date ON advice (date, reached_at);

CREATE TABLE entries (
    entry_id INTEGER PRIMARY KEY,
    date TEXT NOT NULL,
    made_at TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('pick', 'streak', 'grade', 'pause')),
    streak INTEGER,
    saver INTEGER,
    batter_id INTEGER,
    game_pk INTEGER,
    result TEXT CHECK (result IN ('hit', 'no_hit', 'pass')),
    until TEXT,
    undone_at TEXT
);
CREATE INDEX entries_by_date ON entries (date, kind);

-- The batters of an advice or of an entry, with the starter and lock last told to the player.
CREATE TABLE choices (
    advice_id INTEGER REFERENCES advice,
    entry_id INTEGER REFERENCES entries,
    position INTEGER NOT NULL CHECK (position IN (1, 2)),
    batter_id INTEGER NOT NULL,
    game_pk INTEGER NOT NULL,
    p REAL,
    pitcher_id INTEGER,
    locks_at TEXT NOT NULL,
    CHECK ((advice_id IS NULL) != (entry_id IS NULL)),
    UNIQUE (advice_id, position),
    UNIQUE (entry_id, position)
);

CREATE TABLE messages (
    date TEXT NOT NULL,
    topic TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    advice_id INTEGER REFERENCES advice,
    tried_at TEXT NOT NULL,
    sent_at TEXT,
    PRIMARY KEY (date, topic)
) WITHOUT ROWID;

-- Which pick counts: the player's last entry, or else the last advice that reached him.
CREATE VIEW days AS
SELECT date, entry_id, advice_id, entry_id IS NOT NULL AS confirmed
FROM (
    SELECT date,
        (SELECT max(entry_id) FROM entries e
         WHERE e.date = d.date AND kind = 'pick' AND undone_at IS NULL) AS entry_id,
        (SELECT advice_id FROM advice a WHERE a.date = d.date AND reached_at IS NOT NULL
         ORDER BY reached_at DESC, advice_id DESC LIMIT 1) AS advice_id
    FROM (SELECT date FROM advice UNION SELECT date FROM entries) d
)
WHERE entry_id IS NOT NULL OR advice_id IS NOT NULL;

-- Each day's picks, with their results: those that count, and those that were advised.
CREATE VIEW graded_choices AS
SELECT d.date, d.confirmed, c.position, c.batter_id, players.name, c.game_pk, g.number,
    c.entry_id IS NOT NULL OR NOT d.confirmed AS counts,
    c.advice_id IS NOT NULL AS advised,
    coalesce(f.p, c.p) AS p,
    coalesce(e.result, o.result, iif(r.date IS NULL, 'pending', 'pass')) AS result,
    e.result IS NOT NULL AS overridden, r.status AS game_status, r.frozen, r.late,
    o.plate_appearances, o.at_bats, o.hits, o.home_runs, o.walks, o.strikeouts,
    o.hit_by_pitch, o.sac_bunts, o.sac_flies
FROM days d
JOIN choices c ON c.entry_id = d.entry_id OR c.advice_id = d.advice_id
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

CREATE VIEW graded_forecasts AS
SELECT f.date, f.game_pk, f.batter_id, players.name, f.team_id, f.slot, f.confirmed, f.p, f.raw_p,
    f.model, coalesce(o.result, iif(r.date IS NULL, 'pending', 'pass')) AS result
FROM forecasts f
LEFT JOIN players ON players.player_id = f.batter_id
LEFT JOIN readings r ON (r.date, r.game_pk) = (f.date, f.game_pk)
LEFT JOIN outcomes o ON (o.date, o.game_pk, o.batter_id) = (f.date, f.game_pk, f.batter_id);
