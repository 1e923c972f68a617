"""The plays in a game's feed, read into plate appearances as Retrosheet would have them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from math import nan

import numpy as np

from picker.baseball import APPEARANCE, TRACKING, Contact, Hand, Outcome, Player, Table
from picker.sources.mlb.box import Batter
from picker.sources.mlb.fields import Json, moment, read_hand, whole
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
    return any(str(_event(play)).startswith("os_ruling_pending") for play in plays)


def _event(play: Json) -> Json:
    return play.get("result", {}).get("eventType")


def completed(plays: Sequence[Json]) -> list[Json]:
    """The plate appearances: not the batter still up, nor an inning that a runner ended."""
    return [play for play in plays if play["about"]["isComplete"] and _event(play) in _OUTCOMES]


def _pitches(play: Json) -> list[Json]:
    return [event for event in play.get("playEvents", ()) if event.get("isPitch")]


def decided_at(play: Json) -> datetime:
    """By its last pitch, as a plate appearance can begin before a suspension and end after it."""
    times = [pitch["startTime"] for pitch in _pitches(play)[-1:] if "startTime" in pitch]
    return max(map(moment, [play["about"]["startTime"], *times]))


def read_appearances(
    plays: Sequence[Json], sides: Sequence[list[Batter]], players: Mapping[int, Player]
) -> Table:
    """From `completed` plays and each side's batters, away first. The caller fills in the game."""
    slots = [{batter.id: batter.slot for batter in batters} for batters in sides]
    rows, calls = [], []
    for play in plays:
        about, matchup, pitches = play["about"], play["matchup"], _pitches(play)
        home = {True: 0, False: 1}[about["isTopInning"]]
        batter, outcome = whole(matchup["batter"]["id"]), _OUTCOMES[_event(play)]
        throws = min(read_hand(matchup, "pitchHand"), Hand.RIGHT)
        where = (home, whole(about["inning"], highest=99), slots[home][batter])
        who = (batter, whole(matchup["pitcher"]["id"]))
        hands = (side_used(read_hand(matchup, "batSide"), throws), throws)
        rows.append(
            (*where, *who, *hands, outcome, _contact(outcome, pitches), *_tracking(pitches))
        )
        calls.append("".join(map(_call, pitches)))
    appearances = np.zeros(len(rows), APPEARANCE)
    appearances[[*_COLUMNS, *TRACKING]] = rows or np.zeros(0)
    count_pitches(appearances, calls)
    for home, batters in enumerate(sides):
        _charge_strikeouts(appearances, bool(home), batters, players)
    return appearances


def _call(pitch: Json) -> str:
    return _CALLS.get(pitch.get("details", {}).get("call", {}).get("code"), "U")


def _contact(outcome: Outcome, pitches: Sequence[Json]) -> Contact:
    if outcome is Outcome.SAC_BUNT:
        return Contact.BUNT
    if not pitches or (outcome >= Outcome.STRIKEOUT and outcome is not Outcome.SAC_FLY):
        return Contact.NONE
    return _TRAJECTORIES.get(pitches[-1].get("hitData", {}).get("trajectory"), Contact.NONE)


def _tracking(pitches: Sequence[Json]) -> tuple[float, float, float]:
    last = pitches[-1] if pitches else None
    fastball = _at(last, "details", "type", "code") in _FASTBALLS
    return (
        _measured(_at(last, "hitData", "launchSpeed"), 1, 125),
        _measured(_at(last, "hitData", "launchAngle"), -90, 90),
        _measured(_at(last, "pitchData", "startSpeed"), 60, 110) if fastball else nan,
    )


def _at(value: Json, *keys: str) -> Json:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _measured(value: Json, lowest: float, highest: float) -> float:
    return value if type(value) in (int, float) and lowest <= value <= highest else nan


def _charge_strikeouts(
    appearances: Table, home: bool, batters: list[Batter], players: Mapping[int, Player]
) -> None:
    """Plays name whoever struck out, but the box score charges a batter who left at two strikes."""

    def turns(batter: Batter) -> Table:
        return np.flatnonzero((appearances["batter"] == batter.id) & (appearances["home"] == home))

    for left, entered in pairwise(batters):
        if left.slot != entered.slot or len(turns(left)) >= left.line.plate_appearances:
            continue
        if len(his := turns(entered)) > entered.line.plate_appearances:
            first = appearances[his[0]]
            if first["outcome"] == Outcome.STRIKEOUT:
                bats = players[left.id].bats if left.id in players else Hand.UNKNOWN
                first["batter"], first["bats"] = left.id, side_used(bats, first["throws"])
