-- In MLB's words. The weather is NULL until it is given, a few hours before the game.
ALTER TABLE games ADD COLUMN park_name TEXT;
ALTER TABLE games ADD COLUMN temperature REAL;
ALTER TABLE games ADD COLUMN wind TEXT;
ALTER TABLE games ADD COLUMN sky TEXT;
