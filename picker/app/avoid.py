"""Keeping a batter or a team out of the advice."""

from dataclasses import dataclass
from datetime import date

from picker.app import names
from picker.app.advise import DayStrategy
from picker.app.corrections import Correction, correcting
from picker.app.day import DayState
from picker.app.lookup import Batters, find_teams
from picker.context import Context
from picker.notes import Note, RefusalError, note
from picker.store.ledger import people
from picker.store.ledger.entries import LIFTED, Avoided, add_entry, avoided_on
lazy from picker.strategy.advice import Adviser


@dataclass(frozen=True)
class AvoidedName:
    name: str
    batter_id: int | None
    team_id: int | None
    until: date


def get_avoided(context: Context) -> list[AvoidedName]:
    return [
        AvoidedName(people.name_of_either(context.db, *who), *who, until)
        for who, until in avoided_on(context.db, context.today).items()
    ]


def avoid(context: Context, text: str, until: date | None = None) -> Correction:
    """Without `until`, for the rest of the season."""
    today, who = context.today, _find(context, text)
    last = until or date(today.year, 12, 31)
    if last < today:
        raise RefusalError("avoid_runs_forward", day=today)

    def change() -> list[Note]:
        add_entry(context.db, "avoid", today, context.now(), until=last, **who._asdict())
        name = people.name_of_either(context.db, *who)
        return [
            note("avoiding_until" if until else "avoiding", name=name, day=until),
            *_cost(DayStrategy(DayState(context)), who, last),
        ]

    return correcting(context, change)


def lift(context: Context, text: str) -> Correction:
    avoided = dict(enumerate(get_avoided(context)))
    found = [avoided[n] for n in names.matches(text, {n: each.name for n, each in avoided.items()})]
    who = Avoided(found[0].batter_id, found[0].team_id) if len(found) == 1 else _find(context, text)
    name = people.name_of_either(context.db, *who)
    if who not in avoided_on(context.db, context.today):
        raise RefusalError("not_avoided", name=name)

    def change() -> list[Note]:
        add_entry(context.db, "avoid", context.today, context.now(), value=LIFTED, **who._asdict())
        return [note("avoid_lifted", name=name)]

    return correcting(context, change)


def _find(context: Context, text: str) -> Avoided:
    """A team's abbreviation or a whole word of its name means the team."""
    db, wanted = context.db, f" {text.strip().casefold()} "
    abbreviations, team_names = people.abbreviations(db), people.team_names(db)
    teams = {
        short for short, name in team_names.items() if wanted in f" {short} {name} ".casefold()
    }
    batters = Batters(DayState(context))
    if not teams and batters.could_mean(text):
        return Avoided(batters.batter(text), None)
    try:
        teams = teams or find_teams(context, [text])
    except RefusalError:
        teams = set()
    if len(teams) != 1:
        raise RefusalError(
            "shared_team" if teams else "no_batter_or_team", text=text, teams=sorted(teams)
        )
    return Avoided(None, next(team for team, short in abbreviations.items() if short in teams))


def _cost(strategy: DayStrategy, who: Avoided, until: date) -> list[Note]:
    """Later days are judged by how much of the past advice would have been lost."""
    day, adviser, later = strategy.day, strategy.adviser(), strategy.later_days
    past = day.context.forecast_summary.record
    others = past[(past["batter"] != (who.batter_id or 0)) & (past["team"] != (who.team_id or 0))]
    if not later or not adviser.value([]):
        return []
    kept = Adviser(adviser.goal, day.standing, later, others).value([]) / adviser.value([])
    share_of_days = sum(each.date <= until for each in later) / len(later)
    cost = 1 - min(kept, 1) ** share_of_days
    return [note("avoid_cost", today=strategy.cost_of_avoiding(), later=cost, goal=adviser.goal)]
