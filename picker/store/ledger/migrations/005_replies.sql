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
