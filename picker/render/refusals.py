"""The one line that says why something cannot be done, as templates for `notes.py`."""

from collections.abc import Callable, Sequence
from datetime import tzinfo
from typing import Any

from picker.render import format as fmt

MOST_CHOICES_LISTED = 8
_ABSENCES = {"off_roster": ", not on the active roster", "no_game": ", no game that day"}


def _shared_name(choices: Sequence[Any], **_: Any) -> str:
    places = range(min(len(choices), MOST_CHOICES_LISTED))
    listed = [
        f"{{choices[{n}].name}} ({{choices[{n}].team}}, {choices[n].batter_id}"
        f"{_ABSENCES.get(choices[n].absence, '')})"
        for n in places
    ]
    more = [f"{len(choices) - len(listed)} more"] * (len(choices) > len(listed))
    return f"{{text:typed}} could be {'; '.join(listed + more)}. Type more of the name, or the id."


def _two_games(games: Sequence[Any], zone: tzinfo | None, **_: Any) -> str:
    options = (
        f"--game {game.game_pk} (game {game.number}, locks {fmt.time_of_day(game.locks_at, zone)})"
        for game in games
    )
    return f"{{name}} has two games. Add {' or '.join(options)}."


def _not_a_pick(names: Sequence[str], **_: Any) -> str:
    had = "That day's pick is {names:picks}" if names else "That day has none"
    fix = "record another with `picker pick NAME --date {day}`"
    return f"{{text:typed}} is not a pick of {{day}}. {had}; {fix}."


def _fits_both_picks(picks: Sequence[Any], **_: Any) -> str:
    options = " or ".join(f"{pick.batter_id} --game {pick.game_pk}" for pick in picks)
    return f"{{text:typed}} fits both picks of {{day}}. Give {options}."


REFUSALS: dict[str, str | Callable[..., str]] = {
    # Dates and teams
    "not_a_date": "{text:typed} is not a date such as 2024-06-01 or yesterday.",
    "day_too_far_ahead": "{day} has not come yet, and picker looks only a week ahead.",
    "which_weekday": "Give the date: {last.month}/{last.day} or {next.month}/{next.day}.",
    "not_played_yet": "{day} has not been played yet.",
    "no_games_on": "There are no games on {day}. For another day, add --date.",
    "no_schedule_for": "No schedule is stored for {day}. For another day, add --date.",
    "no_such_team": "No team is called {text:typed}. Try {teams:or}.",
    "no_such_game": "There is no game {game_pk} on {day}.",
    # Batters
    "misspelt_batter": "No batter matches {text:typed}. Did you mean {near:or}?",
    "no_such_batter": (
        "No batter matches {text:typed} on {day}. See `picker today`, or give his id and --game."
    ),
    "shared_name": _shared_name,
    "two_games": _two_games,
    "not_in_game": "{name} is not in game {game_pk} on {day}.",
    "has_no_game": "{name} has no game on {day}: {team} is not playing.",
    "inactive_and_no_game": "{name} is not on the active roster, and {team} has no game on {day}.",
    "is_a_pitcher": "{name} is a pitcher. If you do mean him, give his id, {player_id}.",
    "resumed_game": "{name}'s game resumes an earlier one, and the contest does not offer those.",
    "no_forecast": "{cause} So he has no forecast for {day:day}.",
    # Picks
    "game_needs_batter": "--game needs a batter, as in `picker pick judge --game 2`.",
    "nothing_to_confirm": "There is no advice to confirm for {day}. Name the batter you entered.",
    "too_many_picks": 'The contest takes two picks a day at most. Quote a name: "Witt Jr".',
    "too_many_games": "Give --game at most once for each batter.",
    "same_batter_twice": "The contest does not take {name} twice in one game.",
    "neither_in_game": "Neither batter is in game {game_pk}.",
    # Why
    "too_many_to_compare": 'picker compares two batters at most. Quote a name: "Witt Jr".',
    "not_forecast_yet": "{day} has not come yet, and picker has no forecasts for it.",
    "nobody_to_explain": "There is no pick or forecast for {day:day}. For another day, add --date.",
    # Restoring a backup
    "no_sound_backup": "There is no sound backup in {folder}. Nothing was changed.",
    "no_such_backup": "No backup is called {text:typed}. They are in {folder}.",
    "unsound_backup": (
        "{path} is damaged, or is not a ledger that this picker can read. Nothing was changed."
    ),
    "backup_is_ledger": "{path} is the ledger itself. Name a backup, or none for the newest.",
    "run_at_work": "A run is still at work. Try again in a minute.",
    # Replay
    "until_other_season": "{day} is not in {year}. Write --until as {year}-07-01.",
    "until_before_season": "That season opened on {day}. Give --until that day or a later one.",
    "season_unpublished": "Retrosheet has not published {year}. Try an earlier season.",
    "no_season_before": "Retrosheet has no season before {year} to learn from. Try a later one.",
    "replay_needs": "{problem:sentence} Without a network, `picker import` {files:and} first.",
    "replay_at_work": "Another picker is playing a season in {path}. Wait for it to end.",
    "holds_real_ledger": "{path} is a real ledger. Use another --state, to leave it alone.",
    # From the phone
    "target_is_a_variable": "PICKER_TARGET sets your target, so it can only be changed there.",
    "picked_both_days": "{text:typed} was your pick on two days. Add the date.",
    # Corrections
    "not_a_pick": _not_a_pick,
    "fits_both_picks": _fits_both_picks,
    "pause_runs_forward": "A pause runs forward from {day}. Check the dates.",
    "pause_too_long": "A pause can end a year from today at most. Check the date.",
    "streak_out_of_range": "A streak is a whole number from 0 to {most}.",
    "avoid_runs_forward": "Give --until a day from {day} on.",
    "not_avoided": "You are not avoiding {name}. `picker avoid` lists who is.",
    "no_batter_or_team": "No batter or team matches {text:typed}.",
    "shared_team": "{text:typed} could be {teams:or}. Type the abbreviation.",
    "hours_for_one_day": "Name one day, from today on, as in `picker hours busy tomorrow`.",
    "hours_not_understood": (
        "{text:typed} is not a change of hours, such as `busy tonight` or `12:00-13:00 tomorrow`."
    ),
    "no_pause": "There is no pause to cancel.",
    "nothing_to_undo": "There is nothing to undo: you have entered nothing yet.",
    "not_a_web_page": "{path} exists and is not a web page. Give --out a name ending in .html.",
}
