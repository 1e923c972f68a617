"""The season as one web page that needs no network."""

import calendar
import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

from picker.baseball import Table
from picker.contest.grading import Result
from picker.daily import words
from picker.daily.desk import Desk
from picker.errors import PickerError
from picker.report import calibration, history, today_text
from picker.report.odds import SAVER_EXPLAINED, THRESHOLDS_EXPLAINED, Odds, Suppose, odds
from picker.report.today import day_view
from picker.store.files import replacing
from picker.store.ledger.advice import win_chances
from picker.store.ledger.games import game_days
from picker.store.ledger.season import LedgerDay, Season

TOP_BATTERS = 10
LOGGED_DAYS = 14  # the rest of the log is folded away
MARKS = {
    "hit": "\u2713",
    "double": "\u2713\u2713",
    "miss": "\u2715",
    "saved": "S",
    "pass": "\u2013",
    "pending": "?",
}


class Chart(NamedTuple):
    title: str
    caption: str
    svg: str | None  # None until there is something to draw


class Square(NamedTuple):
    """One day of the calendar."""

    date: date
    kind: str  # a key of MARKS, or "" for a day without a pick
    text: str


def _square(day: date, played: LedgerDay | None) -> Square:
    if played is None:
        return Square(day, "", "")
    results = [pick.result for pick in played.picks]
    if Result.NO_HIT in results:
        kind = "saved" if played.before.saver and not played.after.saver else "miss"
    elif Result.PENDING in results:
        kind = "pending"
    else:
        kind = ("pass", "hit", "double")[results.count(Result.HIT)]
    picks = ", ".join(f"{pick.name} {words.RESULTS[pick.result]}" for pick in played.picks)
    return Square(day, kind, f"{words.day_name(day)}: {picks or 'no pick'}")


def _months(season: Season) -> dict[str, list[Square | None]]:
    """Each month with a pick, by week from Sunday; None pads the first and last weeks."""
    weeks = calendar.Calendar(calendar.SUNDAY)
    return {
        calendar.month_name[month]: [
            _square(day, season.on(day)) if day.month == month else None
            for day in weeks.itermonthdates(season.year, month)
        ]
        for month in sorted({day.date.month for day in season.days})
    }


def _charts(desk: Desk, season: Season, groups: dict[str, Table], now: Odds) -> dict[str, Chart]:
    from picker.report import charts

    slate, top = groups[calibration.SLATE], groups[calibration.TOP_FIVE]
    advised = win_chances(desk.db, season.year)
    target = advised[-1][1] if advised else now.target
    days = [day for day, aim, _ in advised if aim == target]
    chances = [chance for _, aim, chance in advised if aim == target]
    playable = now.thresholds and 0 < now.targets[now.goal] < 1
    return {
        "streak": Chart(
            "The streak",
            "Its length after each day. A diamond marks the saver.",
            charts.streak_timeline(season) if len(season.days) > 1 else None,
        ),
        "chance": Chart(
            f"The chance of {target}",
            "As computed with each day's advice. The line ends if the target goes out of reach.",
            charts.win_chance(days, chances) if len(days) > 1 and any(chances) else None,
        ),
        "curve": Chart(
            "Stated against observed",
            "Every forecast, in equal groups with a 95% band. True chances lie on the dashed line.",
            charts.calibration_curve(slate) if len(slate) else None,
        ),
        "rolling": Chart(
            "Calibration over time",
            f"Each day's top five, over the {charts.ROLLING_DAYS} days up to each date: "
            "observed with a 95% band, and stated as a dashed line.",
            charts.calibration_over_time(top) if len(set(top["day"])) > 1 else None,
        ),
        "thresholds": Chart(
            "When to pick, and when to double",
            f"Toward {now.goal}. {THRESHOLDS_EXPLAINED}{SAVER_EXPLAINED * now.saver}",
            charts.thresholds(now.thresholds, now.streak) if playable else None,
        ),
    }


def _with_code(sentence: str) -> str:
    """Escaped, with `commands` marked up."""
    from markupsafe import Markup, escape

    return Markup(re.sub(r"`(.+?)`", r"<code>\1</code>", str(escape(sentence))))


def render_page(desk: Desk, year: int | None = None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    season, zone = history.chosen_season(desk, year), desk.settings.timezone
    groups, now = calibration.settled_groups(desk, season.year), odds(desk, (), Suppose())
    # A page that nobody may open cannot make its advice the player's pick.
    today = day_view(desk, desk.today, shown=False)
    templates = Environment(
        loader=PackageLoader("picker.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["code"] = _with_code
    return templates.get_template("page.html").render(
        words=words,
        text=today_text,
        history=history,
        record=calibration,
        zone=zone,
        written_at=desk.clock(),
        today=today,
        batters=today.candidates[:TOP_BATTERS],
        season=season,
        standing=history.final_standing(season),
        streaks=sorted(history.streaks(season), key=lambda streak: -streak.length)[:5],
        odds=now,
        months=_months(season),
        marks=MARKS,
        logged_days=LOGGED_DAYS,
        is_over=bool(season.days) and not game_days(desk.db, desk.today, date(season.year, 12, 31)),
        calibration=calibration.calibration(desk, season.year, groups),
        charts=_charts(desk, season, groups, now),
    )


def write_page(desk: Desk, out: Path | None = None, year: int | None = None) -> Path:
    path = out.resolve() if out else desk.settings.report
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise PickerError(
            f"{path} exists and is not a web page. Give --out a name ending in .html."
        )
    page = render_page(desk, year)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
    return path


def refresh_page(desk: Desk) -> None:
    """Write the state folder's page again if the ledger or the day has changed since."""
    page, ledger = desk.settings.report, desk.settings.ledger
    stale = not page.exists() or page.stat().st_mtime_ns <= ledger.stat().st_mtime_ns
    if stale or str(desk.today) not in page.read_text(encoding="utf-8", errors="replace")[:400]:
        write_page(desk)
