"""Advice whose batters are known to be on their teams' rosters."""

from picker.app.advise import DayStrategy
from picker.app.day import DayState
from picker.context import Context
from picker.sources.league import League
from picker.store.ledger.advice import DayAdvice
from picker.sync import rosters


def checked_advice(context: Context, league: League) -> tuple[DayStrategy, DayAdvice | None]:
    """Today's advice, worked out again for as long as a fresh roster rules somebody out."""
    while True:
        strategy = DayStrategy(DayState(context))
        advice = strategy.advice()
        if not (advice and rosters.check(context, league, _trust(strategy.day, advice))):
            return strategy, advice


def _trust(day: DayState, advice: DayAdvice) -> rosters.Trust:
    keys = [(advice.backup_game_pk, advice.backup_id), *(pick.key for pick in advice.picks)]
    trust = {row.team_id: rosters.CANDIDATE for key, row in day.forecasts.items() if key in keys}
    return trust if day.entry else trust | rosters.trust_for(day.context, advice.picks)
