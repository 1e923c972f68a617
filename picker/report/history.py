"""A season's picks: day by day, streak by streak, and against the advice and expectation."""

import csv
import datetime
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from picker.baseball import BattingLine
from picker.contest.grading import Result
from picker.contest.streak import Standing
from picker.daily import words
from picker.daily.desk import Desk
from picker.render.terminal import plain, say, show_table
from picker.report.today_text import RESULT_STYLES
from picker.store.ledger.season import GradedPick, LedgerDay, Season, read_season, seasons_played

GETTING_STARTED = "`picker today` gives advice, and `picker demo` shows a season."
UNUSUAL_LUCK = 2  # standard deviations
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass
class Streak:
    length: int
    first: datetime.date
    last: datetime.date
    assumed: int = 0
    ended_by: list[str] = field(default_factory=list)  # empty while it is alive
    saver_used: datetime.date | None = None
    corrected: bool = False  # `streak set` had a hand in its length


def chosen_season(desk: Desk, year: int | None) -> Season:
    """By default the latest with a pick in it."""
    return read_season(desk.db, year or max(seasons_played(desk.db), default=desk.today.year))


def _pick_data(pick: GradedPick) -> dict[str, object]:
    return pick._asdict() | {"line": pick.line and pick.line._asdict()}


def days_data(days: Sequence[LedgerDay]) -> list[dict[str, object]]:
    return [
        {
            "date": day.date,
            "action": day.action,
            "streak": day.after.streak,
            "assumed": day.after.assumed,
            "saver": day.after.saver,
            "confirmed": day.confirmed,
            "picks": list(map(_pick_data, day.picks)),
            "advised": None if day.advised is None else list(map(_pick_data, day.advised)),
        }
        for day in days
    ]


def streaks(season: Season) -> list[Streak]:
    found: list[Streak] = []
    alive: Streak | None = None
    earned = 0  # its length at its last hit: one that was only typed can be typed over
    for date, (before, after) in season.standings.items():
        if alive and before.streak < earned:
            alive.length, alive.ended_by, alive = earned, ["your correction"], None
        elif alive and before.streak == 0:
            found.pop()
            alive = None
        if alive is None and (before.streak or after.streak):
            alive, earned = Streak(0, date, date), 0
            found.append(alive)
        if alive is None:
            continue
        alive.corrected |= before.streak != alive.length
        held = after if after.streak else before
        alive.length, alive.assumed = held.streak, held.assumed
        if after.streak != before.streak:
            alive.last, earned = date, after.streak
        if before.saver and not after.saver:
            alive.saver_used = date
        if after.streak == 0:
            picks = day.picks if (day := season.on(date)) else []
            alive.ended_by = [pick.name for pick in picks if pick.result == Result.NO_HIT]
            alive = None
    return found


def _tally(picks: Sequence[GradedPick]) -> str:
    results = [pick.result for pick in picks]
    hits, tries = (
        results.count(Result.HIT),
        results.count(Result.HIT) + results.count(Result.NO_HIT),
    )
    return f"{hits} of {tries}" + (f" ({hits / tries:.1%})" if tries else "")


def _luck(picks: Sequence[GradedPick]) -> list[str]:
    tried = [pick for pick in picks if pick.result in (Result.HIT, Result.NO_HIT)]
    settled = [(pick.p, pick.result) for pick in tried if pick.p]
    if not settled:
        return []
    expected, spread = sum(p for p, _ in settled), math.sqrt(sum(p * (1 - p) for p, _ in settled))
    luck = sum(result == Result.HIT for _, result in settled) - expected
    verdict = "unusual" if abs(luck) > UNUSUAL_LUCK * spread else "ordinary"
    part = f", over the {len(settled)} with a stated chance" if len(settled) < len(tried) else ""
    against = f"an expected {expected:.1f} \u00b1 {spread:.1f}"
    return [f"Luck{part}: {luck:+.1f} hits on {against}; {verdict}."]


def _keys(picks: Sequence[GradedPick]) -> set[tuple[int, int]]:
    return {(pick.game_pk, pick.batter_id) for pick in picks}


def final_standing(season: Season) -> Standing:
    return season.after(datetime.date(season.year, 12, 31))


def summary(season: Season) -> list[str]:
    picks, final = [pick for day in season.days for pick in day.picks], final_standing(season)
    passes = sum(not day.picks for day in season.days)
    lines = [
        f"{season.year}: {_tally(picks)} picks hit; no pick on {words.count(passes, 'day')}.",
        f"{words.standing_text(final)}. Best {final.best}.",
        *_luck(picks),
    ]
    own = [
        day
        for day in season.days
        if day.advised is not None
        and _keys(day.advised) != _keys(day.picks)
        and all(pick.result != Result.PENDING for pick in day.picks + day.advised)
    ]
    if own:
        yours = _tally([pick for day in own for pick in day.picks])
        ours = _tally([pick for day in own for pick in day.advised or ()])
        days = words.count(len(own), "day")
        lines.append(f"On {days} you left the advice: yours hit {yours}, the advice {ours}.")
    return lines


def name_text(pick: GradedPick) -> str:
    return f"{pick.name} G2" if pick.game_number == 2 else pick.name


def result_text(pick: GradedPick) -> str:
    marks = {"provisional": "?", "late": " (late)", "overridden": " (yours)"}
    return words.RESULTS[pick.result] + marks.get(pick.grade, "")


def streak_text(day: LedgerDay) -> str:
    saved = day.before.saver and not day.after.saver
    return f"{'saved ' if saved else ''}{day.after.streak}"


def show_history(season: Season, days: Sequence[LedgerDay], found: Sequence[Streak] | None) -> None:
    """By streak if those are given, and otherwise by day."""
    if not season.standings:
        say(f"No picks in {season.year}. {GETTING_STARTED}")
        return
    if found is not None:
        show_streaks(found)
    elif days:
        _show_days(days)
    say()
    for line in summary(season):
        say(line)


def _show_days(days: Sequence[LedgerDay]) -> None:
    rows: list[Sequence[object]] = []
    for day in days:
        date = f"{day.date:%b %d}{'' if day.confirmed else '*'}"
        picks: list[tuple[object, ...]] = [
            (
                name_text(pick),
                words.percent(pick.p),
                words.box_text(pick),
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
        "* assumed from the advice": not all(day.confirmed for day in days),
        "`picker today` looks for pending results": "pending" in grades,
        "? not frozen yet": "provisional" in grades,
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
            " + ".join(each.ended_by) or "not ended",
            f"{each.saver_used:%b %d}" if each.saver_used else "",
        )
        for each in found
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


def days_csv(days: Sequence[LedgerDay]) -> str:
    about_pick = ("batter_id", "name", "game_pk", "p", "result", "grade")
    rows: list[Sequence[object]] = [
        ("date", "action", "confirmed", "streak", "assumed", *about_pick, *BattingLine._fields)
    ]
    for day in days:
        about_day = (day.date, day.action, int(day.confirmed), day.after.streak, day.after.assumed)
        picks = [(*(getattr(p, name) for name in about_pick), *(p.line or ())) for p in day.picks]
        rows += [(*about_day, *pick) for pick in picks or [()]]
    return _csv([(*row, *[""] * (len(rows[0]) - len(row))) for row in rows])


def streaks_csv(found: Sequence[Streak]) -> str:
    rows = [vars(each) | {"ended_by": " + ".join(each.ended_by)} for each in found]
    return _csv([list(Streak.__annotations__), *(list(row.values()) for row in rows)])
