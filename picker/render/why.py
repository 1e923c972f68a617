"""The words for the baseball behind a batter's chance, on the terminal, the page and the phone."""

from collections.abc import Sequence
from datetime import tzinfo
from itertools import groupby

from picker.app.stats import Line, Pitching
from picker.app.why import Conditions, Why
from picker.render import format as fmt
from picker.render.notes import sentence_of, sentences_of
from picker.render.parts import part_label
lazy from picker.render.terminal import plain, say, show_table

POINTS_PER_MARK = 0.5
LONGEST_BAR = 24
SMALL_SAMPLE = 150  # plate appearances; with fewer, last season is worth a look too
AVERAGE_BATTER = "an average batter in a lineup"
# For a table of two batters, whom one part may move in opposite directions.
PART_NAMES = {
    "batter": "his hitting",
    "contact": "how hard he hits the ball",
    "age": "his age",
    "park": "park and home field",
    "starter": "opposing starter",
    "starter's stuff": "the starter's fastball and contact",
    "bullpen": "opposing bullpen",
    "trips": "trips to the plate",
    "calibration": "how such forecasts have run",
}
_HANDS = {"L": "left", "R": "right", "S": "both ways"}
_NONE = "no games yet"


def _ordinal(number: int) -> str:
    suffixes = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


def _decimal(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.3f}".removeprefix("0")


def _hitting(line: Line) -> str:
    """Such as ".312 (150-for-481)"."""
    if not line.at_bats:
        return "no at-bats"
    return f"{_decimal(line.average)} ({line.hits}-for-{line.at_bats})"


def _season(line: Line) -> str:
    if not line.plate_appearances:
        return _NONE
    slash = "/".join(map(_decimal, (line.average, line.on_base, line.slugging)))
    return f"{slash}, {line.hits}-for-{line.at_bats}, {line.home_runs} HR"


def _allowed(line: Line) -> str:
    if not line.plate_appearances:
        return _NONE
    rates = f"{fmt.percent(line.hit_rate)} hits, {fmt.percent(line.strikeout_rate)} strikeouts"
    return f"{rates} ({fmt.count(line.plate_appearances, 'batter')})"


def _years(years: Sequence[int]) -> str:
    """Such as "2016-2019 and 2021"."""
    runs = [[y for _, y in run] for _, run in groupby(enumerate(years), lambda x: x[1] - x[0])]
    return fmt.listed([f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in runs])


def _games_with_hit(view: Why) -> str:
    batting, games = view.batting, view.batting.season.games
    streak = f", {batting.hitting_streak} in a row" * (batting.hitting_streak > 1)
    return f"{batting.games_with_hit / games:.0%} ({batting.games_with_hit} of {games}){streak}"


def _against_hand(view: Why) -> str:
    now, before = view.batting.against_hand, view.batting.against_hand_last_season
    if now is None or before is None:
        return "hand not known"
    text = f"{_hitting(now)} v {view.batter.throws}HP"
    if now.plate_appearances < SMALL_SAMPLE and before.at_bats:
        text += f"; {_hitting(before)} in {view.date.year - 1}"
    return text


def _against_starter(view: Why) -> str:
    if view.against_starter is None:
        return "starter not named"
    line, seasons = view.against_starter
    if not seasons:
        return "no games stored"
    if not line.plate_appearances:
        return f"never faced him in {_years(seasons)}"
    counts = {"HR": line.home_runs, "BB": line.walks, "K": line.strikeouts}
    extras = "".join(f", {number} {name}" for name, number in counts.items() if number)
    return f"{line.hits}-for-{line.at_bats}{extras} in {_years(seasons)}"


def _slot(view: Why) -> str:
    batter = view.batter
    slot = _ordinal(batter.slot or 0)
    if batter.lineup_posted:
        return f"{slot}, lineup posted"
    return f"{slot} expected, {batter.start_chance:.0%} to start"


def _usual_slot(view: Why) -> str:
    batting = view.batting
    if batting.usual_slot is None:
        return "no starts stored"
    starts = f"{batting.starts_in_slot} of his last {fmt.count(batting.recent_starts, 'start')}"
    return f"{_ordinal(batting.usual_slot)}, in {starts}"


def _starter(view: Why) -> str:
    batter = view.batter
    hand = f" ({batter.throws}HP)" if batter.throws else ""
    return f"{batter.starter}{hand}" if batter.starter else "not named"


def _usual_start(pitching: Pitching) -> str:
    if (usual := pitching.usual_start) is None:
        return "no starts stored"
    pitches = f", {usual.pitches} pitches" if usual.pitches else ""
    faced = fmt.count(usual.batters_faced, "batter")
    return f"into the {_ordinal(usual.last_inning)} inning: {faced}{pitches}"


def _weather(conditions: Conditions) -> str:
    temperature = "" if conditions.temperature is None else f"{conditions.temperature:.0f} F"
    sky = "under a dome" if conditions.sky == "Dome" else (conditions.sky or "").lower()
    speed, _, direction = (conditions.wind or "").partition(", ")
    direction = " ".join(w if w.isupper() else w.lower() for w in direction.split())
    wind = "no wind" if speed == "0 mph" else f"wind {speed} {direction.removeprefix('none')}"
    parts = [temperature, sky, wind.strip() if speed and not conditions.indoors else ""]
    return ", ".join(filter(None, parts)) or "not posted"


def _earlier(pitching: Pitching | None) -> bool:
    return bool(
        pitching
        and pitching.season.plate_appearances < SMALL_SAMPLE
        and pitching.last_season.plate_appearances
    )


def facts(view: Why) -> dict[str, dict[str, str | None]]:
    """By heading and label. Every batter has the same labels; None means not worth showing."""
    batting, starter, bullpen, year = view.batting, view.starter, view.bullpen, view.date.year
    games = batting.season.games
    return {
        "Batting": {
            "Bats": _HANDS.get(view.bats or ""),
            f"{year} AVG/OBP/SLG": _season(batting.season),
            f"{year - 1} AVG/OBP/SLG": (
                _season(batting.last_season) if batting.last_season.games else None
            ),
            "Last 7 games": _hitting(batting.last_7) if games >= 7 else None,
            "Last 15 games": _hitting(batting.last_15) if games >= 15 else None,
            "Games with a hit": _games_with_hit(view) if games else None,
            "Against this hand": _against_hand(view),
            "Against this starter": _against_starter(view),
            "Batting order": _slot(view),
            "Usual slot": _usual_slot(view),
            "Trips to the plate": f"{view.trips:.1f} expected",
        },
        "Pitching he faces": {
            "Starter": _starter(view),
            f"Starter in {year}": _allowed(starter.season) if starter else None,
            f"Starter in {year - 1}": (
                _allowed(starter.last_season) if starter and _earlier(starter) else None
            ),
            "His usual start": _usual_start(starter) if starter else None,
            f"Bullpen in {year}": _allowed(bullpen.season),
            f"Bullpen in {year - 1}": _allowed(bullpen.last_season) if _earlier(bullpen) else None,
            "League average": _allowed(view.league).split(" (")[0] if view.league.games else None,
        },
        "Conditions": {"Park": view.conditions.park, "Weather": _weather(view.conditions)},
    }


def rain_warning(view: Why) -> str:
    if not view.conditions.rain:
        return ""
    return (
        f"{(view.conditions.sky or '').capitalize()} at {view.batter.name}'s game: "
        "it may be put off, or cut short before he has had all his trips."
    )


def warnings(views: Sequence[Why]) -> list[str]:
    each = (text for view in views for text in (rain_warning(view), *sentences_of(view.warnings)))
    return list(dict.fromkeys(filter(None, each)))


def points(change: float) -> str:
    return f"{100 * change:+z.1f}"


def parts(view: Why) -> list[tuple[str, float]]:
    """What moved his chance, in a fan's words, less any part that rounds to nothing."""
    return [
        (part_label(name, change), change)
        for name, change in view.contributions.items()
        if round(change, 3)
    ]


def track_record(view: Why) -> str:
    if not view.came_true:
        return "No past forecast of this size has been graded yet."
    rates = (
        f"{track.hits / track.forecasts:.1%} of {track.forecasts:,} in "
        f"{track.source if track.source.startswith('your') else 'a ' + track.source}"
        for track in view.came_true
    )
    near = f"Past forecasts within a point of {fmt.percent(view.batter.p)}"
    return f"{near} came true: {'; '.join(rates)}."


def _chance(view: Why) -> str:
    return f"{fmt.name_with_game(view.batter)}: {fmt.percent(view.batter.p)} to get a hit"


def _game(view: Why, zone: tzinfo | None) -> str:
    return f"{fmt.matchup(view.batter)}, locks at {fmt.time_of_day(view.batter.locks_at, zone)}"


def why_lines(views: Sequence[Why], zone: tzinfo | None) -> list[str]:
    """For a phone: four lines about each batter, with an empty line between two batters."""
    lines: list[str] = []
    for view in views:
        lines += [""] * bool(lines) + _four_lines(view, zone)
    return lines


def _four_lines(view: Why, zone: tzinfo | None) -> list[str]:
    batting, year = view.batting, view.date.year
    hitting = [f"{_hitting(batting.season)} in {year}"]
    if batting.season.games >= 15:
        hitting.append(f"{_decimal(batting.last_15.average)} in his last 15 games")
        hitting.append(f"a hit in {batting.games_with_hit / batting.season.games:.0%} of games")
    elif batting.last_season.at_bats:
        hitting.append(f"{_hitting(batting.last_season)} in {year - 1}")
    missing = f" ({fmt.count(view.missing_games, 'game')} not stored)" * bool(view.missing_games)

    faces = f"Faces {_starter(view)}" if view.starter else "The starter is not named"
    if view.starter and view.against_starter:
        line = view.starter.last_season if _earlier(view.starter) else view.starter.season
        if line.plate_appearances:
            when = year - _earlier(view.starter)
            league = f" (league {fmt.percent(view.league.hit_rate, 0)})"
            faces += f", hit by {fmt.percent(line.hit_rate, 0)} of batters in {when}{league}"
        faces += f". Against him: {_against_starter(view)}"
    rain = f" {(view.conditions.sky or '').capitalize()} at the park." * view.conditions.rain

    largest = sorted(parts(view), key=lambda part: -abs(part[1]))[:3]
    moved = ", ".join(f"{label} {points(change)}" for label, change in largest)
    return [
        f"{_chance(view)}. {_game(view, zone)}. Bats {_slot(view)}.",
        f"Hitting {', '.join(hitting)}{missing}.",
        fmt.sentence(faces) + rain,
        f"An average batter has {fmt.percent(view.average, 0)}. What moves his, in points: {moved}."
        if moved
        else track_record(view),
    ]


def show_whys(views: Sequence[Why], zone: tzinfo | None) -> None:
    for view in views:
        rank = f"number {view.rank} of {view.of} on {fmt.day_name(view.date)}"
        say(f"{_chance(view)}, {rank}", "bold")
        say(fmt.sentence(_game(view, zone)))
    for warning in warnings(views):
        say(warning, "yellow")
    names = [fmt.name_with_game(view.batter) for view in views]
    say()
    show_table(("Before this game", *names), _fact_rows(views))
    if all(view.average is not None for view in views):
        say()
        if len(views) == 1:
            _show_parts(views[0])
        else:
            _compare_parts(views, names)
    say()
    say(sentence_of(views[0].weights))
    for view in views:
        say(track_record(view))


def _fact_rows(views: Sequence[Why]) -> list[Sequence[object]]:
    each = [facts(view) for view in views]
    rows: list[Sequence[object]] = []
    for heading, labels in each[0].items():
        rows += [()] * bool(rows)
        for label in labels:
            if any(cells := [one[heading][label] for one in each]):
                rows.append((label, *(cell or "-" for cell in cells)))
    return rows


def _show_parts(view: Why) -> None:
    rows: list[Sequence[object]] = [(AVERAGE_BATTER, fmt.percent(view.average))]
    for label, change in parts(view):
        marks = min(round(abs(100 * change) / POINTS_PER_MARK), LONGEST_BAR)
        bar = plain("+" * marks, "blue") if change > 0 else plain("-" * marks, "dark_orange")
        rows.append((label, points(change), bar))
    rows.append(("his chance", fmt.percent(view.batter.p)))
    show_table(("What moved his chance", ">Points", ""), rows)


def _compare_parts(views: Sequence[Why], names: Sequence[str]) -> None:
    rows = [(AVERAGE_BATTER, *(fmt.percent(view.average) for view in views))]
    moved = (name for view in views for name, c in view.contributions.items() if round(c, 3))
    for name in dict.fromkeys(moved):
        changes = (view.contributions.get(name) for view in views)
        rows.append(
            (PART_NAMES.get(name, name), *("-" if c is None else points(c) for c in changes))
        )
    rows.append(("his chance", *(fmt.percent(view.batter.p) for view in views)))
    show_table(("What moved the chance, in points", *(f">{name}" for name in names)), rows)
