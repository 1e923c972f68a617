"""Recording what the player did, refusing only what the contest would. Text returned is for him."""

from collections.abc import Sequence
from datetime import date, timedelta

from picker.contest.grading import Result
from picker.contest.streak import Correction
from picker.daily import names, words
from picker.daily.desk import Desk
from picker.daily.lookup import GAME_NUMBERS, Lookup, require_games
from picker.daily.planning import as_choice, picks_of_record, revise_advice
from picker.errors import PickerError
from picker.store.ledger import entries
from picker.store.ledger.advice import reached_advice
from picker.store.ledger.choices import Choice
from picker.store.ledger.games import Game, games_on
from picker.store.ledger.people import name_of

LONGEST_PAUSE = timedelta(days=366)


def pick(desk: Desk, day: date, batters: Sequence[str], game_pks: Sequence[int]) -> list[Choice]:
    """With no batters, confirms the advice that the player last saw."""
    lookup = Lookup(desk, day)
    if batters:
        picks = _named(desk, lookup, lookup.group(batters), game_pks)
    elif game_pks:
        raise PickerError("--game needs a batter, as in `picker pick judge --game 745180`.")
    else:
        picks = _advised(desk, day)
    entries.enter_picks(desk.db, day, picks, desk.clock())
    return picks


def _named(desk: Desk, lookup: Lookup, batters: list[str], game_pks: Sequence[int]) -> list[Choice]:
    if len(batters) > 2:
        raise PickerError('The contest takes two picks a day at most. Quote a name: "Witt Jr".')
    if len(game_pks) > len(batters):
        raise PickerError("Give --game at most once for each batter.")
    if not game_pks and batters[1:] == batters[:1] and lookup.has_two_games(batters[0]):
        game_pks = GAME_NUMBERS
    if len(game_pks) == len(batters):
        found = [lookup.find(text, [pk]) for text, pk in zip(batters, game_pks, strict=True)]
    else:
        found = _either_in(lookup, batters, game_pks)
    picks = [as_choice(desk.db, batter, game) for batter, game in found]
    if len({each.key for each in picks}) < len(picks):
        name = name_of(desk.db, picks[0].batter_id)
        raise PickerError(f"The contest does not take {name} twice in one game.")
    return picks


def _either_in(
    lookup: Lookup, batters: list[str], game_pks: Sequence[int]
) -> list[tuple[int, Game]]:
    """One --game for two batters applies to whichever of them plays in it."""
    found = []
    for text in batters:
        try:
            found.append(lookup.find(text, game_pks))
        except PickerError:
            found.append(lookup.find(text))
    if game_pks and not any(game.is_one_of(game_pks) for _, game in found):
        raise PickerError(f"Neither batter is in game {game_pks[0]}.")
    return found


def _advised(desk: Desk, day: date) -> list[Choice]:
    advice = reached_advice(desk.db, day) or (revise_advice(desk) if day == desk.today else None)
    if advice is None:
        raise PickerError(f"There is no advice to confirm for {day}. Name the batter you entered.")
    return list(advice.picks)


def pass_day(desk: Desk, day: date) -> list[Choice]:
    require_games(desk, day)
    entries.enter_picks(desk.db, day, [], desk.clock())
    return []


def set_streak(desk: Desk, streak: int, saver: bool | None) -> None:
    entries.enter_streak(desk.db, Correction(desk.today, streak, saver), desk.clock())


def grade(desk: Desk, day: date, batter: str, result: Result, game_pk: int | None) -> str:
    if day > desk.today:
        raise PickerError(f"{day} has not been played yet.")
    games, picks = games_on(desk.db, day), picks_of_record(desk, day) or ()
    picks = tuple(p for p in picks if game_pk is None or games[p.game_pk].is_one_of([game_pk]))
    picked = {each.batter_id: name_of(desk.db, each.batter_id) for each in picks}
    meant = [each for each in picks if each.batter_id in names.matches(batter, picked)]
    if not meant:
        had = f"That day's pick is {' + '.join(picked.values())}" if picks else "There is none"
        fix = f"record another with `picker pick NAME --date {day}`"
        raise PickerError(f"{batter[:40]!r} is not a pick of {day}. {had}; {fix}.")
    if len(meant) > 1:
        options = " or ".join(f"{each.batter_id} --game {each.game_pk}" for each in meant)
        raise PickerError(f"{batter[:40]!r} fits both picks of {day}. Give {options}.")
    entries.enter_grade(desk.db, day, meant[0], result, desk.clock())
    return (
        f"{picked[meant[0].batter_id]} on {words.day_name(day)} is now a {words.RESULTS[result]}."
    )


def pause(desk: Desk, first: date, until: date | None) -> list[str]:
    """Without `until`, ends every pause from today on."""
    if first < desk.today or (until and until < first):
        raise PickerError(f"A pause runs forward from {max(first, desk.today)}. Check the dates.")
    if until and until - desk.today > LONGEST_PAUSE:
        raise PickerError("A pause can end a year from today at most. Check the date.")
    if until is None and all(day < first for day in entries.paused_days(desk.db)):
        raise PickerError("There is no pause to cancel.")
    entries.enter_pause(desk.db, first, until, desk.clock())
    if until is None:
        return ["The pause is over."]
    lines = [f"No advice from {words.day_name(first)} through {words.day_name(until)}."]
    if first == desk.today and picks_of_record(desk, first):
        lines.append("Today's pick still counts. If you did not enter it, run `picker pass`.")
    return lines


def undo(desk: Desk) -> str:
    undone = entries.undo_last(desk.db, desk.clock())
    if undone is None:
        raise PickerError("There is nothing to undo: you have entered nothing yet.")
    when = words.day_name(undone.date)
    if undone.was_cancellation:
        return "Took back your `pause --cancel`."
    if undone.kind != "pick":
        what = "streak correction" if undone.kind == "streak" else undone.kind
        return f"Took back your {what} of {when}."
    record = picks_of_record(desk, undone.date)
    assumed = "" if entries.entered_picks(desk.db, undone.date) is not None else ", assumed"
    stands = "no pick" if record is None else f"{_listed(desk, record)}{assumed}"
    return f"Took back {_listed(desk, undone.picks)} for {when}. That leaves {stands}."


def _listed(desk: Desk, picks: Sequence[Choice]) -> str:
    return " + ".join(name_of(desk.db, each.batter_id) for each in picks) or "a pass"
