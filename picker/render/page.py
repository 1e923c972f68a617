"""The season as one web page that needs no network."""

import calendar
import re
from datetime import date
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from picker.app.calibration import SLATE, TOP_FIVE
from picker.app.report import Report
from picker.contest.grading import Result
from picker.contest.season import PlayedDay, Season
from picker.render import calibration, charts, history, today
from picker.render import format as fmt
from picker.render.notes import sentence_of
from picker.render.odds import thresholds_explained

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


def _square(day: date, played: PlayedDay | None) -> Square:
    if played is None:
        return Square(day, "", "")
    results = [pick.result for pick in played.picks]
    if Result.NO_HIT in results:
        kind = "saved" if played.saver_spent else "miss"
    elif Result.PENDING in results:
        kind = "pending"
    else:
        kind = ("pass", "hit", "double")[results.count(Result.HIT)]
    picks = ", ".join(f"{pick.name} {fmt.RESULTS[pick.result]}" for pick in played.picks)
    return Square(day, kind, f"{fmt.day_name(day)}: {picks or 'no pick'}")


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


def _charts(view: Report) -> dict[str, Chart]:
    season, groups, now = view.history.season, view.calibration.groups, view.odds
    slate, top = groups[SLATE], groups[TOP_FIVE]
    advised = view.win_chances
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
            f"Toward {now.goal}. {thresholds_explained(now)}",
            charts.thresholds(now.thresholds, now.streak) if playable else None,
        ),
    }


def _with_code(sentence: str) -> str:
    """Escaped, with `commands` marked up."""
    return Markup(re.sub(r"`(.+?)`", r"<code>\1</code>", str(escape(sentence))))


def render_page(view: Report) -> str:
    templates = Environment(
        loader=PackageLoader("picker.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["code"] = _with_code
    templates.filters["sentence"] = lambda note: sentence_of(note, view.zone)
    return templates.get_template("page.html").render(
        vars(view),
        fmt=fmt,
        text=today,
        log_text=history,
        record=calibration,
        batters=view.today.candidates[:TOP_BATTERS],
        season=view.history.season,
        standing=view.history.season.final,
        streaks=sorted(view.history.streaks, key=lambda streak: -streak.length)[:5],
        months=_months(view.history.season),
        marks=MARKS,
        logged_days=LOGGED_DAYS,
        charts=_charts(view),
    )
