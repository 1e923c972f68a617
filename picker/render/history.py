"""A season's picks, day by day and streak by streak, as tables and CSV."""

import csv
import io
from collections.abc import Sequence

from picker.app.history import PickHistory, Streak, Tally
from picker.baseball import BattingLine
from picker.contest.season import GradedPick, PlayedDay
from picker.render import format as fmt
from picker.render.json import streaks_data
from picker.render.today import RESULT_STYLES
lazy from picker.render.terminal import plain, say, show_table

GETTING_STARTED = "`picker today` gives advice, and `picker demo` shows a season."
UNUSUAL_LUCK = 2  # standard deviations
FEWEST_PICKS_FOR_LUCK = 20  # with fewer, a standard deviation says little
_ABOUT_PICK = ("batter_id", "name", "game_pk", "p", "result", "grade")
DAY_COLUMNS = [
    "date",
    "action",
    "confirmed",
    "streak",
    "assumed",
    *_ABOUT_PICK,
    *BattingLine._fields,
]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def _went(tally: Tally) -> str:
    rate = f" ({tally.hits / tally.tries:.1%})" if tally.tries else ""
    return f"{tally.hits} for {tally.tries}{rate}"


def _luck(view: PickHistory) -> list[str]:
    (hits, tries), expected, deviation = view.luck
    if tries < FEWEST_PICKS_FOR_LUCK:
        return []
    luck = hits - expected
    verdict = "unusual" if abs(luck) > UNUSUAL_LUCK * deviation else "ordinary"
    which = f"the {tries} picks with a forecast" if tries < view.tally.tries else "these picks"
    return [
        f"picker expected {expected:.1f} hits from {which}, give or take {deviation:.1f}, "
        f"and they got {hits}. That is {verdict} luck."
    ]


def summary(view: PickHistory) -> list[str]:
    final, passed = view.season.final, fmt.count(view.days_passed, "day")
    streak = fmt.streak_sentence(final.streak, final.assumed, final.saver, final.certain)
    lines = [
        f"In {view.season.year} your picks went {_went(view.tally)}, and you passed on {passed}.",
        f"{streak} Best {final.best}.",
        *_luck(view),
    ]
    if view.own_days:
        yours = (
            f"your picks went {_went(view.own_tally)}"
            if view.own_tally.tries
            else "you had no pick that counted"
        )
        ours = (
            f"picks went {_went(view.advice_tally)}"
            if view.advice_tally.tries
            else "advice had no pick that counted"
        )
        days = fmt.count(view.own_days, "day")
        lines.append(f"On {days} you did not follow the advice: {yours}, and picker's {ours}.")
    if view.unseen_days:
        lines.append(
            f"On {fmt.count(view.unseen_days, 'day')} the advice did not count as your pick; "
            f"it went {_went(view.unseen_tally)}."
        )
    return lines


def name_text(pick: GradedPick) -> str:
    return f"{pick.name} G2" if pick.game_number == 2 else pick.name


def result_text(pick: GradedPick) -> str:
    marks = {"provisional": "?", "late": " (late)", "overridden": " (yours)"}
    return fmt.RESULTS[pick.result] + marks.get(pick.grade, "")


def streak_text(day: PlayedDay) -> str:
    return f"{'saved ' if day.saver_spent else ''}{day.after.streak}"


def show_history(view: PickHistory, last: int | None = None, by_streak: bool = False) -> None:
    if not (view.season.standings or view.unseen_days):
        say(f"No picks in {view.season.year}. {GETTING_STARTED}")
        return
    if by_streak:
        show_streaks(view.streaks[-(last or 0) :])
    elif view.season.days:
        _show_days(view.season.days[-(last or 0) :])
    say()
    for line in summary(view):
        say(line)


def _show_days(days: Sequence[PlayedDay]) -> None:
    rows: list[Sequence[object]] = []
    for day in days:
        date = f"{day.date:%b %d}{'' if day.confirmed else '*'}"
        picks: list[tuple[object, ...]] = [
            (
                name_text(pick),
                fmt.percent(pick.p),
                fmt.box_text(pick),
                plain(result_text(pick), RESULT_STYLES.get(pick.result, "")),
            )
            for pick in day.picks
        ] or [(plain("no pick", "dim"), "", "", "")]
        for number, cells in enumerate(picks, 1):
            streak = streak_text(day) if number == len(picks) else ""
            rows.append((date if number == 1 else "", *cells, streak))
    show_table(("Date", "Pick", ">Chance", "Line", "Result", ">Streak"), rows)
    grades = {pick.grade for day in days for pick in day.picks}
    legend = {
        "* picker assumed that you followed its advice": not all(day.confirmed for day in days),
        "`picker today` looks for pending results": "pending" in grades,
        "? the scorer can still change it": "provisional" in grades,
        "(late) first read after noon the next day": "late" in grades,
    }
    if keys := [key for key, used in legend.items() if used]:
        say("; ".join(keys), "dim")


def show_streaks(found: Sequence[Streak]) -> None:
    rows = [
        (
            each.length,
            each.assumed,
            f"{each.first:%b %d} - {each.last:%b %d}{' (set)' * each.corrected}",
            " + ".join(row["ended_by"]) or "not ended",
            f"{each.saver_used:%b %d}" if each.saver_used else "",
        )
        for each, row in zip(found, streaks_data(found), strict=True)
    ]
    show_table((">Length", ">Assumed", "Dates", "Ended by", "Saver"), rows)


def _csv(rows: Sequence[Sequence[object]]) -> str:
    """A spreadsheet would run a cell that starts like a formula, so those get an apostrophe."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [
            f"'{c}" if isinstance(c, str) and c.lstrip(" ").startswith(_FORMULA_STARTS) else c
            for c in row
        ]
        for row in rows
    )
    return out.getvalue()


def day_rows(days: Sequence[PlayedDay]) -> list[tuple[object, ...]]:
    """A row of DAY_COLUMNS for each pick, and for each day passed."""
    rows: list[tuple[object, ...]] = []
    for day in days:
        about_day = (day.date, day.action, int(day.confirmed), day.after.streak, day.after.assumed)
        picks = [(*(getattr(p, name) for name in _ABOUT_PICK), *(p.line or ())) for p in day.picks]
        rows += [(*about_day, *pick) for pick in picks or [()]]
    return [(*row, *[None] * (len(DAY_COLUMNS) - len(row))) for row in rows]


def days_csv(days: Sequence[PlayedDay]) -> str:
    return _csv([DAY_COLUMNS, *day_rows(days)])


def streaks_csv(found: Sequence[Streak]) -> str:
    columns = ("length", "first", "last", "assumed", "ended_by", "saver_used", "corrected")
    rows = [row | {"ended_by": " + ".join(row["ended_by"])} for row in streaks_data(found)]
    return _csv([columns, *([row[column] for column in columns] for row in rows)])
