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
