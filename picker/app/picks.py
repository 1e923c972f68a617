"""Recording a day's picks or pass, refusing only what the contest would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from picker.app.advise import DayStrategy
from picker.app.day import Batter, DayState
from picker.app.lookup import GAME_NUMBERS, Lookup, require_games
from picker.app.odds import Position, position_of
from picker.context import Context
from picker.notes import Note, RefusalError, note
from picker.progress import Progress, silent
from picker.store.ledger.advice import Pick, advice_by_id, same_batters
from picker.store.ledger.entries import enter_picks
from picker.store.ledger.games import CALLED_OFF, Game
from picker.store.ledger.people import name_of
from picker.sync.live import refresh, refresh_rosters


@dataclass(frozen=True)
class RecordedPick:
    """An entry for one day, beside the advice."""

    date: date
    picks: list[Batter]
    advised: list[Batter] | None  # None if there was no advice, or the entry follows it
    goal: int | None
    goal_chance: float | None
    advised_goal_chance: float | None
    notes: list[Note]
    position: Position


def pick(
    context: Context,
    batters: Sequence[str] = (),
    game_pks: Sequence[int] = (),
    on: date | None = None,
    progress: Progress = silent,
) -> RecordedPick:
    """With no batters, confirms the advice that the player last saw."""
    refresh(context, progress)
    day = DayState(context, on)
    require_games(day)
    if batters:
        lookup = Lookup(day)
        if day.date == context.today and refresh_rosters(context, _surely_meant(lookup, batters)):
            day = DayState(context, on)
            lookup = Lookup(day)
        return record(day, _named(day, lookup, batters, game_pks))
    if game_pks:
        raise RefusalError("game_needs_batter")
    advice = day.last_advice or (DayStrategy(day).advice() if day.date >= context.today else None)
    if advice is None:
        raise RefusalError("nothing_to_confirm", day=day.date)
    return record(day, advice.picks)


def pick_advice(context: Context, advice_id: int, on: date) -> RecordedPick:
    """Record the picks of the advice that a button came with, whatever has been advised since."""
    advice, day = advice_by_id(context.db, advice_id), DayState(context, on)
    if advice is None or advice.date != on:
        raise RefusalError("nothing_to_confirm", day=on)
    view = record(day, advice.picks)
    if on < context.today:
        view.notes.insert(0, note("advice_of_earlier_day", day=on))
    elif day.last_advice and not same_batters(day.last_advice.picks, advice.picks):
        view.notes.insert(0, note("advice_since_replaced"))
    return view


def pass_day(context: Context, on: date | None = None, progress: Progress = silent) -> RecordedPick:
    refresh(context, progress)
    day = DayState(context, on)
    require_games(day)
    return record(day, ())


def _surely_meant(lookup: Lookup, typed: Sequence[str]) -> list[int]:
    return [found[0] for found in map(lookup.could_mean, lookup.group(typed)) if len(found) == 1]


def _named(
    day: DayState, lookup: Lookup, typed: Sequence[str], game_pks: Sequence[int]
) -> list[Pick]:
    batters = lookup.group(typed)
    if len(batters) > 2:
        raise RefusalError("too_many_picks")
    if len(game_pks) > len(batters):
        raise RefusalError("too_many_games")
    if not game_pks and batters[1:] == batters[:1] and lookup.has_two_games(batters[0]):
        game_pks = GAME_NUMBERS
    if len(game_pks) == len(batters):
        found = [lookup.find(text, [pk]) for text, pk in zip(batters, game_pks, strict=True)]
    else:
        found = _either_in(lookup, batters, game_pks)
    picks = [day.pick_of(game.game_pk, batter) for batter, game in found]
    if len({each.key for each in picks}) < len(picks):
        raise RefusalError("same_batter_twice", name=name_of(day.db, picks[0].batter_id))
    return picks


def _either_in(
    lookup: Lookup, batters: list[str], game_pks: Sequence[int]
) -> list[tuple[int, Game]]:
    """One --game for two batters applies to whichever of them plays in it."""
    found = []
    for text in batters:
        try:
            found.append(lookup.find(text, game_pks))
        except RefusalError:
            found.append(lookup.find(text))
    if game_pks and not any(game.is_one_of(game_pks) for _, game in found):
        raise RefusalError("neither_in_game", game_pk=game_pks[0])
    return found


def record(before: DayState, picks: Sequence[Pick]) -> RecordedPick:
    """Enter the picks, and compare them with the advice."""
    context, replaced = before.context, before.picks
    enter_picks(context.db, before.date, picks, before.now)
    strategy = DayStrategy(DayState(context, before.date))
    day, is_today, is_past = strategy.day, before.date == context.today, before.date < context.today
    advice = (None if is_past else strategy.advice()) or day.last_advice
    advised = advice.picks if advice and not same_batters(advice.picks, picks) else None
    goal = yours = ours = None
    if day.forecasts and not is_past:
        goal, yours = strategy.adviser().goal, strategy.value_of(picks)
        ours = None if advised is None else strategy.value_of(advised)
    graded = zip(day.batters_of(picks), day.played.results if day.played else (), strict=False)
    is_change = before.entry and replaced and not same_batters(replaced, picks)
    names = [each.name for each in before.batters_of(replaced)]
    replaces = [note("replaces_entry", names=names)] if is_change and not before.is_locked else []
    return RecordedPick(
        day.date,
        [replace(batter, result=result) for batter, result in graded],
        None if advised is None else day.batters_of(advised),
        goal,
        yours,
        ours,
        [*replaces, *_notes(day, picks, replaced if is_today else picks)],
        position_of(strategy if is_today else DayStrategy(DayState(context))),
    )


def _notes(day: DayState, picks: Sequence[Pick], replaced: Sequence[Pick]) -> Iterator[Note]:
    for batter in day.batters_of(picks):
        game = day.games[batter.game_pk]
        if game.missing_since and game.status not in CALLED_OFF:
            yield note("game_in_doubt", names=[batter.name])
        elif not game.is_offered:
            yield note("pick_is_void", name=batter.name, status=game.status)
        elif missing := day.absence(game.game_pk, batter.batter_id):
            code = "will_be_void" if missing == "off_roster" else "may_pinch_hit"
            yield note(code, absence=note(missing, name=batter.name))
    if (days := (day.date - day.context.today).days) > 0 and picks:
        yield note("priced_days_ahead" if day.forecasts else "too_far_to_price", days=days)
    for reset in day.season.resets:
        if day.date < reset.date or (day.date == reset.date and reset.after_result):
            yield note("streak_was_set_later", day=reset.date)
            break
    if not same_batters(replaced, picks):
        if day.has_locked(picks):
            yield note("already_locked")
        elif day.has_locked(replaced):
            yield note("replaces_locked", names=[each.name for each in day.batters_of(replaced)])
