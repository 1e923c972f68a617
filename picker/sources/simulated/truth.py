"""Each starter's true chance of a hit, summed over every way that his game can go.

The one thing left out is that a pinch-hitter reaches base more or less often than the teammate
he replaces, which is worth about a hundredth of a point to the others.
"""

import numpy as np

from picker.baseball import Floats, GameTables, Outcome, Table, find
from picker.sources.simulated import habits
from picker.sources.simulated.calendar import SUSPENSION_CHANCE, Calendar
from picker.sources.simulated.habits import SLOTS, TRIPS, TURNS
from picker.sources.simulated.talents import FIRST_PLAYER, REGULARS, Talents

_OUTCOMES = np.arange(len(Outcome))
# A pick is a Hit if the first of these happens, and a Pass unless the second does.
_EVENTS = np.array([_OUTCOMES <= Outcome.HOME_RUN, _OUTCOMES <= Outcome.SAC_FLY]).T
_OUTS = np.arange(habits.ENDINGS.max())
_STILL_ON = (habits.ENDINGS.T[:, None] > _OUTS[:, None]) @ habits.ENDING_CHANCES  # by side, outs


def true_chances(talents: Talents, calendar: Calendar, play: GameTables) -> Floats:
    """For each row of `play.lineups`, which holds each side's nine together and in order."""
    leadoff = play.lineups[::REGULARS]
    places = find(calendar.games["game"], leadoff["game"])
    games = calendar.games[places]
    home = (leadoff["team"] == games["home"]).astype(int)
    starters = np.where(home, games["away_pitcher"], games["home_pitcher"]) - FIRST_PLAYER
    batters = play.lineups["batter"].reshape(-1, REGULARS)[:, SLOTS] - FIRST_PLAYER
    conditions = talents.conditions(games, home)
    pitchers = starters[:, None].repeat(len(TURNS), 1), habits.relievers(starters, games["day"])
    chances = np.array([talents.chances(conditions, batters, them) for them in pitchers])

    first = _first_times(chances)
    hit, counted = np.einsum("sbeo,so->esb", first, _STILL_ON[home])
    suspended = SUSPENSION_CHANCE * (calendar.resumes_on[places, None] > 0)
    early_hit = suspended * first[:, :, 0, : habits.OUTS_AT_SUSPENSION].sum(axis=-1)
    true: Floats = ((1 - suspended) * hit + early_hit) / ((1 - suspended) * counted + early_hit)
    return true.ravel()


def _first_times(chances: Table) -> Floats:
    """By side, slot, event and outs: the chance that the event first happens then, game allowing.

    `chances` is by pitcher (starter or bullpen), side, turn and outcome.
    """
    sides = chances.shape[1]
    happens = chances @ _EVENTS
    happens_and_out = chances @ (_EVENTS * habits.OUT_CHANCE[:, None])
    any_out = chances @ habits.OUT_CHANCE
    first = np.zeros((sides, REGULARS, _EVENTS.shape[1], len(_OUTS)))
    waiting = np.zeros((2, *first.shape))  # for each pitcher, the games still without the event
    waiting[0, ..., 0] = 1
    stays = habits.STILL_PITCHING / np.append(1, habits.STILL_PITCHING[:-1])
    for turn, slot, trip in zip(TURNS, SLOTS, TRIPS, strict=True):
        waiting[1] += (1 - stays[turn]) * waiting[0]
        waiting[0] *= stays[turn]
        retired = waiting * any_out[:, :, turn, None, None, None]
        now = waiting[:, :, slot] * happens[:, :, turn, :, None]
        out_as_well = waiting[:, :, slot] * happens_and_out[:, :, turn, :, None]
        first[:, slot] += habits.STILL_BATTING[trip] * now.sum(axis=0)
        waiting[:, :, slot] -= now
        retired[:, :, slot] -= out_as_well
        waiting -= retired
        waiting[..., 1:] += retired[..., :-1]
    return first
