"""Players' names, hands and positions, for forecasts and for looking a name up."""

from collections.abc import Collection
from datetime import date

from picker.baseball import Hand, Player
from picker.sources.league import SourceError
from picker.store.ledger import people
from picker.sync.context import Sync, log


def read_players(sync: Sync, ids: Collection[int]) -> dict[int, Player]:
    """Asks the league about anyone whose details the ledger lacks, once a day."""
    with sync.tolerating_failure():
        _ask_about(sync, ids)
    return people.players(sync.context.db, ids)


def _ask_about(sync: Sync, ids: Collection[int]) -> None:
    db, state, today = sync.context.db, sync.context.run_state, sync.context.today
    if state.people_asked != today:
        state.people_asked, state.unknown_people = today, []
    lacking = {who for who in people.lacking_details(db, ids) if who > 0}
    if wanted := lacking.difference(state.unknown_people):
        people.save_players(db, sync.league.players(sorted(wanted)))
        state.unknown_people += sorted(people.lacking_details(db, wanted))


def list_past_batters(sync: Sync) -> None:
    """Note who batted in this season and the last, where those came from Retrosheet.

    A name can then be found, or seen to be shared, even if its owner has not played this year.
    """
    context, history, today = sync.context, sync.history, sync.context.today
    stamp = [today.year, context.cache_state.linked_archive]
    if context.run_state.batters_listed == stamp:
        return
    last_games: dict[int, tuple[int, date, int]] = {}
    named: dict[int, Player] = {}
    for year in sorted({today.year - 1, today.year}.intersection(history.archived_years())):
        season = history.season(year)
        plays = season.appearances[season.appearances["day"] < today.toordinal()]
        plays = plays[plays["day"].argsort(kind="stable")]
        last = dict(zip(plays["batter"].tolist(), range(len(plays)), strict=True))
        for batter, day, team in plays[list(last.values())][["batter", "day", "team"]].tolist():
            if batter > 0:
                last_games[batter] = (batter, date.fromordinal(day), team)
        for who, name, _, bats, throws, pitcher in season.names.tolist():
            named[who] = Player(who, name, Hand(bats), Hand(throws), pitcher)
    people.save_past_batters(context.db, last_games.values())
    try:
        _ask_about(sync, last_games)  # MLB's spelling is the one that the contest shows
    except SourceError as error:
        log.debug("Last season's batters go by Retrosheet's names. %s", error)
        if not named:
            return
    nameless = named.keys() & last_games.keys() - people.players(context.db, last_games).keys()
    people.save_players(context.db, (named[who] for who in nameless))
    context.run_state.batters_listed = stamp
