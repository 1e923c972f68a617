"""The state of one day at one moment. The terminal, messages, the page and Python all read it."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from picker.baseball import GameStatus, Hand
from picker.contest.grading import Result
from picker.contest.season import PlayedDay, Season
from picker.contest.streak import Standing
from picker.context import Context
from picker.notes import Note, note
from picker.store.ledger import people
from picker.store.ledger.advice import DayAdvice, Pick, advice_by_id
from picker.store.ledger.entries import Entry, entry_by_id, paused_days
from picker.store.ledger.forecasts import ForecastRow, forecasts_on, results_on
from picker.store.ledger.games import CALLED_OFF, Game, games_on
from picker.store.ledger.messages import as_last_told
from picker.store.ledger.projections import guessed_starters, projections_on
from picker.store.ledger.rosters import is_off_roster
from picker.store.ledger.season import DayChoices, choices_on, read_season
from picker.strategy.looks import ENTRY_TIME

type Key = tuple[int, int]  # a game and a batter

TIME_TO_ENTER = datetime.timedelta(minutes=ENTRY_TIME)  # nothing is advised nearer a lock
NOTABLE_DELAY = datetime.timedelta(minutes=30)  # any earlier start is notable
_HANDS = {Hand.LEFT: "L", Hand.RIGHT: "R"}


@dataclass(frozen=True)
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
    lineup_posted: bool | None = None
    start_chance: float | None = None
    pass_chance: float | None = None
    starter_guessed: bool = False  # from the rotation, for a day to come


class Trouble(NamedTuple):
    note: Note
    blocker: str | None = None  # names a trouble that makes the pick useless, to tell it once
    is_urgent: bool = True  # he must act, or act sooner


class DayState:
    """Each fact is read once, when first asked for. After a write, make a new DayState."""

    def __init__(self, context: Context, day: datetime.date | None = None) -> None:
        self.context, self.db, self.now = context, context.db, context.now()
        self.date = day or context.today

    @cached_property
    def games(self) -> dict[int, Game]:
        return games_on(self.db, self.date)

    @cached_property
    def forecasts(self) -> dict[Key, ForecastRow]:
        """Likeliest hit first. For a day after today they are projections."""
        read = projections_on if self.date > self.context.today else forecasts_on
        return read(self.db, self.date)

    @cached_property
    def season(self) -> Season:
        return read_season(self.db, self.date.year)

    @property
    def standing(self) -> Standing:
        """Before this day's pick."""
        return self.season.before(self.date)

    @property
    def played(self) -> PlayedDay | None:
        return self.season.on(self.date)

    @cached_property
    def paused_days(self) -> set[datetime.date]:
        return paused_days(self.db)

    @property
    def is_paused(self) -> bool:
        return self.date in self.paused_days

    @cached_property
    def _choices(self) -> DayChoices:
        return choices_on(self.db, self.date)

    @cached_property
    def entry(self) -> Entry | None:
        """What the player said he entered."""
        return entry_by_id(self.db, self._choices.entry_id)

    @cached_property
    def last_advice(self) -> DayAdvice | None:
        """The last that was delivered to him or, failing that, the last that was given."""
        return advice_by_id(self.db, self._choices.reached_id or self._choices.given_id)

    @property
    def was_advised(self) -> bool:
        """Whether any advice has been delivered to him."""
        return self._choices.reached_id is not None

    @property
    def entry_id(self) -> int | None:
        return self._choices.entry_id

    @property
    def assumed_id(self) -> int | None:
        return self._choices.assumed_id

    @cached_property
    def counted(self) -> Entry | DayAdvice | None:
        """What counts as his pick or pass: his entry, or else the advice that is assumed."""
        return self.entry or advice_by_id(self.db, self.assumed_id)

    @property
    def picks(self) -> tuple[Pick, ...]:
        return self.counted.picks if self.counted else ()

    @property
    def is_locked(self) -> bool:
        return self.has_locked(self.picks)

    @property
    def is_closing(self) -> bool:
        """Whether his pick locks too soon for other advice to be acted on."""
        return self.has_locked(self.picks, self.now + TIME_TO_ENTER)

    def has_locked(self, picks: Sequence[Pick], at: datetime.datetime | None = None) -> bool:
        return any(self.games[pick.game_pk].is_closed(at or self.now) for pick in picks)

    def lock_of(self, picks: Sequence[Pick]) -> datetime.datetime | None:
        """A double locks with its earlier game. A pass never does."""
        return min((self.games[pick.game_pk].locks_at for pick in picks), default=None)

    def open_locks(self, at: datetime.datetime | None = None) -> list[datetime.datetime]:
        """Of the games that can still be picked, earliest first."""
        return sorted(game.locks_at for game in self.games.values() if game.is_open(at or self.now))

    @property
    def can_be_played(self) -> bool:
        """Whether a pick can still be made or changed."""
        return bool(self.open_locks()) and not self.is_locked

    def pick_of(self, game_pk: int, batter_id: int) -> Pick:
        """With his chance, starter and lock as they now stand."""
        forecast = self.forecasts.get((game_pk, batter_id))
        p, pitcher = (forecast.p, forecast.pitcher_id) if forecast else (None, None)
        return Pick(game_pk, batter_id, p, pitcher, self.games[game_pk].locks_at)

    @cached_property
    def batters(self) -> dict[Key, Batter]:
        """Everyone forecast, likeliest hit first."""
        rows, results = self.forecasts.values(), results_on(self.db, self.date)
        ids = {who for row in rows for who in (row.batter_id, row.pitcher_id) if who}
        known, teams = people.players(self.db, ids), people.abbreviations(self.db)
        numbers = {pk: game.number_among(self.games.values()) for pk, game in self.games.items()}
        guessed = guessed_starters(self.db, self.date) if self.date > self.context.today else set()
        batters = {}
        for key, row in self.forecasts.items():
            game, pitcher = self.games[row.game_pk], known.get(row.pitcher_id or 0)
            home = row.team_id == game.home_id
            batters[key] = Batter(
                row.batter_id,
                known[row.batter_id].name,
                game.game_pk,
                row.p,
                game.locks_at,
                numbers[game.game_pk],
                results.get(key, Result.PENDING),
                teams[row.team_id],
                teams[game.away_id if home else game.home_id],
                home,
                pitcher.name if pitcher else None,
                _HANDS.get(pitcher.throws) if pitcher else None,
                row.slot,
                bool(row.confirmed),
                row.start_chance,
                row.pass_chance,
                key in guessed,
            )
        return batters

    def batters_of(self, picks: Sequence[Pick]) -> list[Batter]:
        return [self.batters.get(pick.key) or self._unforecast(pick) for pick in picks]

    def _unforecast(self, pick: Pick) -> Batter:
        game, name = self.games[pick.game_pk], people.name_of(self.db, pick.batter_id)
        number = game.number_among(self.games.values())
        return Batter(pick.batter_id, name, pick.game_pk, pick.p, game.locks_at, number)

    def absence(self, game_pk: int, batter_id: int) -> str | None:
        """The code of a note for a batter who is missing from a game that has been forecast."""
        rows = [row for row in self.forecasts.values() if row.game_pk == game_pk]
        if not rows or (game_pk, batter_id) in self.forecasts:
            return None
        team = people.team_of(self.db, self.date, batter_id)
        if is_off_roster(self.db, self.date, team, batter_id):
            return "off_roster"
        side = [row for row in rows if row.team_id == team] or rows
        return "out_of_lineup" if all(row.confirmed for row in side) else "not_projected"

    def troubles(self, held: Entry | DayAdvice | None) -> list[Trouble]:
        """What has gone wrong with some picks since the player last heard of them."""
        if held is None:
            return []
        picks = as_last_told(self.db, self.date, held.picks, since=held.made_at)
        return [
            trouble
            for game_pk in dict.fromkeys(pick.game_pk for pick in picks)
            for trouble in self._in_game(self.games[game_pk], picks)
        ]

    def _in_game(self, game: Game, picks: Sequence[Pick]) -> Iterator[Trouble]:
        """Teammates share the troubles of their game, which are told once."""
        names = {
            pick: people.name_of(self.db, pick.batter_id)
            for pick in picks
            if pick.game_pk == game.game_pk
        }
        if game.status in (*CALLED_OFF, GameStatus.UNKNOWN):
            code = "game_off" if game.status in CALLED_OFF else "game_in_doubt"
            off = note(code, names=list(names.values()), status=game.status)
            yield Trouble(off, f"{game.status} {game.game_pk}")
            return
        for pick, name in names.items():
            missing, starter = self.absence(*pick.key), self.pick_of(*pick.key).pitcher_id
            if missing and (missing != "not_projected" or pick.p is not None):
                yield Trouble(
                    note(missing, name=name), f"{missing} {game.game_pk} {pick.batter_id}"
                )
            elif starter and pick.pitcher_id not in (None, starter):
                pitcher = people.name_of(self.db, starter)
                yield Trouble(note("new_starter", name=name, pitcher=pitcher), is_urgent=False)
        delay = game.locks_at - next(iter(names)).locks_at
        if (is_earlier := delay < datetime.timedelta(0)) or delay >= NOTABLE_DELAY:
            moved = note("game_moved", names=list(names.values()), locks_at=game.locks_at)
            yield Trouble(moved, is_urgent=is_earlier)

    def is_unplayable(self, held: Entry | DayAdvice | None) -> bool:
        return any(trouble.blocker for trouble in self.troubles(held))

    def stale_data(self) -> list[Note]:
        """What the model has yet to learn, if anything."""
        cache = self.context.cache_state
        games, seasons = cache.missing_games, cache.missing_seasons
        notes = [note("old_data", games=games, seasons=seasons)] if games or seasons else []
        return [*notes, note("no_register")] if cache.register_failed_at else notes
