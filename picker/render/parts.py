"""A fan's words for each part of a forecast, as `why` lists them."""

# What to say when the part raises the batter's chance, and when it lowers it.
_LABELS = {
    "batter": ("better hitter than most", "weaker hitter than most"),
    "contact": (
        "hits the ball harder than his average shows",
        "makes weaker contact than his average shows",
    ),
    "age": ("young, and likely still improving", "at an age when hitters decline"),
    "park": ("good park for hits", "hard park for hits"),
    "weather": ("weather helps hitters", "weather helps pitchers"),
    "starter": ("easy starter to hit", "hard starter to hit"),
    "starter's stuff": (
        "starter is more hittable than his record shows",
        "starter has better stuff than his record shows",
    ),
    "bullpen": ("easy bullpen to hit", "hard bullpen to hit"),
    "trips": ("more trips to the plate than most", "fewer trips to the plate than most"),
    "calibration": ("such forecasts have run low", "such forecasts have run high"),
}


def part_label(name: str, points: float) -> str:
    """Any other part, such as one from the player's own model, goes by its name."""
    raises, lowers = _LABELS.get(name, (name, name))
    return raises if points >= 0 else lowers
