"""A season played out, all its games at once. Sides are in pairs: away, then home."""

from dataclasses import dataclass

import numpy as np

from picker.baseball import (
    DESIGNATED_HITTER,
    LINEUP,
    Contact,
    GameTables,
    Outcome,
    Table,
    blank_appearances,
    where,
)
from picker.sources.simulated import habits
from picker.sources.simulated.calendar import Calendar, draw_calendar
from picker.sources.simulated.habits import SLOTS, TRIPS, TURNS
from picker.sources.simulated.talents import (
    BATTERS,
    FIRST_PLAYER,
    FIRST_TEAM,
    REGULARS,
    ROSTER,
    ROTATION,
    Talents,
)

_POSITIONS = (8, 6, DESIGNATED_HITTER, 3, 9, 5, 7, 2, 4)  # by slot
_RESERVE_STARTS = 0.35  # how often each man on the bench gives a regular a rest
_NEED_OF_REST = np.linspace(1, 3, REGULARS)  # by slot
# The shares of ground balls, line drives and fly balls; the rest are pop-ups.
_FLIGHTS = {
    Outcome.SINGLE: (0.45, 0.45, 0.09),
    Outcome.DOUBLE: (0.12, 0.58, 0.29),
    Outcome.TRIPLE: (0.08, 0.44, 0.48),
    Outcome.HOME_RUN: (0.0, 0.1, 0.9),
    Outcome.OUT: (0.49, 0.13, 0.28),
    Outcome.ERROR: (0.9, 0.04, 0.04),
    Outcome.SAC_FLY: (0.0, 0.15, 0.85),
}
_CALLED, _MISSED, _FOULED = 0.38, 0.27, 0.35  # of strikes, for a pair with the usual strikeouts
_MISSED_THIRD_STRIKES = 0.76
_TWO_STRIKE_FOULS = 0.45  # for each plate appearance that reaches two strikes


@dataclass(frozen=True, eq=False)
class Season:
    calendar: Calendar
    play: GameTables


def play_season(rng: np.random.Generator, talents: Talents, year: int, days: int) -> Season:
    calendar = draw_calendar(rng, talents, year, days)
    games = calendar.games
    teams = np.column_stack([games["away"], games["home"]]).ravel()
    first_player = (teams - FIRST_TEAM) * ROSTER
    starters = first_player + BATTERS + _games_so_far(teams) % ROTATION
    for name, own in (("away", starters[0::2]), ("home", starters[1::2])):
        games[f"{name}_pitcher"], games[f"{name}_throws"] = FIRST_PLAYER + own, talents.throws[own]
    cards = first_player[:, None] + _draw_cards(rng, len(teams))

    lineups = np.zeros((len(teams), REGULARS), LINEUP)
    for name in ("game", "day"):
        lineups[name] = games[name].repeat(2)[:, None]
    lineups["team"], lineups["batter"] = teams[:, None], FIRST_PLAYER + cards[:, :REGULARS]
    lineups["slot"], lineups["position"] = np.arange(REGULARS) + 1, _POSITIONS
    lineups["bats"] = talents.bats[cards[:, :REGULARS]]
    lineups["confirmed"], lineups["start_chance"] = True, 1

    faced = starters[np.arange(len(teams)) ^ 1]
    still_in = rng.random((len(teams), 1)) < habits.STILL_PITCHING
    pitchers = where(still_in, faced[:, None], habits.relievers(faced, games["day"].repeat(2)))
    appearances = _bat(rng, talents, calendar, teams, _draw_batters(rng, cards), pitchers)
    return Season(calendar, GameTables(games, lineups.ravel(), appearances))


def _games_so_far(teams: Table) -> Table:
    order = np.argsort(teams, kind="stable")
    return np.argsort(order) - np.searchsorted(teams[order], teams)


def _draw_cards(rng: np.random.Generator, sides: int) -> Table:
    """Each side's batters: the lineup in order, then the bench."""
    cards = np.tile(np.arange(BATTERS), (sides, 1))
    tired = np.argsort(rng.exponential(1 / _NEED_OF_REST, (sides, REGULARS)), axis=1)
    for reserve, slots in zip(range(REGULARS, BATTERS), tired.T, strict=False):
        swapped = np.flatnonzero(rng.random(sides) < _RESERVE_STARTS)
        cards[swapped, slots[swapped]], cards[swapped, reserve] = reserve, slots[swapped]
    return cards


def _draw_batters(rng: np.random.Generator, cards: Table) -> Table:
    """Who bats in each turn, pinch-hitters included."""
    gone = rng.random((len(cards), REGULARS, 1)) > habits.STILL_BATTING
    reserve = REGULARS - 1 + gone[..., -1].cumsum(axis=1)[:, SLOTS]
    places = where(gone[:, SLOTS, TRIPS] & (reserve < BATTERS), reserve, SLOTS)
    return np.take_along_axis(cards, places, axis=1)


def _draw(rng: np.random.Generator, shares: Table) -> Table:
    """An index along the last axis; one past its end for whatever the shares leave over."""
    left = rng.random(shares.shape[:-1], "f4")
    drawn = np.zeros(left.shape, "i1")
    for share in np.moveaxis(shares, -1, 0):
        left -= share
        drawn += left >= 0
    return drawn


def _bat(
    rng: np.random.Generator,
    talents: Talents,
    calendar: Calendar,
    teams: Table,
    batters: Table,
    pitchers: Table,
) -> Table:
    games = calendar.games
    conditions = talents.conditions(games.repeat(2), np.arange(len(teams)) % 2)
    outcomes = _draw(rng, talents.chances(conditions, batters, pitchers)[..., :-1])
    out = rng.random(outcomes.shape) < habits.OUT_CHANCE[outcomes]
    outs = out.cumsum(axis=1) - out
    limits = rng.choice(habits.ENDINGS, len(games), p=habits.ENDING_CHANCES).reshape(-1, 1)
    side, turn = np.nonzero(outs < limits)
    order = np.argsort((side // 2 * len(TURNS) + outs[side, turn] // 3), kind="stable")
    side, turn = side[order], turn[order]
    game, batter, pitcher = side // 2, batters[side, turn], pitchers[side, turn]

    plays = blank_appearances(len(side))
    resumed = games["suspended"][game] & (outs[side, turn] >= habits.OUTS_AT_SUSPENSION)
    plays["game"], plays["park"] = games["game"][game], games["park"][game]
    plays["day"] = where(resumed, calendar.resumes_on[game], games["day"][game])
    plays["team"], plays["opponent"], plays["home"] = teams[side], teams[side ^ 1], side % 2
    plays["resumed"], plays["inning"] = resumed, outs[side, turn] // 3 + 1
    plays["slot"], plays["outcome"] = SLOTS[turn] + 1, outcomes[side, turn]
    plays["batter"], plays["pitcher"] = FIRST_PLAYER + batter, FIRST_PLAYER + pitcher
    plays["bats"], plays["throws"] = talents.side_used(batter, pitcher), talents.throws[pitcher]
    plays["contact"] = _draw_contact(rng, plays["outcome"])
    strikeouts = talents.batting[:, Outcome.STRIKEOUT], talents.pitching[:, Outcome.STRIKEOUT]
    _draw_pitches(rng, plays, strikeouts[0][batter] * strikeouts[1][pitcher])
    return plays


def _draw_contact(rng: np.random.Generator, outcomes: Table) -> Table:
    shares = np.array([_FLIGHTS.get(outcome, (0, 0, 0)) for outcome in Outcome], "f4")
    flight = Contact.GROUND_BALL + _draw(rng, shares.take(outcomes, axis=0))
    others = where(outcomes == Outcome.SAC_BUNT, Contact.BUNT, Contact.NONE)
    return where(np.isin(outcomes, list(_FLIGHTS)), flight, others)


def _draw_pitches(rng: np.random.Generator, plays: Table, strikeout_factor: Table) -> None:
    """Counts that fit each outcome, with more misses where strikeouts are likelier."""
    outcome, count = plays["outcome"].copy(), len(plays)
    struck_out, walked = outcome == Outcome.STRIKEOUT, outcome == Outcome.WALK
    strikes = where(struck_out, 2, rng.integers(0, 3, count))  # before the last pitch
    balls = where(walked, 3, rng.binomial(3, 0.25 + 0.1 * strikes))
    missed = _MISSED * strikeout_factor
    whiffs = rng.binomial(strikes, missed / (missed + _CALLED + _FOULED))
    called = rng.binomial(strikes - whiffs, _CALLED / (_CALLED + _FOULED))
    fouls = strikes - whiffs - called + (strikes == 2) * rng.poisson(_TWO_STRIKE_FOULS, count)
    swinging = struck_out & (rng.random(count) < _MISSED_THIRD_STRIKES)
    thrown = outcome != Outcome.INTENTIONAL_WALK
    plays["pitches"] = thrown * (balls + whiffs + called + fouls + 1)
    plays["whiffs"] = thrown * (whiffs + swinging)
    plays["called_strikes"] = thrown * (called + (struck_out & ~swinging))
    plays["swings"] = plays["whiffs"] + thrown * fouls + (plays["contact"] != Contact.NONE)
