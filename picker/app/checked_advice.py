"""Advice whose batters are known to be on their teams' rosters."""

from picker.app.advise import DayStrategy
from picker.app.day import DayState
from picker.app.messages import DueMessage, due_message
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


def checked_message(
    strategy: DayStrategy, advice: DayAdvice | None, league: League
) -> DueMessage | None:
    """The message that is due. If it gives tomorrow's advice, those batters are checked too."""
    context = strategy.day.context
    while True:
        due = due_message(strategy, advice)
        if not (due and due.advice and due.advice.date > strategy.day.date):
            return due
        if not rosters.check(
            context, league, _teams(DayState(context, due.advice.date), due.advice)
        ):
            return due


def _teams(day: DayState, advice: DayAdvice) -> rosters.Trust:
    keys = [(advice.backup_game_pk, advice.backup_id), *(pick.key for pick in advice.picks)]
    return {row.team_id: rosters.CANDIDATE for key, row in day.forecasts.items() if key in keys}


def _trust(day: DayState, advice: DayAdvice) -> rosters.Trust:
    """A player who has made his own entry is not relying on this advice."""
    return _teams(day, advice) | ({} if day.entry else rosters.trust_for(day.context, advice.picks))
