"""The season as one web page that needs no network."""

import calendar
import re
from datetime import date
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from picker.app.calibration import SLATE, TOP_FIVE
from picker.app.day import Batter
from picker.app.history import Tally
from picker.app.report import Report
from picker.contest.grading import Result
from picker.contest.season import PlayedDay, Season
from picker.render import calibration, charts, history, odds, today, week, why
from picker.render import format as fmt
from picker.render.notes import sentence_of, sentences_of

FEWEST_DAYS_TO_CHART = 3
LATEST_DAYS, LONGEST_STREAKS = 7, 5
# Each kind of day on the calendar: its mark, and what the legend says.
MARKS = {
    "hit": ("\u2713", "hit"),
    "double": ("\u2713\u2713", "both picks hit"),
    "miss": ("\u2715", "no hit"),
    "saved": ("S", "no hit, but the Streak Saver kept the streak"),
    "pass": ("\u2013", "you passed, or the pick did not count"),
    "pending": ("?", "no result yet"),
}


class Lead(NamedTuple):
    """The top of the page."""

    headline: str
    alerts: list[str]
    lines: list[str]


class Square(NamedTuple):
    """One day of the calendar."""

    date: date
    kind: str  # a key of MARKS, or "" for a day without a pick
    text: str


class Month(NamedTuple):
    name: str
    squares: list[Square | None]  # by week from Sunday; None pads the first and last weeks
    days: list[PlayedDay]
    tally: Tally


def _keys(picks: list[Batter]) -> set[tuple[int, int]]:
    return {(pick.game_pk, pick.batter_id) for pick in picks}


def _lead(view: Report) -> Lead:
    """`today`'s own sentences, with whatever he must not miss brought to the top."""
    day, zone, counted = view.today, view.zone, view.today.counted
    headline, counts, doubts = today.headline(day), today.what_counts(day), today.doubt_lines(day)
    lines = [line for line in today.details(day, zone) if line not in doubts]
    others = [line for line in lines if line != counts]
    alerts = [*sentences_of(day.warnings, zone), *doubts]
    differs = counted is None or _keys(counted.picks) != _keys(day.picks)
    if counted and counted.confirmed and day.advised:
        advice = f"picker advised otherwise. {headline}." if differs else "That is picker's advice."
        headline, lines = counts.removesuffix("."), [*_locks(view), advice, *others]
    elif day.advised and differs and (day.picks or counted):
        alerts, lines = [*alerts, f"Reading this page does not make this count. {counts}"], others
    if view.is_stale:
        alerts.insert(0, _old_data(view))
        if not (day.picks or counted):
            headline, lines = "The data is old", []
    elif day.reason.code == "no_forecasts_yet":
        headline, lines = "No advice yet", [*lines, "`picker today` makes them."]
    return Lead(headline, [*alerts, *view.problems], lines)


def _locks(view: Report) -> list[str]:
    picks = view.today.counted.picks if view.today.counted else []
    first = sorted(pick.locks_at for pick in picks)[:1]
    return [f"You can change it until {fmt.time_of_day(lock, view.zone)}." for lock in first]


def _old_data(view: Report) -> str:
    since = f"since {fmt.day_name(view.read_at.astimezone(view.zone))}" if view.read_at else "today"
    return (
        f"picker has not read MLB's games {since}, so results and advice are out of date. "
        "Run `picker today`, then `picker report`."
    )


def _roles(view: Report) -> dict[tuple[int, int], str]:
    """What to tag some batters with. His own pick matters most."""
    day, counted = view.today, view.today.counted
    roles = dict.fromkeys(_keys([day.backup] if day.backup else []), "backup")
    roles |= dict.fromkeys(_keys(day.picks), "advised")
    if counted and counted.confirmed:
        roles |= dict.fromkeys(_keys(counted.picks), "your pick")
    return roles


def _square(day: date, played: PlayedDay | None) -> Square:
    if played is None:
        return Square(day, "", "")
    if Result.NO_HIT in played.results:
        kind = "saved" if played.saver_spent else "miss"
    elif Result.PENDING in played.results:
        kind = "pending"
    else:
        kind = ("pass", "hit", "double")[played.results.count(Result.HIT)]
    picks = ", ".join(f"{pick.name} {fmt.RESULTS[pick.result]}" for pick in played.picks)
    return Square(day, kind, f"{fmt.day_name(day)}: {picks or 'no pick'}")


def _month(season: Season, month: int) -> Month:
    first, last = season.days[0].date, season.days[-1].date
    weeks = calendar.Calendar(calendar.SUNDAY).monthdatescalendar(season.year, month)
    dates = [day for week in weeks if week[-1] >= first and week[0] <= last for day in week]
    squares = [_square(day, season.on(day)) if day.month == month else None for day in dates]
    days = [day for day in season.days if day.date.month == month]
    tally = Tally.of(pick for day in days for pick in day.picks)
    return Month(calendar.month_name[month], squares, days, tally)


def _charts(view: Report, target: int) -> tuple[dict[str, charts.Chart], list[str]]:
    """Those that have something to show, and the subjects of those that need more days."""
    season, groups = view.history.season, view.calibration.groups
    chances = {day: chance for day, aim, chance in view.win_chances if aim == target}
    drawn, to_come = {}, []
    if len(season.days) >= FEWEST_DAYS_TO_CHART:
        drawn["streak"] = charts.streak_timeline(season)
    else:
        to_come.append("your streak")
    if len(chances) < FEWEST_DAYS_TO_CHART:
        to_come.append(f"your chance of {target}")
    elif any(chances.values()):
        drawn["chance"] = charts.win_chance(chances)
    if len(set(groups[TOP_FIVE]["day"].tolist())) >= FEWEST_DAYS_TO_CHART:
        drawn["curve"] = charts.calibration_curve(groups[SLATE])
        drawn["rolling"] = charts.calibration_over_time(groups[TOP_FIVE])
    else:
        to_come.append("how the forecasts came true")
    if view.odds and odds.threshold_rows(view.odds) and len(view.odds.thresholds) > 1:
        drawn["thresholds"] = charts.thresholds(view.odds.thresholds, view.odds.streak)
    return drawn, [] if view.is_over else to_come


def _with_code(sentence: str) -> str:
    """Escaped, with `commands` marked up, and "2-for-4" kept on one line."""
    text = re.sub(r"\d+-for-\d+", r'<span class="whole">\g<0></span>', str(escape(sentence)))
    return Markup(re.sub(r"`(.+?)`", r"<code>\1</code>", text))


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
    templates.filters["short_date"] = lambda day: f"{day:%b} {day.day}"
    templates.globals.update(fmt=fmt, log_text=history, why_text=why)
    season = view.history.season
    target = view.win_chances[-1][1] if view.win_chances else view.today.target
    drawn, to_come = _charts(view, target)
    return templates.get_template("page.html").render(
        vars(view),
        today_text=today,
        week_text=week,
        odds_text=odds,
        calibration_text=calibration,
        lead=_lead(view),
        roles=_roles(view),
        season=season,
        standing=season.final,
        latest_days=season.days[: -LATEST_DAYS - 1 : -1],
        streaks=sorted(view.history.streaks, key=lambda each: -each.length)[:LONGEST_STREAKS],
        months=[_month(season, month) for month in sorted({d.date.month for d in season.days})],
        marks=MARKS,
        target=target,
        charts=drawn,
        charts_to_come=to_come,
        fewest_days=FEWEST_DAYS_TO_CHART,
        rolling_days=charts.ROLLING_DAYS,
    )
