"""An independent reading of a played season: shares no code with picker.

It turns the stand-in's clock to the moment of each tally or message, and asks what was true then.
"""

from datetime import date, datetime, timedelta
from statistics import mean


def listing(standin, day, game_pk):
    schedule = standin.get(f"/api/v1/schedule?sportId=1&date={day}&hydrate=lineups")
    games = [game for listed in schedule["dates"] for game in listed["games"]]
    return next((game for game in games if game["gamePk"] == game_pk), None)


def contest_result(standin, day, game_pk, batter):
    """As the contest has it at 08:00 Eastern the next morning."""
    standin.control(now=f"{date.fromisoformat(day) + timedelta(days=1)}T08:00:00-04:00")
    game = listing(standin, day, game_pk)
    if game is None or game["status"]["codedGameState"] in "DC" or "resumedFrom" in game:
        return "pass"
    box = standin.get(f"/api/v1/game/{game_pk}/boxscore")
    lines = [
        side["players"].get(f"ID{batter}", {}).get("stats", {}).get("batting", {})
        for side in box["teams"].values()
    ]
    if any(line.get("hits") for line in lines):
        return "hit"
    tried = any(line.get("atBats") or line.get("sacFlies") for line in lines)
    return "no_hit" if tried and game["status"]["codedGameState"] in "FO" else "pass"


def disagreements(standin, history):
    """Each grade or streak in `picker history --json` that the box scores do not bear out."""
    wrong, streak, saver = [], 0, True
    for day in history:
        picks = day["picks"]
        truth = [contest_result(standin, day["date"], p["game_pk"], p["batter_id"]) for p in picks]
        if "no_hit" not in truth:
            streak += truth.count("hit")
        elif saver and 10 <= streak <= 15:
            saver = False
        else:
            streak = 0
        stated = [pick["result"] for pick in picks], day["streak"]
        if stated != (truth, streak):
            wrong.append(f"{day['date']}: picker has {stated}, the box scores {(truth, streak)}")
    return wrong


def is_unlocked(standin, day, game_pk, moment, or_off=False):
    """Whether a pick on it can be entered or, with `or_off`, still be replaced."""
    standin.control(now=moment.isoformat())
    game = listing(standin, day, game_pk)
    if game is None:
        return or_off
    if game["status"]["codedGameState"] not in "SP" + "DC" * or_off or "resumedFrom" in game:
        return False
    return moment < lock(game)


def lock(game):
    return datetime.fromisoformat(game["gameDate"]) - timedelta(minutes=5)


def is_unable_to_play(proxy, day, game_pk, batter, team, moment):
    """Whether MLB then showed his game as off, or him as injured or out of a posted lineup."""
    proxy.control(now=moment.isoformat())
    game = listing(proxy, day, game_pk)
    if game is None or game["status"]["codedGameState"] in "DC" or proxy.is_injured(batter):
        return True
    side = "home" if game["teams"]["home"]["team"]["id"] == team else "away"
    lineup = game.get("lineups", {}).get(f"{side}Players")
    is_hindsight = moment <= proxy.scratched.get(game_pk, moment - timedelta.resolution)
    return bool(lineup) and not is_hindsight and batter not in [each["id"] for each in lineup]


def game_days(standin, first, last):
    """The days on which some game was begun."""
    standin.control(now=f"{last + timedelta(days=1)}T12:00:00-04:00")
    query = f"sportId=1&gameType=R&startDate={first}&endDate={last}"
    return [
        listed["date"]
        for listed in standin.get(f"/api/v1/schedule?{query}")["dates"]
        if any(
            g["status"]["codedGameState"] in "FU" and "resumedFrom" not in g
            for g in listed["games"]
        )
    ]


def record(history):
    picks = [pick for day in history for pick in day["picks"]]
    settled = [pick for pick in picks if pick["result"] in ("hit", "no_hit")]
    hits = sum(pick["result"] == "hit" for pick in settled)
    actions = [day["action"] for day in history]
    doubles, singles, passed = map(actions.count, ("double", "single", "pass"))
    if not settled:
        return f"{len(history)} days, with no pick settled."
    stated = mean(pick["p"] for pick in settled if pick["p"])
    return (
        f"{len(history)} days: {doubles} doubles, {singles} singles, {passed} passed. "
        f"{hits} of {len(settled)} picks hit ({hits / len(settled):.1%}; stated {stated:.1%}), "
        f"{len(picks) - len(settled)} were Passes. Best streak {max(d['streak'] for d in history)}."
    )
