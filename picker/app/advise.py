"""A day's advice, from its forecasts, the streak and the days that are left. Stores nothing."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cached_property

from picker.app.day import TIME_TO_ENTER, DayState, Key
from picker.contest.clock import DAY
from picker.contest.streak import Standing
from picker.notes import Note, note
from picker.store.ledger.advice import DayAdvice, Pick
from picker.store.ledger.games import game_days
from picker.strategy.advice import Adviser
from picker.strategy.candidates import Candidate
from picker.strategy.future_days import GameDay
from picker.strategy.past_forecasts import BENCH_HIT_CHANCE, BENCH_PASS_CHANCE

NOTABLE_CALIBRATION_SHIFT = 0.01


class DayStrategy:
    """The strategy applied to one day's state. Each solve is made once."""

    def __init__(self, day: DayState) -> None:
        self.day, self._settings = day, day.context.settings
        self._advisers: dict[tuple[int, Standing], Adviser] = {}

    @cached_property
    def game_days(self) -> list[GameDay]:
        """From this day to the season's end, less those that the player has paused."""
        day = self.day
        days = game_days(day.db, day.date, date(day.date.year, 12, 31))
        return [GameDay(each, games) for each, games in days.items() if each not in day.paused_days]

    @property
    def later_days(self) -> list[GameDay]:
        return [each for each in self.game_days if each.date >= self.day.date + DAY]

    def adviser(self, target: int | None = None, standing: Standing | None = None) -> Adviser:
        key = (target or self._settings.target, standing or self.day.standing)
        if key not in self._advisers:
            past_forecasts = self.day.context.forecast_summary.record
            self._advisers[key] = Adviser(*key, self.later_days, past_forecasts)
        return self._advisers[key]

    def candidates(self, at: datetime) -> dict[Key, Candidate]:
        """Everyone forecast for a game that will still be open then."""
        games = {pk for pk, game in self.day.games.items() if game.is_open(at)}
        return {key: self._candidate(key) for key in self.day.forecasts if key[0] in games}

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
        day, last = self.day, self.day.last_advice
        if day.is_paused or day.is_locked:
            return None
        if last and day.has_locked(last.picks):
            last = None  # the player chose a later game
        deadline = day.now + TIME_TO_ENTER
        if day.has_locked(day.picks, deadline) and not (interactive and day.is_unplayable(last)):
            return last
        candidates = self.candidates(deadline)
        if not candidates and not (last and last.picks):
            return last if day.open_locks() else None
        return self._fresh_advice(candidates, last)

    def _fresh_advice(self, candidates: dict[Key, Candidate], last: DayAdvice | None) -> DayAdvice:
        day, standing = self.day, self.day.standing
        premises = (standing.streak, standing.saver, self._settings.target)
        keep = None
        if last and (last.streak, last.saver, last.target) == premises:
            kept = [candidates[pick.key] for pick in last.picks if pick.key in candidates]
            keep = kept if len(kept) == len(last.picks) else None
        advice = self.adviser().advise(list(candidates.values()), day.now, keep)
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
            list(self._notes()),
            advice.wait_until,
            advice.backup.batter_id if advice.backup else None,
            advice.backup.game_pk if advice.backup else None,
            tuple(day.pick_of(pick.game_pk, pick.batter_id) for pick in advice.picks),
            day.now,
        )

    def _notes(self) -> Iterator[Note]:
        yield from self.day.stale_data()
        for pending in self.day.season.pending(before=self.day.date)[-1:]:
            yield note("left_out_of_streak", day=str(pending.date))
        shift = self.day.context.forecast_summary.correction
        if abs(shift) >= NOTABLE_CALIBRATION_SHIFT:
            yield note("calibration_shift", shift=shift)
