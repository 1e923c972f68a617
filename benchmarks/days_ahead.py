"""How true forecasts are by days ahead, on real seasons, with only what was known at the time.

    python -m benchmarks.days_ahead STATE                  # seasons that nothing was tuned on
    python -m benchmarks.days_ahead STATE --seasons 2016 2019 --fit

Each morning the model has learned up to the night before, and knows that day's starters. Tomorrow
is forecast twice: with starters guessed, and with them named, as they are by the evening.
"""

import argparse
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

import numpy as np

from benchmarks.rule_records import header, row
from picker.baseball import LINEUP, Day, Table, find, find_batters
from picker.contest.grading import score_day
from picker.forecast import days_ahead
from picker.forecast.arrays import logit
from picker.forecast.catalog import DEFAULT_MODEL, build_model
from picker.forecast.forecaster import WARM_UP_SEASONS, Calibrated, Forecaster
from picker.forecast.rotations import RECENT_DAYS, with_guessed_starters
from picker.store.cache.history import History
from picker.store.ledger.projections import DAYS_AHEAD
from picker.strategy.advice import forecast_spread
from picker.strategy.waiting import AWAITED

KEPT, LEADERS = 50, 5  # batters a day: saved, and scored
BARS = (0.76, 0.78, 0.8)  # the least chances worth playing at longer streaks
ROW = np.dtype(
    [(name, "i8") for name in ("day", "game", "batter", "ahead")]
    + [(name, "?") for name in ("guessed", "right_starter", "started")]
    + [(name, "f8") for name in ("p", "pass_chance", "start_chance", "starter", "hit", "final_p")]
)


def walk(history: History, years: range) -> Table:
    forecaster, rows = Forecaster(build_model(DEFAULT_MODEL)), []
    for day in history.days(date(years[0] - WARM_UP_SEASONS, 1, 1), date(years[0], 1, 1)):
        forecaster.learn(day)
    for year in years:
        season = history.season(year)
        days = {day.date.toordinal(): day for day in season.days()}
        made: dict[int, list[Table]] = {today: [] for today in days}
        for today, day in days.items():
            for later, forecast, guessed in forecasts(forecaster, season.games, today):
                made[later].append(graded(forecast, days[later], later - today, guessed))
            morning = forecaster.forecast(forecaster.morning_slate(day))
            for each in made[today]:
                place = find_batters(morning.slate.batters, each)
                each["final_p"] = np.append(morning.p, np.nan)[place]
            forecaster.learn(day)
            rows += made[today]
    return np.concatenate(rows)


def forecasts(
    forecaster: Forecaster, games: Table, today: int
) -> Iterator[tuple[int, Calibrated, bool]]:
    """Uncorrected, for today and each later game day, with whether its starters were guessed."""
    past = games[(games["day"] < today) & (games["day"] >= today - RECENT_DAYS)]
    named = games[(games["day"] >= today) & (games["day"] <= today + DAYS_AHEAD)]
    named["temperature"], named["wind"], named["indoors"] = np.nan, 0, False
    hidden = named.copy()
    for column in ("home_pitcher", "away_pitcher", "home_throws", "away_throws"):
        hidden[column][hidden["day"] > today] = 0
    guesses = with_guessed_starters(hidden, past)
    for coming, aheads in ((named, (0, 1)), (guesses, range(1, DAYS_AHEAD + 1))):
        for day in (today + ahead for ahead in aheads):
            if len(theirs := coming[coming["day"] == day]):
                slate = forecaster.slate(date.fromordinal(day), theirs, np.zeros(0, LINEUP))
                yield day, forecaster.forecast(slate), coming is guesses


def graded(forecast: Calibrated, day: Day, ahead: int, guessed: bool) -> Table:
    best = np.argsort(-forecast.p)[:KEPT]
    batters, rows = forecast.slate.batters[best], np.zeros(len(best), ROW)
    for name in ("day", "game", "batter", "start_chance"):
        rows[name] = batters[name]
    if len(rows):
        game = day.games[find(day.games["game"], batters["game"])]
        faced = np.where(batters["home"], game["away_pitcher"], game["home_pitcher"])
        rows["ahead"], rows["guessed"] = ahead, guessed
        rows["right_starter"] = batters["pitcher"] == faced
        rows["p"], rows["pass_chance"] = forecast.p[best], forecast.pass_chance[best]
        rows["starter"] = forecast.contributions["starter"][best]
        rows["started"] = find_batters(day.lineups, batters) >= 0
        rows["hit"] = score_day(day, batters)
    return rows


def corrected(rows: Table) -> Table:
    rows = rows.copy()
    chances = (rows[name] for name in ("p", "pass_chance", "start_chance"))
    rows["p"], rows["pass_chance"], rows["start_chance"] = days_ahead.corrected(
        *chances, rows["ahead"], rows["starter"] * rows["guessed"]
    )
    return rows


def leaders(rows: Table, count: int = LEADERS) -> Table:
    rows = rows[np.lexsort([-rows["p"], rows["day"]])]
    return rows[np.arange(len(rows)) - np.searchsorted(rows["day"], rows["day"]) < count]


def report(rows: Table) -> None:
    print(f"Each day's best {LEADERS} batters. ± is one standard error, by day.\n")
    header(
        *("Days ahead", "Starter", "Right", "Uncorrected", "Stated", "Hit"),
        *("Said to start", "Started", "Moves by"),
    )
    for guessed, ahead in np.unique(rows[["guessed", "ahead"]]).tolist():
        raw = rows[(rows["ahead"] == ahead) & (rows["guessed"] == guessed)]
        top, raw = leaders(corrected(raw)), leaders(raw)
        counted, raw = top[~np.isnan(top["hit"])], raw[~np.isnan(raw["hit"])]
        _, day = np.unique(counted["day"], return_inverse=True)
        misses = counted["hit"] - counted["p"]
        error = np.linalg.norm(np.bincount(day, misses - misses.mean())) / len(counted)
        row(
            ahead,
            "guessed" if guessed else "named",
            f"{top['right_starter'].mean():.0%}",
            f"{raw['p'].mean():.1%}",
            f"{counted['p'].mean():.1%}",
            f"{counted['hit'].mean():.1%} ± {100 * error:.1f}",
            f"{top['start_chance'].mean():.1%}",
            f"{top['started'].mean():.1%}",
            f"{100 * np.nanstd((top['final_p'] - top['p'])[top['started']]):.1f}",
        )


def fit(rows: Table) -> None:
    """Against the forecast of the day itself, which is far less noisy than the results."""
    groups = np.unique(rows[["guessed", "ahead"]]).tolist()
    top = np.concatenate(
        [leaders(rows[(rows["guessed"] == g) & (rows["ahead"] == a)], 20) for g, a in groups]
    )
    aheads = np.unique(top["ahead"])
    kept = [
        top["started"][top["ahead"] == a].sum() / top["start_chance"][top["ahead"] == a].sum()
        for a in aheads
    ]
    print("Started, as a share of the stated chance, by days ahead:", np.round(kept, 3))
    top = top[top["started"] & (top["ahead"] > 0) & ~np.isnan(top["final_p"])]
    guessed = top["guessed"] * 1.0
    terms = np.column_stack([top["starter"] * guessed, guessed, top["ahead"]])
    weights = np.linalg.lstsq(terms, logit(top["final_p"]) - logit(top["p"]))[0]
    print("Change in log-odds per unit of a guessed starter's part, if guessed, and per day:")
    print(weights.round(4), "\n")


def play_chances(rows: Table, spreads: Sequence[float] = ()) -> None:
    """Whether a day's best chance that morning cleared a bar, as foretold by its leaders."""
    best = leaders(rows[rows["ahead"] == 0], 1)
    noise = np.random.default_rng(0).standard_normal((200, 1, AWAITED))
    print(f"\nThe chance that a day's best batter clears {', '.join(map(str, BARS))}.\n")
    header("Days ahead", "Starter", "Spread", "Stated", "Cleared", "Brier score")
    for guessed, ahead in np.unique(rows[["guessed", "ahead"]]).tolist()[1:]:
        top = corrected(rows[(rows["ahead"] == ahead) & (rows["guessed"] == guessed)])
        top = leaders(top[np.isin(top["day"], best["day"])], AWAITED)
        top = top[np.bincount(top["day"])[top["day"]] == AWAITED].reshape(-1, AWAITED)
        cleared = best["p"][find(best["day"], top["day"][:, 0]), None] > BARS
        scores = []
        for spread in spreads or [forecast_spread(ahead, guessed)]:
            stated = ((top["p"] + spread * noise).max(axis=2)[..., None] > BARS).mean(axis=0)
            scores.append((np.mean((stated - cleared) ** 2), spread, stated.mean()))
        brier, spread, stated = min(scores)
        figures = (f"{spread:.3f}", f"{stated:.0%}", f"{cleared.mean():.0%}", f"{brier:.3f}")
        row(ahead, "guessed" if guessed else "named", *figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", type=Path, help="a state folder with the seasons imported")
    parser.add_argument("--seasons", type=int, nargs=2, default=(2021, 2024), metavar="YEAR")
    parser.add_argument("--fit", action="store_true", help="also estimate the constants")
    parser.add_argument("--keep", type=Path, help="an .npy file of forecasts to save or reuse")
    arguments = parser.parse_args()
    (first, last), keep = arguments.seasons, arguments.keep
    if keep and keep.exists():
        rows = np.load(keep)
    else:
        rows = walk(History(arguments.state / "cache"), range(first, last + 1))
        if keep:
            np.save(keep, rows)
    if arguments.fit:
        fit(rows)
    report(rows)
    play_chances(rows, np.arange(0.002, 0.03, 0.002).tolist() if arguments.fit else ())


if __name__ == "__main__":
    main()
