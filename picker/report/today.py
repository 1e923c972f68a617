"""A day's advice and its ranked batters, as data."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from picker.baseball import Hand
from picker.contest.clock import DAY
from picker.contest.grading import Result
from picker.daily import planning, prospects, words
from picker.daily.desk import Desk
from picker.daily.watch import troubles
from picker.errors import PickerError
from picker.store.ledger import people
from picker.store.ledger.advice import (
    StoredAdvice,
    forget_showing,
    latest_advice,
    mark_reached,
    reached_advice,
)
from picker.store.ledger.choices import Choice, same_batters
from picker.store.ledger.entries import paused_days
from picker.store.ledger.forecasts import forecasts_on, results_on
from picker.store.ledger.games import game_days, games_on
from picker.store.ledger.season import read_season
from picker.strategy.advice import ACTIONS

_HANDS = {Hand.LEFT: "L", Hand.RIGHT: "R"}


@dataclass
class Batter:
    """The details are None for a pick who is in no lineup."""

    batter_id: int
    name: str
    game_pk: int
    p: float | None
    locks_at: datetime.datetime
    game_number: int | None = None  # in a doubleheader
    result: Result = Result.PENDING
    team: str | None = None
    opponent: str | None = None
    home: bool | None = None
    starter: str | None = None
    throws: str | None = None
    slot: int | None = None
    confirmed: bool | None = None
    start_chance: float | None = None
    pass_chance: float | None = None


@dataclass
class Record:
    """The pick that counts."""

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
    action: str | None = None
    picks: list[Batter] = field(default_factory=list)
    reason: str = ""
    locked: bool = False
    advised: bool = False  # whether `picks` are advice that can still be entered
    close_call: bool = False
    backup: Batter | None = None
    wait_until: datetime.datetime | None = None
    win_chance: float | None = None
    goal: int | None = None
    alternatives: dict[str, float] = field(default_factory=dict)
    record: Record | None = None
    warnings: list[str] = field(default_factory=list)  # about the pick that he has, or had
    notes: list[str] = field(default_factory=list)
    missing_games: int = 0
    next_game_day: datetime.date | None = None
    candidates: list[Batter] = field(default_factory=list)


class Board:
    """Everyone forecast for one day, likeliest hit first."""

    def __init__(self, desk: Desk, day: datetime.date) -> None:
        self._db, self.games = desk.db, games_on(desk.db, day)
        forecasts, results = forecasts_on(desk.db, day), results_on(desk.db, day)
        ids = {who for f in forecasts.values() for who in (f.batter_id, f.pitcher_id) if who}
        known, teams = people.players(desk.db, ids), people.abbreviations(desk.db)
        self.batters: dict[tuple[int, int], Batter] = {}
        for key, forecast in forecasts.items():
            game, pitcher = self.games[forecast.game_pk], known.get(forecast.pitcher_id or 0)
            home = forecast.team_id == game.home_id
            self.batters[key] = Batter(
                forecast.batter_id,
                known[forecast.batter_id].name,
                game.game_pk,
                forecast.p,
                game.locks_at,
                game.number_among(self.games.values()),
                results[key],
                teams[forecast.team_id],
                teams[game.away_id if home else game.home_id],
                home,
                pitcher.name if pitcher else None,
                _HANDS.get(pitcher.throws) if pitcher else None,
                forecast.slot,
                bool(forecast.confirmed),
                forecast.start_chance,
                forecast.pass_chance,
            )

    def chosen(self, picks: Sequence[Choice]) -> list[Batter]:
        return [self.batters.get(pick.key) or self._unforecast(pick) for pick in picks]

    def _unforecast(self, pick: Choice) -> Batter:
        game, name = self.games[pick.game_pk], people.name_of(self._db, pick.batter_id)
        number = game.number_among(self.games.values())
        return Batter(pick.batter_id, name, pick.game_pk, pick.p, game.locks_at, number)


def day_view(desk: Desk, day: datetime.date, shown: bool) -> Today:
    """Advice that is `shown` to the player becomes his assumed pick."""
    if day > desk.today:
        raise PickerError(f"{day} has not come yet. picker forecasts each day on its morning.")
    db, now, board = desk.db, desk.clock(), Board(desk, day)
    is_today = day == desk.today
    advice, changes = None, []
    if is_today and board.games:
        heard, advice = reached_advice(db, day), planning.revise_advice(desk, attended=shown)
        if advice and heard and not same_batters(advice.picks, heard.picks):
            before_now = " + ".join(pick.name for pick in board.chosen(heard.picks)) or "a pass"
            changes = [
                f"Changed from {before_now}.",
                *(t.text for t in troubles(desk, heard.picks)),
            ]
        if advice and shown:
            mark_reached(db, advice, now)

    season = read_season(db, day.year)
    before = season.before(day)
    standing = (before.streak, before.assumed, before.saver)
    view = Today(day, *standing, desk.settings.target, desk.is_simulated)
    view.candidates = [
        batter
        for batter in board.batters.values()
        if board.games[batter.game_pk].is_open(now) or not is_today
    ]
    record, played = planning.picks_of_record(desk, day), season.on(day)
    if record is not None and played:
        view.record = Record(played.confirmed, played.action, board.chosen(record))
        for batter, graded in zip(view.record.picks, played.picks, strict=True):
            batter.result = graded.result

    if advice:
        _add_advice(view, advice, board)
        view.advised = True
    elif record or any(game.is_offered for game in board.games.values()):
        _add_record(view, desk, board, record)
    else:
        _add_next_game_day(view, desk)
    if is_today:
        view.missing_games = desk.memo.missing_games
        if record and not view.locked:
            changes += [each.text for each in troubles(desk, record) if each.text not in changes]
        view.warnings = changes
        if view.win_chance is None:
            view.win_chance = prospects.win_chance(desk, view.target)
    return view


@contextmanager
def showing(desk: Desk, day: datetime.date) -> Iterator[Today]:
    """Yields the view to print. If printing fails, its advice has not reached the player."""
    heard = reached_advice(desk.db, day)
    view = day_view(desk, day, shown=True)
    try:
        yield view
    except OSError as error:
        shown = reached_advice(desk.db, day)
        has_read_enough = isinstance(error, BrokenPipeError)  # as in `picker today | head`
        if shown and not (has_read_enough or (heard and heard.advice_id == shown.advice_id)):
            forget_showing(desk.db, shown)
        raise


def _add_advice(view: Today, advice: StoredAdvice, board: Board) -> None:
    view.action, view.picks = ACTIONS[len(advice.picks)], board.chosen(advice.picks)
    view.reason, view.close_call, view.notes = advice.reason, advice.close_call, [*advice.notes]
    view.target, view.win_chance, view.goal = advice.target, advice.win_chance, advice.goal
    view.alternatives, view.wait_until = advice.alternatives, advice.wait_until
    view.backup = board.batters.get((advice.backup_game_pk or 0, advice.backup_id or 0))


def _add_record(view: Today, desk: Desk, board: Board, record: Sequence[Choice] | None) -> None:
    """There is nothing to advise, so what stands is the pick of record."""
    now, day = desk.clock(), view.date
    if day < desk.today and (seen := reached_advice(desk.db, day) or latest_advice(desk.db, day)):
        _add_advice(view, seen, board)
        view.wait_until, view.alternatives = None, {}
        view.notes = ["The reason is as it was given; the other chances are as they stood at lock."]
        if not view.record or view.record.confirmed:
            advised = " + ".join(pick.name for pick in view.picks) or "to pass"
            view.reason = f"the advice was {advised}: {seen.reason}"
    view.action, view.picks = ACTIONS[len(record or ())], view.record.picks if view.record else []
    closing = now + planning.TIME_TO_ENTER
    games_left = any(game.is_open(closing) for game in board.games.values())
    view.locked = planning.is_locked(record, board.games, now) or not (games_left or record)
    if view.reason:
        return
    if day in paused_days(desk.db):
        view.reason = "you paused this day"
    elif day < desk.today:
        view.reason = "picker gave no advice that day"
    elif record:
        view.reason = "your pick has locked" if view.locked else "your pick is about to lock"
    else:
        view.reason = "there are no forecasts yet" if games_left else "no game is left to pick"


def _add_next_game_day(view: Today, desk: Desk) -> None:
    later = game_days(desk.db, view.date + DAY, datetime.date(view.date.year, 12, 31))
    view.next_game_day = min(later, default=desk.memo.next_opening_day)
    if view.date < desk.today:
        view.reason = "no games are known on that day"
    elif view.next_game_day:
        resumes = view.next_game_day
        view.reason = f"no games today; play resumes on {words.day_name(resumes)}, {resumes.year}"
    elif desk.memo.week_read:
        view.reason = "no games today; play resumes in spring, on a date MLB has yet to publish"
    else:
        view.reason = "no schedule is stored yet; `picker run` reads it"


def narrow(view: Today, teams: Collection[str] | None, count: int | None) -> None:
    """Keep only some teams' candidates, or only the first few."""
    view.candidates = [b for b in view.candidates if teams is None or b.team in teams][:count]
