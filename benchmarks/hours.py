"""The figures in docs/rule.md on the player's hours, messages and waits.

    python benchmarks/hours.py STATE [--seasons 2021 2024] [--only looks ...] [--keep FILE]

STATE is a state folder holding those seasons and, for the same figures, all from 2009.
hours_replay.py has the method.
"""

import importlib
import io
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import numpy as np
from hours_replay import STANDINGS, Player, RealDay, ScoredSeason, Windows, draw_evenly
from rule_records import TARGET, Walked, header, row, run

from picker.contest.streak import Standing
from picker.lab.play import calendar_of, remembered
from picker.strategy import advice, plans, solver
from picker.strategy.advice import Adviser
from picker.strategy.future_days import MID_STREAK, DailyBest, GameDay, daily_best, sample_days
from picker.strategy.solver import Outlook

RELEASED = "e4f6263"
DEFAULT_HOURS = ((7 * 60, 23 * 60),)
TIMED = "12:15-12:45 and 18:00-22:00, one message in each"
HOURS = {
    "09:00": ((540, 540),),
    "12:30": ((750, 750),),
    "18:30": ((1110, 1110),),
    "12:30 and 18:30": ((750, 750), (1110, 1110)),
    "12:30, 15:30, 18:30 and 21:00": ((750, 750), (930, 930), (1110, 1110), (1260, 1260)),
    TIMED: ((735, 765), (1080, 1320)),
    "07:00-23:00": DEFAULT_HOURS,
}
QUIET_BELOW = (3, 5, 8, 10, 15, TARGET)
LONG_STREAK = Standing(30, False, 30)


class Season:
    def __init__(self, walked: Walked, year: int) -> None:
        self.walked, self.calendar = walked, calendar_of(walked.record, year)
        self.days = [RealDay(walked.on(day.date)) for day in self.calendar]
        self._timed = [
            day._replace(last_start=int(real.rows["start"].max()))
            for day, real in zip(self.calendar, self.days, strict=True)
        ]

    def mornings(self) -> Iterator[tuple[int, RealDay, np.ndarray]]:
        """Each day's number, the day, and the past forecasts, renewed weekly for speed."""
        for n, day in enumerate(self.days):
            yield n, day, self.walked.before(self.days[n - n % 7].date)

    def after(self, n: int, windows: Windows) -> list[GameDay]:
        later = (day._replace(windows=windows) for day in self._timed[n + 1 :])
        return [day for day in later if day.is_playable]

    def scored(self, windows: Windows) -> ScoredSeason:
        """With picker's thresholds for these hours."""
        beliefs = [
            Outlook.solve(TARGET, self.after(n, windows), past).values
            for n, _, past in self.mornings()
        ]
        return ScoredSeason([day.actions(windows) for day in self.days], beliefs)


@cache
def released() -> ModuleType:
    """The released adviser's module, from git, imported beside today's package."""
    repository = Path(__file__).parent.parent
    archive = subprocess.check_output(["git", "archive", RELEASED, "picker"], cwd=repository)
    with tempfile.TemporaryDirectory() as folder, patch.dict(sys.modules):
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder)
        for name in [name for name in sys.modules if name.split(".")[0] == "picker"]:
            del sys.modules[name]
        with patch.object(sys, "path", [folder, *sys.path]):
            return importlib.import_module("picker.contest.advice")


def clairvoyant_days(walked: Walked, years: range) -> dict[Windows, DailyBest]:
    """The best single and double of every past day, for a player who foresees his later looks."""
    record = walked.record
    first, end = walked.before(date(years[0], 1, 1))["day"][0], date(years.stop, 1, 1).toordinal()
    record = record[(record["day"] >= first) & (record["day"] < end)]
    best = defaultdict(list)
    for rows in np.split(record, np.flatnonzero(np.diff(record["day"])) + 1):
        day = RealDay(rows)
        for windows in HOURS.values():
            kinds = np.split(day.actions(windows).seen, [1, 1 + len(rows)])
            best[windows].append([each[MID_STREAK.expected(each).argmax()] for each in kinds])
    days = daily_best(record)
    return {windows: days._replace(outcomes=np.array(each)) for windows, each in best.items()}


def replay_season(season: Season, ideal_days: dict[Windows, DailyBest]) -> dict[str, dict]:
    """For each of the HOURS, chances of the target by name."""
    old, beliefs, outlooks = released(), defaultdict(list), []
    for n, day, past in season.mornings():
        outlooks.append(old.Outlook.solve(TARGET, season.calendar[n + 1 :], past))
        for windows in HOURS.values():
            later = season.after(n, windows)
            beliefs["ours", windows].append(Outlook.solve(TARGET, later, past).values)
            ideal = sample_days(later, remembered(ideal_days[windows], day.date), windows)
            beliefs["ideal", windows].append(solver.solve(TARGET, ideal))
            beliefs["old", windows].append(outlooks[-1].values)

    scored, figures, opening = {}, {}, season.walked.before(season.days[0].date)
    for name, windows in HOURS.items():
        actions = [day.actions(windows) for day in season.days]
        for who in ("ours", "old"):
            scored[name, who] = ScoredSeason(actions, beliefs[who, windows])
        figures[name] = {
            "stated": Outlook.solve(TARGET, season.after(-1, windows), opening).chance(Standing()),
            "ideal": ScoredSeason(actions, beliefs["ideal", windows]).chance,
            "ceiling": ScoredSeason(actions, None).chance,
        }

    losses = Counter()  # each adviser is handed the day's solution from above, to save time
    for n, day, past in season.mornings():
        for (name, who), reference in scored.items():
            (state, weight), windows = reference.draw(n), HOURS[name]
            if not weight:
                continue
            if who == "old":
                with patch.object(old.Outlook, "solve", return_value=outlooks[n]):
                    standing = old.Standing(STANDINGS[state].streak, STANDINGS[state].saver)
                    adviser = old.Adviser(TARGET, standing, season.calendar[n + 1 :], past)
                picked = Player(adviser, day, windows, old.Candidate).follow()
            else:
                solved = solver.Solution(np.empty(0), [beliefs[who, windows][n]])
                with patch.object(advice, "solve_calendar", return_value=solved):
                    adviser = Adviser(TARGET, STANDINGS[state], season.after(n, windows), past)
                player = Player(adviser, day, windows)
                picked = player.follow_timed_messages() if name == TIMED else player.follow()
            losses[name, who] += weight * reference.loss(n, state, picked)
    for (name, who), reference in scored.items():
        figures[name][who] = reference.chance * np.exp(-losses[name, who])
    return figures


def looks(walked: Walked, years: range) -> None:
    ideal_days = clairvoyant_days(walked, years)
    seasons = [replay_season(Season(walked, year), ideal_days) for year in years]

    def mean(name: str, figure: str) -> float:
        return 1e6 * np.mean([season[name][figure] for season in seasons])

    ratios = ("Of all day", "Of ideal", "Of ceiling", "Gain over 1.0")
    header("He looks at (Eastern)", "Replayed", "Stated", "Stated is off by", *ratios)
    for name in HOURS:
        ours, stated = mean(name, "ours"), mean(name, "stated")
        others = mean("07:00-23:00", "ours"), mean(name, "ideal"), mean(name, "ceiling")
        shares = [f"{ours / other:.0%}" for other in others]
        gain = f"{ours / mean(name, 'old') - 1:+.0%}"
        row(name, f"{ours:.0f}", f"{stated:.0f}", f"{stated / ours - 1:+.0%}", *shares, gain)
    print("\nChances of 57 are per million. For the default hours, stated and replayed:")
    for year, season in zip(years, seasons, strict=True):
        print(year, *(f"{1e6 * season['07:00-23:00'][each]:.0f}" for each in ("stated", "ours")))


def messages(walked: Walked, years: range) -> None:
    """What fewer messages cost, in the default hours."""

    def without_margin(player: Player) -> tuple[int, ...]:
        with patch.object(plans, "WORTH_A_CHANGE", plans.ChangeMargin(0, 0, 0)):
            return player.follow()

    ways = {
        "usual": Player.follow,
        "no margin": without_margin,
        "morning": lambda player: player.follow_one_message(timed=False),
        "timed": lambda player: player.follow_one_message(timed=True),
    }
    losses, sent, days = defaultdict(lambda: np.zeros(TARGET)), defaultdict(Counter), 0
    for year in years:
        season = Season(walked, year)
        reference = season.scored(DEFAULT_HOURS)
        for n, day, past in season.mornings():
            later, days = season.after(n, DEFAULT_HOURS), days + 1
            # Short streaks are drawn on their own, so that each limit has enough of them.
            for state, weight in (
                reference.draw(n, each) for each in (range(15), range(15, TARGET))
            ):
                adviser = Adviser(TARGET, STANDINGS[state], later, past)
                for name, way in ways.items() if weight else ():
                    loss = reference.loss(n, state, way(Player(adviser, day, DEFAULT_HOURS)))
                    losses[name][STANDINGS[state].streak] += weight * loss / len(years)
            standing = STANDINGS[draw_evenly(reference.occupancy[n], n)]
            for name in ("usual", "no margin", "morning"):
                player = Player(Adviser(TARGET, standing, later, past), day, DEFAULT_HOURS)
                ways[name](player)
                sent[name][standing.streak] += player.messages.total()

    def cells(name: str, below: int) -> tuple[str, str]:
        """For playing that way below that streak, and as usual from there up."""
        count = sum(sent[name if n < below else "usual"][n] for n in range(TARGET))
        share = np.exp((losses["usual"] - losses[name])[:below].sum())
        return f"{count / days:.2f}", f"{share:.1%}"

    header("Changes sent", "Later messages a day", "Odds kept", "With the message at the best time")
    row("Every gain, however small", *cells("no margin", TARGET), "")
    row("Those above the margin", *cells("usual", 0), "")
    for below in QUIET_BELOW:
        label = f"Only scratches below {below}" if below < TARGET else "Only scratches"
        row(label, *cells("morning", below), cells("timed", below)[1])


def waits(walked: Walked, years: range) -> None:
    """The wait stated after a pass at a long streak, against the days that followed."""
    state, stated, real, in_time = solver.state_index(LONG_STREAK, TARGET), [], [], []
    for year in years:
        season = Season(walked, year)
        taken = season.scored(DEFAULT_HOURS).taken
        played = [day.date for day, each in zip(season.days, taken, strict=True) if each[state]]
        for n, day, past in season.mornings():
            if day.date not in played and day.date < played[-1]:
                adviser = Adviser(TARGET, LONG_STREAK, season.after(n, DEFAULT_HOURS), past)
                wait, then = adviser.expected_wait(day.date), min(d for d in played if d > day.date)
                stated.append(wait.days)
                real.append((then - day.date).days)
                in_time.append(then <= wait.likely_day)
    print(f"After {len(real)} passes at a streak of {LONG_STREAK.streak}:")
    print(f"the stated wait is {np.mean(stated):.1f} days and the real one {np.mean(real):.1f};")
    print(f"he has played by the likely day {np.mean(in_time):.0%} of the time.")


if __name__ == "__main__":
    run(__doc__.splitlines()[0], [looks, messages, waits])
