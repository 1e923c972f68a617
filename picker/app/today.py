"""A day's advice and its ranked batters."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from picker.app.advise import DayStrategy
from picker.app.day import TIME_TO_ENTER, Batter, DayState
from picker.app.lookup import find_teams
from picker.app.odds import win_chance
from picker.app.winter import replay_offer
from picker.baseball import BattingLine
from picker.contest.clock import DAY
from picker.contest.streak import ACTIONS, Standing
from picker.context import Context
from picker.notes import Note, RefusalError, note
from picker.progress import Progress, silent
from picker.store.ledger.advice import (
    DayAdvice,
    Reach,
    latest_advice,
    mark_reach,
    same_batters,
    save_advice,
)
from picker.store.ledger.games import game_days
from picker.store.ledger.lines import lines_so_far
from picker.store.ledger.messages import save_question
from picker.sync.live import refresh, refresh_rosters

MOST_DAYS_AHEAD = 7


@dataclass(frozen=True)
class Counted:
    """The pick or pass that counts."""

    confirmed: bool
    action: str
    picks: list[Batter]


@dataclass
class Today:
    date: datetime.date
    streak: int  # before this day's pick
    assumed: int
    saver: bool
    target: int
    simulated: bool
    reason: Note
    certain: bool = True  # whether the streak rests on no assumed pick
    advised_for: int | None = None  # the streak that the advice is for, if not `streak`
    question: list[Standing] = field(default_factory=list)  # he is asked which of these he has
    deadline: datetime.datetime | None = None  # for acting on the advice
    replayed: bool = False
    days_ahead: int = 0
    advice_id: int | None = None
    lines_so_far: dict[str, BattingLine] = field(default_factory=dict)  # by name, in mid-game
    action: str | None = None
    picks: list[Batter] = field(default_factory=list)
    locked: bool = False
    advised: bool = False  # whether `picks` are advice that can still be entered
    close_call: bool = False
    backup: Batter | None = None
    wait_until: datetime.datetime | None = None
    win_chance: float | None = None
    goal: int | None = None
    alternatives: dict[str, float] = field(default_factory=dict)
    counted: Counted | None = None
    warnings: list[Note] = field(default_factory=list)  # about the pick that he has, or had
    notes: list[Note] = field(default_factory=list)
    missing_games: int = 0
    next_game_day: datetime.date | None = None
    candidates: list[Batter] = field(default_factory=list)


def reach_when_seen(context: Context) -> Reach:
    return Reach.DELIVERED if context.settings.assume == "never" else Reach.ASSUMED


@contextmanager
def showing_today(
    context: Context,
    date: datetime.date | None = None,
    teams: Sequence[str] = (),
    count: int | None = None,
    progress: Progress = silent,
) -> Iterator[Today]:
    """Yields the day to show. Once it has been shown, today's advice is stored as seen."""
    refresh(context, progress, for_advice=date is None)
    strategy = DayStrategy(DayState(context, date))
    day, wanted = strategy.day, find_teams(context, teams)
    if day.date > context.today + DAY * MOST_DAYS_AHEAD:
        raise RefusalError("day_too_far_ahead", day=day.date)
    advice = strategy.advice(interactive=True) if day.date >= context.today else None
    while advice and refresh_rosters(context, [pick.batter_id for pick in advice.picks]):
        strategy = DayStrategy(DayState(context, date))  # a roster may have ruled somebody out
        day, checked, advice = strategy.day, advice, strategy.advice(interactive=True)
        if advice and same_batters(advice.picks, checked.picks):
            break
    stored = save_advice(context.db, advice) if advice and day.date == context.today else None
    view, reach = view_of(strategy, stored or advice), reach_when_seen(context)
    view.candidates = [b for b in view.candidates if not teams or b.team in wanted][:count]
    if stored and reach == Reach.ASSUMED and not day.entry:
        view.counted = Counted(False, ACTIONS[len(stored.picks)], view.picks)

    def mark_seen() -> None:
        if stored:
            with context.db.writing():
                mark_reach(context.db, stored, reach, day.now)
                if strategy.question_day:
                    save_question(context.db, strategy.question_day, day.now)

    try:
        yield view
    except BrokenPipeError, SystemExit:  # he has read enough, as in `picker today | head`
        mark_seen()
        raise
    mark_seen()


def get_today(context: Context) -> Today:
    """From what is stored. The advice is neither stored nor taken as seen."""
    strategy = DayStrategy(DayState(context))
    return view_of(strategy, strategy.advice())


def view_of(strategy: DayStrategy, advice: DayAdvice | None) -> Today:
    day, context = strategy.day, strategy.day.context
    is_today, before = day.date == context.today, day.standing
    standing = (before.streak, before.assumed, before.saver)
    view = Today(day.date, *standing, context.settings.target, context.is_simulated, note("paused"))
    view.certain, view.days_ahead = before.certain, max((day.date - context.today).days, 0)
    view.replayed = context.is_played_back and not context.is_simulated
    view.candidates = [
        batter
        for batter in day.batters.values()
        if day.games[batter.game_pk].is_open(day.now) or day.date < context.today
    ]
    if day.played:
        graded = zip(day.batters_of(day.picks), day.played.results, strict=False)
        picks = [replace(batter, result=result) for batter, result in graded]
        view.counted = Counted(day.played.confirmed, day.played.action, picks)
    if advice:
        _add_advice(view, day, advice)
        view.advised, view.advice_id = True, advice.advice_id or None
        _add_doubt(view, strategy)
        # He must act before the pick that he has locks, too.
        view.deadline = day.lock_of([*advice.picks, *day.picks])
        if view.deadline and view.wait_until and view.wait_until >= view.deadline:
            view.wait_until = None
    elif day.picks or any(game.is_offered for game in day.games.values()):
        _add_what_stands(view, day)
    else:
        _add_next_game_day(view, day)
    if is_today:
        view.missing_games = context.cache_state.missing_games
        view.warnings = _warnings(day, advice)
        lines = lines_so_far(day.db, day.date) if day.is_locked else {}
        view.lines_so_far = {
            pick.name: lines[pick.game_pk, pick.batter_id]
            for pick in view.picks
            if pick.result == "pending" and (pick.game_pk, pick.batter_id) in lines
        }
        if view.win_chance is None:
            view.win_chance = win_chance(strategy, view.target)
    return view


def _add_doubt(view: Today, strategy: DayStrategy) -> None:
    assumed = strategy.day.standing
    if strategy.standing.streak != assumed.streak:
        view.advised_for = strategy.standing.streak
    if strategy.question_day and not view.days_ahead:
        others = [each for each in strategy.doubt.possible if each != assumed][-2:]
        view.question = sorted([assumed, *others], key=lambda each: (each.streak, each.saver))


def _warnings(day: DayState, advice: DayAdvice | None) -> list[Note]:
    warnings, last = [], day.last_advice
    if advice and last and day.was_advised and not same_batters(advice.picks, last.picks):
        warnings.append(note("advice_changed", names=[b.name for b in day.batters_of(last.picks)]))
        warnings += [trouble.note for trouble in day.troubles(last)]
    if not day.is_locked:
        warnings += [each.note for each in day.troubles(day.counted) if each.note not in warnings]
    return warnings


def _add_advice(view: Today, day: DayState, advice: DayAdvice) -> None:
    view.action, view.picks = ACTIONS[len(advice.picks)], day.batters_of(advice.picks)
    view.reason, view.close_call, view.notes = advice.reason, advice.close_call, [*advice.notes]
    view.target, view.win_chance, view.goal = advice.target, advice.win_chance, advice.goal
    view.alternatives, view.wait_until = advice.alternatives, advice.wait_until
    view.backup = day.batters.get((advice.backup_game_pk or 0, advice.backup_id or 0))


def _add_what_stands(view: Today, day: DayState) -> None:
    """There is nothing to advise, so the day's action is the pick that counts."""
    is_past, games_left = day.date < day.context.today, day.open_locks(day.now + TIME_TO_ENTER)
    view.locked = day.is_locked or not (games_left or day.picks)
    if is_past and (advice := day.last_advice or latest_advice(day.db, day.date)):
        _add_advice(view, day, advice)
        view.wait_until, view.alternatives, view.notes = None, {}, [note("as_it_stood")]
        if advice != day.counted:
            view.reason = note("advice_was", names=[b.name for b in view.picks], reason=view.reason)
    elif day.is_paused:
        view.reason = note("paused")
    elif is_past:
        view.reason = note("no_advice_that_day")
    elif day.picks:
        view.reason = note(
            "pick_locked" if view.locked else "pick_locks", at=day.lock_of(day.picks)
        )
    else:
        view.reason = note("no_forecasts_yet" if games_left else "no_game_left")
    view.action, view.picks = ACTIONS[len(day.picks)], view.counted.picks if view.counted else []


def _add_next_game_day(view: Today, day: DayState) -> None:
    state = day.context.run_state
    later = game_days(day.db, day.date + DAY, datetime.date(day.date.year, 12, 31))
    view.next_game_day = min(later, default=state.next_opening_day)
    view.notes += replay_offer(day.context)
    if day.date != day.context.today:
        view.reason = note("no_games_that_day")
    elif view.next_game_day:
        view.reason = note("play_resumes", day=view.next_game_day)
    elif state.replayed_season:
        view.reason = note("replay_is_over", year=state.replayed_season)
    else:
        view.reason = note("no_date_for_spring" if state.week_read else "no_schedule_yet")
