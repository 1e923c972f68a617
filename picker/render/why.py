"""What raises and lowers one batter's chance."""

from datetime import tzinfo

from picker.app.why import Why
from picker.render import format as fmt
lazy from picker.render.terminal import plain, say, show_table

POINTS_PER_MARK = 0.5
LONGEST_BAR = 24
LABELS = {"starter": "opposing starter", "trips": "trips to the plate"}


def show_why(view: Why, zone: tzinfo | None) -> None:
    batter = view.batter
    place = f"number {view.rank} of {view.of} on {fmt.day_name(view.date)}"
    say(f"{fmt.name_with_game(batter)}: {fmt.percent(batter.p)} to get a hit, {place}", "bold")
    starter = (
        f"{batter.starter} ({batter.throws or '?'})" if batter.starter else "a starter not named"
    )
    lock = fmt.time_of_day(batter.locks_at, zone)
    say(f"{fmt.matchup(batter)}, against {starter}. Locks at {lock}.")
    lineup = (
        "lineup posted"
        if batter.lineup_posted
        else f"projected, {batter.start_chance:.0%} to start"
    )
    say(f"Slot {batter.slot} ({lineup}): {view.trips:.1f} trips to the plate expected.")
    if view.average is not None:
        rows: list[tuple[object, ...]] = [
            ("an average batter in a lineup", fmt.percent(view.average), "")
        ]
        for name, change in view.contributions.items():
            marks = min(round(abs(100 * change) / POINTS_PER_MARK), LONGEST_BAR)
            bar = plain("+" * marks, "blue") if change > 0 else plain("-" * marks, "dark_orange")
            rows.append((LABELS.get(name, name), f"{100 * change:+.1f}", bar))
        say()
        show_table(("Part", ">Points", ""), [*rows, ("his chance", fmt.percent(batter.p), "")])
    say()
    if not view.came_true:
        say("No past forecast of this size has been graded yet.")
        return
    say("Past forecasts within a point of this one came true:")
    for track in view.came_true:
        rate = f"{track.hits / track.forecasts:.1%} ({track.hits:,} of {track.forecasts:,})"
        say(f"  {rate}, {track.source}")
