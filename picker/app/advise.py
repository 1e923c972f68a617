"""A day's advice, from its forecasts, the streak and the days that are left. Stores nothing."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cached_property

from picker.app.availability import Availability
from picker.app.day import TIME_TO_ENTER, DayState, Key
from picker.app.doubts import WORTH_KEEPING, Doubt, doubt_before
from picker.contest.clock import DAY, LOCK_LEAD, eastern, eastern_minutes
from picker.contest.grading import Result
from picker.contest.streak import Standing
from picker.hours import Window
from picker.notes import Note, note
from picker.store.ledger.advice import DayAdvice, Pick, advice_as_of, same_batters
from picker.store.ledger.entries import Avoided, avoided_on
from picker.store.ledger.games import game_days
from picker.strategy.advice import Advice, Adviser
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import GameDay
from picker.strategy.past_forecasts import BENCH_HIT_CHANCE, BENCH_PASS_CHANCE
from picker.strategy.plans import MessageTime

NOTABLE_CALIBRATION_SHIFT = 0.01
NOTABLE_COST = 0.001  # of the chance of the goal
DAYS_PROJECTED = 6


class DayStrategy:
    """The strategy applied to one day's state. Each solve is made once."""

    def __init__(self, day: DayState) -> None:
        self.day, self._settings = day, day.context.settings
        self._advisers: dict[tuple[int, Standing], Adviser] = {}

    def reread(self) -> DayStrategy:
        """After a message is recorded, which leaves the forecasts and solves as they are."""
        fresh = DayStrategy(DayState(self.day.context, self.day.date))
        fresh._advisers, fresh.day.forecasts = self._advisers, self.day.forecasts
        return fresh

    @cached_property
    def availability(self) -> Availability:
        return Availability(self.day.context)

    @cached_property
    def windows(self) -> list[Window]:
        """Those left to the player before this day is over."""
        return self.availability.between(self.day.now, eastern(self.day.date + DAY, time()))

    def last_look_before(self, lock: datetime) -> datetime | None:
        deadline = lock - TIME_TO_ENTER
        return max(
            (min(end, deadline) for start, end in self.windows if start <= deadline), default=None
        )

    def locks_before_he_looks(self, picks: Sequence[Pick]) -> bool:
        first_look = self.availability.next_look(eastern(self.day.date, time()))
        return self.day.has_locked(picks, first_look + TIME_TO_ENTER)

    @cached_property
    def game_days(self) -> list[GameDay]:
        """From this day to the season's end, less those that the player has paused."""
        day = self.day
        days = game_days(day.db, day.date, date(day.date.year, 12, 31))
        return self.availability.as_he_can_play(
            GameDay(each, games, last_start=eastern_minutes(each, last_lock + LOCK_LEAD))
            for each, (games, last_lock) in days.items()
            if each not in day.paused_days
        )

    @property
    def later_days(self) -> list[GameDay]:
        return [each for each in self.game_days if each.date > self.day.date]

    def adviser(self, target: int | None = None, standing: Standing | None = None) -> Adviser:
        """By default for his own target, and the streak that the advice is for."""
        key = (target or self._settings.target, standing or self.standing)
        if key not in self._advisers:
            past_forecasts = self.day.context.forecast_summary.record
            self._advisers[key] = Adviser(*key, self.later_days, past_forecasts)
        return self._advisers[key]

    @cached_property
    def doubt(self) -> Doubt:
        return doubt_before(self.day)

    @cached_property
    def _doubt_changes_advice(self) -> bool:
        possible, candidates = self.doubt.possible, self._open_candidates
        rivals = {possible[0], self.day.standing, possible[-1]}
        return (
            len(rivals) > 1 and len({self._advise(candidates, each).action for each in rivals}) > 1
        )

    @cached_property
    def question_day(self) -> date | None:
        """The day of the question about his streak that is open, or is to be asked now."""
        doubt, day = self.doubt, self.day
        if doubt.open_question or day.date != day.context.today:
            return doubt.open_question
        highest, assumed = doubt.possible[-1], day.standing
        is_loss = highest.streak - assumed.streak >= WORTH_KEEPING or highest.saver > assumed.saver
        ask = is_loss or (doubt.may_ask_on(day.date) and self._doubt_changes_advice)
        return day.date if ask and doubt.last_question != day.date else None

    @cached_property
    def standing(self) -> Standing:
        """The streak to advise for: the highest that he may have, wherever that matters."""
        day, highest, last = self.day, self.doubt.possible[-1], self.day.last_advice
        if day.date > day.context.today:
            for played in day.season.pending(before=day.date):
                if played.date >= day.context.today and not played.is_decided:
                    highest = highest.after([Result.HIT] * len(played.picks))
            return highest
        if highest == day.standing:
            return highest
        was_for_highest = last and (last.streak, last.saver) == (highest.streak, highest.saver)
        matters = was_for_highest or self.question_day or self._doubt_changes_advice
        return highest if matters else day.standing

    @cached_property
    def _avoided(self) -> set[Avoided]:
        return set(avoided_on(self.day.db, self.day.date))

    def candidates(self, at: datetime, avoiding: bool = True) -> dict[Key, Candidate]:
        """Everyone forecast for a game that will still be open then, less those he avoids."""
        games = {pk for pk, game in self.day.games.items() if game.is_open(at)}
        avoided = self._avoided if avoiding else set()
        return {
            key: self._candidate(key)
            for key, row in self.day.forecasts.items()
            if row.game_pk in games
            and avoided.isdisjoint([(row.batter_id, None), (None, row.team_id)])
        }

    @cached_property
    def _open_candidates(self) -> dict[Key, Candidate]:
        return self.candidates(self.day.now + TIME_TO_ENTER)

    def value_of(self, picks: Sequence[Pick]) -> float:
        return self.adviser().value(self.as_candidates(picks))

    def cost_of_avoiding(self) -> float:
        """The share of the chance of the goal that it gives up today."""
        if not (self._avoided and self.day.can_be_played):
            return 0.0
        everyone = self.candidates(self.day.now + TIME_TO_ENTER, avoiding=False)
        best, his = (self._advise(each).goal_chance for each in (everyone, self._open_candidates))
        return max(1 - his / best, 0.0) if best else 0.0

    def message_time(self) -> MessageTime | None:
        candidates = list(self._open_candidates.values())
        return self.adviser().message_time(candidates, self.day.now, self.windows)

    def was_advised_by(self, moment: datetime, picks: Sequence[Pick]) -> bool:
        then = advice_as_of(self.day.db, self.day.date, moment)
        return then is not None and same_batters(then.picks, picks)

    def as_candidates(self, picks: Sequence[Pick]) -> list[Candidate]:
        """At their latest chances. A pick in a game that is off is left out."""
        return [self._candidate(p.key) for p in picks if self.day.games[p.game_pk].is_offered]

    def _candidate(self, key: Key) -> Candidate:
        game_pk, batter_id = key
        locks_at = self.day.games[game_pk].locks_at
        if row := self.day.forecasts.get(key):
            chances = (row.p, row.pass_chance)
            return Candidate(
                batter_id, game_pk, row.team_id, *chances, locks_at, bool(row.confirmed)
            )
        # With no forecast he is taken to be on the bench, and nobody's teammate.
        chances = (BENCH_HIT_CHANCE, BENCH_PASS_CHANCE)
        return Candidate(batter_id, game_pk, -batter_id, *chances, locks_at, False)

    def advice(self, interactive: bool = False) -> DayAdvice | None:
        """None in a pause, or once it is too late for any.

        A player who is there to see it has time to replace an unplayable pick right up to its lock.
        """
        day = self.day
        if day.is_paused or day.is_locked:
            return None
        if interactive and day.is_unplayable(day.counted):
            return self.best_open_advice()
        return self.best_open_advice() if self._open_candidates and not day.is_closing else None

    def _advise(
        self,
        candidates: dict[Key, Candidate],
        standing: Standing | None = None,
        keep: Sequence[Candidate] | None = None,
    ) -> Advice:
        adviser = self.adviser(standing=standing)
        return adviser.advise(list(candidates.values()), self.day.now, keep, self.windows)

    def best_open_advice(self) -> DayAdvice:
        """The last advice stands unless something is clearly better."""
        day, standing, last = self.day, self.standing, self.day.last_advice
        candidates = self._open_candidates
        if day.is_closing and (lock := day.lock_of(day.picks)):
            # He has to act before his own lock, so any batter open until then will do.
            candidates = self.candidates(max(day.now, lock - timedelta(seconds=1)))
        premises = (standing.streak, standing.saver, self._settings.target)
        keep = None
        if last and (last.streak, last.saver, last.target) == premises:
            kept = [candidates[pick.key] for pick in last.picks if pick.key in candidates]
            keep = kept if len(kept) == len(last.picks) else None
        advice = self._advise(candidates, keep=keep)
        return DayAdvice(
            day.date,
            day.context.model_version,
            *premises,
            advice.win_chance,
            advice.goal,
            advice.goal_chance,
            Note(*advice.reason),
            advice.close_call,
            advice.alternatives,
            list(self._notes(advice)),
            self._with_time_to_enter(advice.wait_until),
            advice.backup.batter_id if advice.backup else None,
            advice.backup.game_pk if advice.backup else None,
            tuple(day.pick_of(pick.game_pk, pick.batter_id) for pick in advice.picks),
            day.now,
        )

    def _with_time_to_enter(self, look: datetime | None) -> datetime | None:
        """A look at the very end of a window would leave him no time."""
        for start, end in self.windows:
            if look and start <= look <= end:
                latest = max(start, end - TIME_TO_ENTER)
                return min(look, latest) if latest > self.day.now else look
        return look

    def _projected(self) -> dict[date, list[Candidate]]:
        days = (DayState(self.day.context, each.date) for each in self.later_days[:DAYS_PROJECTED])
        return {day.date: [*DayStrategy(day).candidates(day.now).values()] for day in days}

    def _notes(self, advice: Advice) -> Iterator[Note]:
        day, today = self.day, self.day.context.today
        if not (advice.picks or advice.wait_until) and (
            wait := self.adviser().expected_wait(day.date, self._projected())
        ):
            yield note("expected_wait", days=round(wait.days, 1), day=str(wait.likely_day))
        if (cost := self.cost_of_avoiding()) >= NOTABLE_COST:
            yield note("avoiding_costs_today", cost=round(cost, 4), goal=advice.goal)
        yield from day.stale_data()
        for pending in day.season.pending(before=day.date)[-1:]:
            code = "left_out_of_streak" if pending.date < today else "supposes_a_hit"
            yield note(code, day=str(pending.date))
        shift = self.day.context.forecast_summary.correction
        if abs(shift) >= NOTABLE_CALIBRATION_SHIFT:
            yield note("calibration_shift", shift=shift)
