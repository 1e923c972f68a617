"""Kill picker at random moments while two runs and a player work at once, and check the ledger.

python -m benchmarks.crashes ../shared
"""

import argparse
import random
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks import audit
from benchmarks.standin import Replay, StandIn
from picker.store.ledger.backups import is_sound

FIRST_DAY = date(2024, 3, 28)
KILLS_A_DAY = 10


def survive(replay, kills, seed=0, first_day=FIRST_DAY):
    """Returns how many kills landed, and how many entries were acknowledged. Asserts the rest."""
    chance, landed, acknowledged, day = random.Random(seed), 0, 0, first_day
    replay.run(f"{day - timedelta(days=1)}T09:00")
    while landed < kills:
        began = time.monotonic()
        replay.run(f"{day}T08:30")
        usual = time.monotonic() - began
        day += timedelta(days=1)
        replay.at(f"{day}T09:00")
        for _ in range(KILLS_A_DAY // 2):
            if landed >= kills:
                break
            batter = chance.choice(
                replay.rows("SELECT batter_id FROM forecasts ORDER BY date DESC LIMIT 99")
            )[0]
            entered = replay.rows("SELECT count(*) FROM entries")[0][0]
            player = replay.start("pick", batter, "--date", "yesterday")
            processes = [replay.start("run"), replay.start("run"), player]
            for process in chance.sample(processes, 2):
                time.sleep(usual * chance.random())
                landed += process.poll() is None
                process.kill()
            errors = "".join(process.communicate()[1] for process in processes)
            assert "Traceback" not in errors and "damaged" not in errors, errors
            assert replay.rows("PRAGMA integrity_check") == [("ok",)]
            assert replay.rows("PRAGMA foreign_key_check") == []
            if player.returncode == 0:
                acknowledged += 1
                assert replay.rows("SELECT count(*) FROM entries") == [(entered + 1,)]
                yesterday = str(day - timedelta(days=1))
                assert replay.rows("SELECT batter_id FROM picks WHERE date = ?", yesterday) == [
                    (batter,)
                ]
    replay.run(f"{day + timedelta(days=1)}T09:00")
    assert not any(replay.state.glob("backups/*kept*")), "a backup had more than the ledger"
    assert all(map(is_sound, replay.state.glob("backups/*.db")))
    history = [each for each in replay.json("history") if each["date"] <= str(day)]
    assert audit.disagreements(replay.standin, history) == []
    return landed, acknowledged


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--kills", type=int, default=200)
    options = parser.parse_args()
    with StandIn(options.shared) as standin, tempfile.TemporaryDirectory() as state:
        landed, acknowledged = survive(Replay(standin, state), options.kills)
    print(
        f"{landed} kills landed. The ledger is whole, with all {acknowledged} acknowledged picks."
    )


if __name__ == "__main__":
    main()
