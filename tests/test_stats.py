import csv
import gzip
import random
from collections import defaultdict
from datetime import date
from itertools import takewhile

import numpy as np
import pandas as pd
import pytest

from picker.app.stats import Stats
from picker.baseball import Hand, Outcome
from picker.sources.retrosheet.ids import decode, encode
from picker.store.cache.appearance_index import AppearanceIndex
from picker.store.cache.history import History
from tests.harness import DAY

COUNTS = ("pa", "ab", "h", "hr", "bb", "so")


def chadwick_lines(shared, year):
    """Each batter's games in order, by Retrosheet's id."""
    lines = defaultdict(list)
    with gzip.open(shared / "data" / "batting_lines.csv.gz", "rt") as file:
        columns = next(file).strip().split(",")
        for row in csv.DictReader((line for line in file if line[3:7] == str(year)), columns):
            if int(row["pa"]):
                counts = {name: int(row[name]) for name in columns[3:]}
                day = date.fromisoformat(row["game_id"][3:11])
                lines[row["batter_id"]].append(counts | {"game": row["game_id"], "day": day})
    return {who: sorted(games, key=lambda g: g["game"][3:]) for who, games in lines.items()}


def totals(games):
    return (len(games), *(sum(game[name] for game in games) for name in COUNTS))


def test_batting_agrees_with_chadwick_on_a_real_season(shared, tmp_path):
    history = History(tmp_path)
    history.import_paths([shared / "data" / "retrosheet" / "2024eve.zip"])
    lines, index = chadwick_lines(shared, 2024), AppearanceIndex(tmp_path, may_write=True)
    plays, checked, rng = history.season(2024).appearances, 0, random.Random(0)
    for day in [date(2024, month, number) for month in range(4, 10) for number in (3, 28)]:
        # Chadwick dates the whole of a suspended game to its first day, which picker cannot know.
        unfinished = plays["game"][plays["resumed"] & (plays["day"] >= day.toordinal())]
        unfinished = {decode(game) for game in unfinished.tolist()}
        stats = Stats(index, day)
        playing = sorted(who for who, games in lines.items() if any(g["day"] == day for g in games))
        for who in rng.sample(playing, 50):
            games = [game for game in lines[who] if game["day"] < day]
            if unfinished & {game["game"] for game in games}:
                continue
            ours = stats.batting(encode(who))
            assert ours.season[:7] == totals(games), (who, day)
            assert ours.last_7[:7] == totals(games[-7:]), (who, day)
            assert ours.last_15[:7] == totals(games[-15:]), (who, day)
            assert ours.games_with_hit == sum(game["h"] > 0 for game in games)
            counted = [game for game in reversed(games) if game["ab"] or game["sf"]]
            assert ours.hitting_streak == len(list(takewhile(lambda game: game["h"], counted)))
            if tries := sum(g["ab"] + g["bb"] + g["hbp"] + g["sf"] for g in games):
                reached = sum(g["h"] + g["bb"] + g["hbp"] for g in games)
                assert ours.season.on_base == pytest.approx(reached / tries)
            checked += 1
    print(f"{checked} batter-days")
    assert checked > 500


def counted(plays):
    outcome = plays["outcome"]
    return len(plays), (outcome <= Outcome.HOME_RUN).sum(), (outcome == Outcome.STRIKEOUT).sum()


def short(line):
    return line.plate_appearances, line.hits, line.strikeouts


def test_splits_and_pitching_agree_with_a_slow_count_of_earlier_days(player):
    history, day = History(player.settings.cache), DAY.replace(day=12)
    seasons = [history.season(year) for year in history.years()]
    ever = pd.DataFrame(np.concatenate([season.appearances for season in seasons]))
    ever = ever[ever["day"] < day.toordinal()]
    plays = ever[ever["day"] >= date(day.year, 1, 1).toordinal()]
    games, lineups = pd.DataFrame(seasons[-1].games), pd.DataFrame(seasons[-1].lineups)
    starters = {(g.game, g.home): g.home_pitcher for g in games.itertuples()}
    starters |= {(g.game, g.away): g.away_pitcher for g in games.itertuples()}
    relief = plays[[starters[p.game, p.opponent] != p.pitcher for p in plays.itertuples()]]
    stats = Stats(AppearanceIndex(player.settings.cache, may_write=True), day)

    for row in plays.sample(40, random_state=0).itertuples():
        his, batting = plays[plays["batter"] == row.batter], stats.batting(row.batter, Hand.LEFT)
        assert short(batting.against_hand) == counted(his[his["throws"] == Hand.LEFT])
        bases = (his["outcome"] + 1)[his["outcome"] <= Outcome.HOME_RUN].sum()
        assert (batting.season.slugging or 0) * batting.season.at_bats == pytest.approx(bases)
        started = lineups[(lineups["batter"] == row.batter) & (lineups["day"] < day.toordinal())]
        if len(started) >= 10:
            assert batting.usual_slot in set(started["slot"].tail(10).mode())
        pitched = plays[plays["pitcher"] == row.pitcher]
        assert short(stats.pitching(row.pitcher).season) == counted(pitched)
        bullpen = relief[relief["opponent"] == row.opponent]
        assert short(stats.bullpen(row.opponent).season) == counted(bullpen)
        (met,) = stats.head_to_head([(row.batter, row.pitcher)]).values()
        both = ever[(ever["batter"] == row.batter) & (ever["pitcher"] == row.pitcher)]
        assert (short(met.line), met.seasons) == (counted(both), history.years())

    starter = int(games["home_pitcher"].iloc[0])
    usual = stats.pitching(starter).usual_start
    faced = ever[ever["pitcher"] == starter].groupby("game", sort=False).size().tail(usual.starts)
    assert usual.batters_faced == faced.quantile(0.5, interpolation="higher")
