"""The named inputs of the model's two regressions, one per plate appearance and one per game.

Each is centred, and scaled so that one prior suits all the weights of its regression.
"""

from datetime import date

import numpy as np

from picker.baseball import DESIGNATED_HITTER, Floats, Hand, Table
from picker.forecast.arrays import logit
from picker.forecast.online import Features
from picker.forecast.ratings.batting_order import GameChances
from picker.forecast.ratings.skills import GROUNDER, HOME_RUN
from picker.forecast.ratings.usage import USUAL_AGE, USUAL_TEMPERATURE, UsageFeatures
from picker.forecast.sides import (
    CATCHER,
    SLOTS,
    PlateAppearances,
    Sides,
    batting_left,
    throwing_left,
)

FIRST_BASE, SECOND_BASE, SHORTSTOP, CENTRE_FIELD = 3, 4, 6, 8
FIRST_INNING = 4  # batters
COLDEST, HOTTEST, STRONGEST_WIND = 20, 120, 30  # readings beyond these are typing errors
SEPTEMBER, MIDSUMMER = 244, 180  # days of the year
EXTREME_PARK = 0.12  # log-odds of a hit in a game, which only Coors Field is well past
NORMAL_REST = 5  # days from one start to a pitcher's next


def wind(rows: Table) -> Floats:
    """In tens of miles an hour."""
    return np.asarray(np.clip(rows["wind"].astype(float), -STRONGEST_WIND, STRONGEST_WIND) / 10)


def of_game(sides: Sides, usage: UsageFeatures, batter: Floats) -> dict[str, Features]:
    """The inputs that last all game, under the part of a forecast that each is credited to.

    Slot, position and playing time show what the manager thinks of a batter, which is all that
    is known of a rookie.
    """
    rows, position = sides.rows, sides.rows["position"]
    temperature = np.clip(rows["temperature"], COLDEST, HOTTEST)
    temperature = np.where(np.isnan(temperature), usage.climate, temperature)
    pitchers_slot = np.bincount(sides.own, sides.batting_pitcher * sides.slot)[sides.own]
    middle = (position == SECOND_BASE) | (position == SHORTSTOP) | (position == CENTRE_FIELD)
    return {
        "batter": {
            "slot": (sides.slot - 5) / 6,
            "designated hitter": position == DESIGNATED_HITTER,
            "catcher": position == CATCHER,
            "first baseman": position == FIRST_BASE,
            "up the middle": middle,
            "bats before the pitcher": sides.slot + 1 == pitchers_slot,
            "playing time lately": usage.playing_time - 0.7,
            "playing time this season": usage.season_playing_time - 0.6,
            "experience": np.log(usage.career_starts + 30) / 2 - 2.7,
            "rest": np.log1p(usage.rest) / 2,
            "power squared": batter[:, HOME_RUN] ** 2 - 0.2,  # power has a ceiling
        },
        "park": {"home": rows["home"] - 0.5, "night": rows["night"] - 0.67},
        "weather": {
            "temperature": (temperature - USUAL_TEMPERATURE) / 15,
            "warmer than lately": (temperature - usage.climate) / 30,
            "wind": wind(rows) / 2,
        },
    }


def of_matchup(
    bats: Floats, throws: Floats, relief: Table, batter: Floats, pitcher: Floats
) -> Features:
    return {
        "same hand": 4 * bats * throws,
        "bats left": bats,
        "throws left": throws,
        "reliever": 2 * relief - 0.7,
        # A fly-ball hitter does well against a ground-ball pitcher, and the reverse.
        "both hit the ground": 5 * (batter[:, GROUNDER] * pitcher[:, GROUNDER]),
    }


def of_sequence(number: Table, home: Table) -> Features:
    """Of being the starter's `number`th batter."""
    first = number <= FIRST_INNING
    return {
        "times through the order": number / SLOTS - 1.4,
        "first inning": first,
        "first inning at home": first * (2.0 * home - 1),
        "first batter": 2.0 * (number == 1),
    }


def of_appearances(
    played: PlateAppearances, game: dict[str, Features], batter: Floats, pitcher: Floats
) -> Features:
    """All the inputs above, for plate appearances that took place."""
    rows, starter = played.rows, played.starter
    bats, throws = batting_left(rows["bats"]), throwing_left(rows["throws"])
    sequence = of_sequence(played.number, rows["home"])
    return {
        **{name: column[starter] * ~played.substitute for name, column in game["batter"].items()},
        **{name: column[starter] for name, column in {**game["park"], **game["weather"]}.items()},
        **of_matchup(bats, throws, played.relief, batter, pitcher),
        **{name: column * ~played.relief for name, column in sequence.items()},
        "substitute": played.substitute,
    }


def of_adjustment(
    day: date, sides: Sides, usage: UsageFeatures, game: GameChances, park: Floats
) -> dict[str, Features]:
    """The final regression's inputs, by the part of a forecast that each is credited to.

    They are what the ratings and the sum through the batting order leave out. `park` is what the
    park adds to the log-odds of a hit in the game.
    """
    rows, ones = sides.rows, np.ones(len(sides.rows))
    day_of_year = day.timetuple().tm_yday
    strength, slot = (logit(game.p) - 0.6) / 0.2, (sides.slot - 5) / 2.6
    trips = {
        "intercept": 4 * ones,
        "strength": strength,
        "slot": slot,
        "strength by slot": strength * slot / 2,
        "bats ninth": 3.0 * (sides.slot == 9),
        "time of year": ones * (day_of_year - MIDSUMMER) / 55,
        "September": ones * (day_of_year >= SEPTEMBER) * 2.5,  # larger benches, less at stake
        "rest": 2 * np.log1p(usage.rest),  # just back from an injury, he leaves early
        "lifted against this hand": 25 * (usage.lost_trips - usage.lost_trips_overall),
        "extra trips": 15 * usage.extra_trips,
        "experience": np.log(usage.career_starts + 30) - 5.5,
        "same hand": 2.0 * (rows["bats"] == rows["throws"]) * (rows["bats"] != Hand.UNKNOWN) - 0.8,
        "bats left": 2.0 * (rows["bats"] == Hand.LEFT) - 0.6,
        "starter's pitch count": (usage.starter_pitches - 4 * usage.depth) / 6,
        "starter on normal rest": 2.0 * (usage.starter_rest <= NORMAL_REST) - 0.8,
        "opposing lineup": game.opposing_on_base / 0.02,
    }
    return {
        "trips": trips,
        # Ratings lag behind a young batter's rise and an old one's decline.
        "age": {"age": (usage.age - USUAL_AGE) / 2.5},
        # Colorado's batters gain more from their park than its visitors do.
        "park": {"home in an extreme park": 40 * np.maximum(park - EXTREME_PARK, 0) * rows["home"]},
    }
