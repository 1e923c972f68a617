"""The plays in a game's feed, read into plate appearances as Retrosheet would have them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from math import nan

import numpy as np

from picker.baseball import APPEARANCE, TRACKING, Contact, Hand, Outcome, Player, Table
from picker.sources.mlb.box import BoxBatter
from picker.sources.mlb.fields import (
    LINEUP_SIZE,
    Json,
    at,
    items,
    moment,
    read_hand,
    readable,
    whole,
)
from picker.sources.retrosheet.notation import count_pitches, side_used

_OUTCOMES = {
    event: outcome
    for outcome, events in {
        Outcome.SINGLE: "single",
        Outcome.DOUBLE: "double",
        Outcome.TRIPLE: "triple",
        Outcome.HOME_RUN: "home_run",
        Outcome.OUT: """field_out force_out fielders_choice fielders_choice_out double_play
            triple_play grounded_into_double_play grounded_into_triple_play batter_interference
            fan_interference""",
        Outcome.ERROR: "field_error",
        Outcome.STRIKEOUT: "strikeout strike_out strikeout_double_play strikeout_triple_play",
        Outcome.SAC_FLY: "sac_fly sac_fly_double_play",
        Outcome.SAC_BUNT: "sac_bunt sac_bunt_double_play",
        Outcome.WALK: "walk",
        Outcome.INTENTIONAL_WALK: "intent_walk",
        Outcome.HIT_BY_PITCH: "hit_by_pitch",
        Outcome.INTERFERENCE: "catcher_interf",
    }.items()
    for event in events.split()
}
_TRAJECTORIES = {
    "ground_ball": Contact.GROUND_BALL,
    "line_drive": Contact.LINE_DRIVE,
    "fly_ball": Contact.FLY_BALL,
    "popup": Contact.POP_UP,
    "bunt_grounder": Contact.BUNT,
    "bunt_line_drive": Contact.BUNT,
    "bunt_popup": Contact.BUNT,
}
# MLB's pitch calls in Retrosheet's letters. U, a pitch of unknown kind, stands for any other.
_CALLS = {call: call for call in "BCFHIKLMOPQRSTXY"} | {"*B": "B", "W": "S", "D": "X", "E": "X"}
_COLUMNS = ["home", "inning", "slot", "batter", "pitcher", "bats", "throws", "outcome", "contact"]
_FASTBALLS = ("FF", "SI", "FT")  # four-seamer, sinker, and the sinker's former code


def ruling_pending(plays: Sequence[Json]) -> bool:
    return any(_event(play).startswith("os_ruling_pending") for play in plays)


def _event(play: Json) -> str:
    return str(at(play, "result", "eventType"))


def completed(plays: Sequence[Json]) -> list[Json]:
    """The plate appearances that can be read: not the batter still up, nor a runner's out."""
    return readable(_checked, (play for play in plays if _event(play) in _OUTCOMES))


def _checked(play: Json) -> Json:
    about = play["about"]
    if not about["isComplete"] or type(about["isTopInning"]) is not bool:
        raise ValueError("not a finished plate appearance")
    whole(about["inning"], highest=99)
    for role in ("batter", "pitcher"):
        whole(play["matchup"][role]["id"])
    return play


def _pitches(play: Json) -> list[Json]:
    return [event for event in items(play.get("playEvents")) if at(event, "isPitch")]


def decided_at(play: Json) -> datetime:
    """By its last pitch, as a plate appearance can begin before a suspension and end after it."""
    times = [at(each, "startTime") for each in (play["about"], *_pitches(play)[-1:])]
    return max(readable(moment, times))


def read_appearances(
    plays: Sequence[Json], sides: Sequence[list[BoxBatter]], players: Mapping[int, Player]
) -> Table:
    """From `completed` plays and each side's batters, away first. The caller fills in the game."""
    slots = [{batter.id: batter.slot for batter in batters} for batters in sides]
    rows, calls, slot = [], [], [0, 0]
    for play in plays:
        about, matchup, pitches = play["about"], play["matchup"], _pitches(play)
        home = not about["isTopInning"]
        batter, outcome = matchup["batter"]["id"], _OUTCOMES[_event(play)]
        slot[home] = slots[home].get(batter) or slot[home] % LINEUP_SIZE + 1
        throws = min(read_hand(matchup, "pitchHand"), Hand.RIGHT)
        who = (home, about["inning"], slot[home], batter, matchup["pitcher"]["id"])
        hands = (side_used(read_hand(matchup, "batSide"), throws), throws)
        rows.append((*who, *hands, outcome, _contact(outcome, pitches), *_tracking(pitches)))
        calls.append("".join(map(_call, pitches)))
    appearances = np.zeros(len(rows), APPEARANCE)
    appearances[[*_COLUMNS, *TRACKING]] = rows or np.zeros(0)
    count_pitches(appearances, calls)
    for side, batters in enumerate(sides):
        _charge_strikeouts(appearances, bool(side), batters, players)
    return appearances


def _call(pitch: Json) -> str:
    return _CALLS.get(str(at(pitch, "details", "call", "code")), "U")


def _contact(outcome: Outcome, pitches: Sequence[Json]) -> Contact:
    if outcome is Outcome.SAC_BUNT:
        return Contact.BUNT
    if not pitches or (outcome >= Outcome.STRIKEOUT and outcome is not Outcome.SAC_FLY):
        return Contact.NONE
    return _TRAJECTORIES.get(str(at(pitches[-1], "hitData", "trajectory")), Contact.NONE)


def _tracking(pitches: Sequence[Json]) -> tuple[float, float, float]:
    last = pitches[-1] if pitches else None
    fastball = at(last, "details", "type", "code") in _FASTBALLS
    return (
        _measured(at(last, "hitData", "launchSpeed"), 1, 125),
        _measured(at(last, "hitData", "launchAngle"), -90, 90),
        _measured(at(last, "pitchData", "startSpeed"), 60, 110) if fastball else nan,
    )


def _measured(value: Json, lowest: float, highest: float) -> float:
    return value if type(value) in (int, float) and lowest <= value <= highest else nan


def _charge_strikeouts(
    appearances: Table, home: bool, batters: list[BoxBatter], players: Mapping[int, Player]
) -> None:
    """Plays name whoever struck out, but the box score charges a batter who left at two strikes."""

    def turns(batter: BoxBatter) -> Table:
        return np.flatnonzero((appearances["batter"] == batter.id) & (appearances["home"] == home))

    for left, entered in pairwise(batters):
        if left.slot != entered.slot or not left.line or not entered.line:
            continue
        if len(turns(left)) >= left.line.plate_appearances:
            continue
        if len(his := turns(entered)) > entered.line.plate_appearances:
            first = appearances[his[0]]
            if first["outcome"] == Outcome.STRIKEOUT:
                bats = players[left.id].bats if left.id in players else Hand.UNKNOWN
                first["batter"], first["bats"] = left.id, side_used(bats, first["throws"])
