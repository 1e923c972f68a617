"""The sentences that messages are made of, short enough for a phone's lock screen."""

from collections.abc import Sequence
from datetime import date

from picker.contest.clock import DAY
from picker.daily import words
from picker.daily.desk import Desk
from picker.daily.planning import lock_of, open_candidates
from picker.store.ledger.advice import StoredAdvice
from picker.store.ledger.choices import Choice
from picker.store.ledger.forecasts import forecasts_on
from picker.store.ledger.games import games_on
from picker.store.ledger.people import name_of
from picker.store.ledger.season import GradedPick, LedgerDay, read_season


def _batter(desk: Desk, game_pk: int, batter: int) -> str:
    games = games_on(desk.db, desk.today)
    forecast = forecasts_on(desk.db, desk.today, game_pk).get((game_pk, batter))
    name = words.in_game(name_of(desk.db, batter), games[game_pk].number_among(games.values()))
    return f"{name} {forecast.p:.0%}" if forecast else name


def names(desk: Desk, picks: Sequence[Choice]) -> str:
    return " + ".join(_batter(desk, *pick.key) for pick in picks)


def headline(desk: Desk, picks: Sequence[Choice]) -> str:
    return f"{'Double' if picks[1:] else 'Pick'} {names(desk, picks)}" if picks else "Pass today"


def backup(desk: Desk, advice: StoredAdvice | None) -> list[str]:
    key = (advice.backup_game_pk or 0, advice.backup_id or 0) if advice else (0, 0)
    return [f"Backup: {_batter(desk, *key)}."] if key in open_candidates(desk, desk.clock()) else []


def instructions(desk: Desk, advice: StoredAdvice) -> str:
    lock = lock_of(advice.picks, games_on(desk.db, desk.today))
    if lock is None:
        return words.sentence(advice.reason)
    forecasts = forecasts_on(desk.db, desk.today)
    posted = all(pick.key in forecasts and forecasts[pick.key].confirmed for pick in advice.picks)
    when = words.clock_time(lock, desk.settings.timezone)
    enter = f"Enter by {when}{'' if posted else ' (projected lineup)'}."
    return " ".join([enter, *backup(desk, advice)])


def _result(pick: GradedPick) -> str:
    return f"{pick.name} {words.RESULTS[pick.result]}{' so far' * (pick.grade == 'provisional')}"


def _last_result(day: LedgerDay, today: date) -> str:
    when = "Last night" if day.date == today - DAY else words.day_name(day.date)
    saved = "; the saver held" if day.before.saver and not day.after.saver else ""
    return f"{when}: {', '.join(map(_result, day.picks)) or 'no pick'}{saved}."


def standing(desk: Desk) -> str:
    """The last result, and the streak that today's advice assumes."""
    today, season = desk.today, read_season(desk.db, desk.today.year)
    earlier = [_last_result(day, today) for day in season.days if day.date < today][-1:]
    return " ".join([*earlier, f"{words.standing_text(season.before(today))}."])
