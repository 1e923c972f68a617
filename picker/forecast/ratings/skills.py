"""A plate appearance as a chain of yes-or-no outcomes, each of which is rated as a skill."""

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
GROUNDER, HOME_RUN, DECISIVE = 2, 4, 7
USUAL = logit(np.array(list(SKILLS.values())))
POP_UP_HITS = 0.02


def tally(appearances: Table) -> tuple[Floats, Floats]:
    """The successes and the tries of each skill in each plate appearance."""
    outcome, contact = appearances["outcome"], appearances["contact"]
    hit, home_run = outcome <= Outcome.HOME_RUN, outcome == Outcome.HOME_RUN
    strikeout, walk = outcome == Outcome.STRIKEOUT, outcome >= Outcome.SAC_BUNT
    batted = ~strikeout & ~walk
    grounder = batted & ~home_run & ((contact == Contact.GROUND_BALL) | (contact == Contact.BUNT))
    pop_up = batted & ~home_run & (contact == Contact.POP_UP)
    outfield = batted & ~grounder & ~pop_up
    in_park = outfield & ~home_run
    successes, tries = np.array(
        [
            (strikeout, np.ones_like(hit)),
            (walk, ~strikeout),
            (grounder, batted),
            (pop_up, batted & ~grounder),
            (home_run, outfield),
            (hit, grounder),
            (hit, in_park),
            (outcome != Outcome.SINGLE, in_park & hit),
            (appearances["swings"], appearances["pitches"]),
            (appearances["whiffs"], appearances["swings"]),
        ],
        float,
    ).transpose(1, 2, 0)
    return np.minimum(successes, tries), tries


def hit_and_walk(log_odds: Floats) -> tuple[Floats, Floats]:
    """The chance of each in one plate appearance. Skills run along the last axis."""
    chances = expit(np.moveaxis(log_odds[..., :DECISIVE], -1, 0).copy())
    strikeout, walk, grounder, pop_up, home_run, ground_hit, air_hit = chances
    in_air = pop_up * POP_UP_HITS + (1 - pop_up) * (home_run + (1 - home_run) * air_hit)
    batted = grounder * ground_hit + (1 - grounder) * in_air
    return (1 - strikeout) * (1 - walk) * batted, (1 - strikeout) * walk
