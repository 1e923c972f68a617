"""A plate appearance as a chain of yes-or-no outcomes, each of which is rated as a skill."""

from itertools import product

import numpy as np

from picker.baseball import Contact, Floats, Outcome, Table
from picker.forecast.arrays import expit, logit

# The league's usual rates. The last three do not enter the chance of a hit, but they are learned
# quickly and are correlated with those that do.
SKILLS = {
    "strikeout": 0.215,  # of plate appearances
    "walk": 0.126,  # of the rest; includes hit batters and sacrifice bunts
    "grounder": 0.442,  # of batted balls
    "pop-up": 0.129,  # of those in the air
    "home run": 0.100,  # of those that reach the outfield
    "ground hit": 0.249,  # of grounders
    "air hit": 0.397,  # of outfield balls that stay in the park
    "extra bases": 0.367,  # of air hits
    "swing": 0.469,  # of pitches
    "whiff": 0.244,  # of swings
}
GROUNDER, HOME_RUN, SWING, WHIFF = map(
    list(SKILLS).index, ("grounder", "home run", "swing", "whiff")
)
DECISIVE = list(SKILLS).index("extra bases")  # the number that enter the chance of a hit
USUAL = logit(np.array(list(SKILLS.values())))
POP_UP_HITS = 0.02
USUAL_TRIPS = 4.1


def _count(outcome: Outcome, contact: Contact) -> list[tuple[bool, bool]]:
    """Whether such a plate appearance is a success at each skill up to `swing`, and a try."""
    hit, home_run = outcome <= Outcome.HOME_RUN, outcome == Outcome.HOME_RUN
    strikeout, walk = outcome == Outcome.STRIKEOUT, outcome >= Outcome.SAC_BUNT
    batted = not (strikeout or walk)
    grounder = batted and not home_run and contact in (Contact.GROUND_BALL, Contact.BUNT)
    pop_up = batted and not home_run and contact == Contact.POP_UP
    outfield = batted and not (grounder or pop_up)
    in_park = outfield and not home_run
    return [
        (strikeout, True),
        (walk, not strikeout),
        (grounder, batted),
        (pop_up, batted and not grounder),
        (home_run, outfield),
        (hit and grounder, grounder),
        (hit and in_park, in_park),
        (hit and in_park and outcome != Outcome.SINGLE, hit and in_park),
    ]


_COUNTS = np.zeros((2, len(Outcome) * len(Contact), len(SKILLS)))
_COUNTS[..., :SWING] = np.transpose(
    [_count(*kind) for kind in product(Outcome, Contact)], (2, 0, 1)
)


def tally(appearances: Table) -> tuple[Floats, Floats]:
    """The successes and the tries of each skill in each plate appearance."""
    kind = appearances["outcome"].astype(np.intp) * len(Contact) + appearances["contact"]
    successes, tries = _COUNTS.take(kind, axis=1)
    pitches, swings = appearances["pitches"], appearances["swings"]
    successes[:, SWING], tries[:, SWING] = np.minimum(swings, pitches), pitches
    successes[:, WHIFF], tries[:, WHIFF] = np.minimum(appearances["whiffs"], swings), swings
    return successes, tries


def hit_and_walk(log_odds: Floats) -> tuple[Floats, Floats]:
    """The chance of each in one plate appearance. Skills run along the last axis."""
    chances = expit(log_odds[..., :DECISIVE]).transpose(-1, *range(log_odds.ndim - 1))
    strikeout, walk, grounder, pop_up, home_run, ground_hit, air_hit = chances
    in_air = pop_up * POP_UP_HITS + (1 - pop_up) * (home_run + (1 - home_run) * air_hit)
    batted = grounder * ground_hit + (1 - grounder) * in_air
    return (1 - strikeout) * (1 - walk) * batted, (1 - strikeout) * walk


def game_log_odds(log_odds: Floats) -> Floats:
    """Of a hit in a game with the usual number of trips."""
    return logit(1 - (1 - hit_and_walk(log_odds)[0]) ** USUAL_TRIPS)


# The derivative of that by each skill, for an average batter.
SLOPES = (game_log_odds(USUAL + 0.01 * np.eye(len(SKILLS))) - game_log_odds(USUAL[None])) / 0.01
