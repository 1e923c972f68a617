"""Making sure, just before advice is sent, that its batters are on their teams' rosters."""

from picker.app.day import DayState
from picker.context import Context
from picker.sources.league import League
from picker.store.ledger.advice import DayAdvice
from picker.sync import rosters


def rosters_changed(context: Context, league: League, advice: DayAdvice) -> bool:
    """Whether a fresh roster rules somebody out, so that the advice must be worked out again."""
    forecasts = DayState(context, advice.date).forecasts
    keys = [(advice.backup_game_pk, advice.backup_id), *(pick.key for pick in advice.picks)]
    trust = {row.team_id: rosters.CANDIDATE for key, row in forecasts.items() if key in keys}
    if advice.date == context.today:
        trust |= rosters.trust_for(context, advice.picks)
    return rosters.check(context, league, trust)
