"""Who meets whom, when and in what weather."""

from datetime import date
from typing import NamedTuple

import numpy as np

from picker.baseball import GAME, Table, where
from picker.sources.simulated.talents import FIRST_PARK, FIRST_TEAM, MILD_DAY, Talents

IDS_A_YEAR = 100_000  # a game's id is its year followed by its place in the season
SUSPENSION_CHANCE = 0.002
_BREAK_AFTER, _BREAK_DAYS = 104, 4  # the All-Star break, in mid-July
_SERIES_DAYS = 3
_TRAVEL_DAYS, _RESTING = (0, 3), 0.37  # on Mondays and Thursdays, that share of clubs is off
_POSTPONEMENT_CHANCE = 0.02
_DAY_GAMES = (0.1, 0.05, 0.35, 0.5, 0.05, 0.5, 0.93)  # their share, from Monday to Sunday
_AFTERNOON, _EVENING = 13 * 60 + 5, 18 * 60 + 40  # the earliest local starts
_HOURS_BEHIND_EASTERN = (0, 1, 0, 3, 0, 1, 0, 3, 1, 2)  # repeating through the clubs
_SPRING_CHILL, _TEMPERATURE_SPREAD, _WIND_SPREAD = 22, 8, 6


class Calendar(NamedTuple):
    games: Table  # GAME, oldest first, as yet without pitchers
    postponed: Table  # whether each was first listed for the day before
    resumes_on: Table  # the next game day, or 0 if there is none


def opening_day(year: int) -> date:
    return date(year, 4, 1)


def _meetings(rng: np.random.Generator, days: list[int], teams: int) -> Table:
    """Rows of day, home, away and number. A rainout is made up as the next day's second game."""
    rows: list[tuple[int, int, int, int]] = []
    for first in range(0, len(days), _SERIES_DAYS):
        series = days[first : first + _SERIES_DAYS]
        pairs = rng.permutation(teams)[: teams // 2 * 2].reshape(-1, 2).tolist()
        for place, (home, away) in enumerate(pairs):
            certain = place == 0  # so that every game day has a game
            played = [
                day
                for day in series
                if certain
                or date.fromordinal(day).weekday() not in _TRAVEL_DAYS
                or rng.random() > _RESTING
            ]
            numbered = [(day, 1) for day in played]
            rain = not certain and rng.random() < _POSTPONEMENT_CHANCE * _SERIES_DAYS
            if rain and played and played[0] + 1 in played:
                numbered[0] = (played[0] + 1, 2)
            rows += [(day, home, away, number) for day, number in numbered]
    return np.array(sorted(rows))


def draw_calendar(rng: np.random.Generator, talents: Talents, year: int, length: int) -> Calendar:
    places = np.arange(length)
    days = opening_day(year).toordinal() + places + _BREAK_DAYS * (places >= _BREAK_AFTER)
    day, home, away, number = _meetings(rng, days.tolist(), len(talents.teams)).T
    count = len(day)
    games = np.zeros(count, GAME)
    games["game"] = year * IDS_A_YEAR + np.arange(count)
    games["day"], games["number"], games["innings"] = day, number, 9
    games["home"], games["away"] = FIRST_TEAM + home, FIRST_TEAM + away
    games["park"] = FIRST_PARK + home

    postponed = number == 2
    by_day = rng.random(count) < np.take(_DAY_GAMES, (day - 1) % 7)
    games["night"] = postponed | ~(by_day | np.roll(postponed, -1))
    local = where(games["night"], _EVENING, _AFTERNOON) + 15 * rng.integers(0, 3, count)
    games["start"] = local + 60 * np.take(_HOURS_BEHIND_EASTERN, home, mode="wrap")

    indoors = games["indoors"] = talents.domes[home]
    chill = _SPRING_CHILL * (np.abs(day - days[0] - _BREAK_AFTER) / _BREAK_AFTER) ** 2
    outside = MILD_DAY + _SPRING_CHILL / 3 - chill + rng.normal(0, _TEMPERATURE_SPREAD, count)
    games["temperature"] = where(indoors, MILD_DAY, outside.round())
    games["wind"] = where(indoors, 0, rng.normal(0, _WIND_SPREAD, count).round())

    resumes_on = np.append(days, 0)[np.searchsorted(days, day) + 1]
    games["suspended"] = (rng.random(count) < SUSPENSION_CHANCE) & (resumes_on > 0)
    return Calendar(games, postponed, resumes_on)
