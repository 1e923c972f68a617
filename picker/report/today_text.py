"""A day's advice and its ranked batters, at the terminal."""

from collections.abc import Sequence
from datetime import tzinfo

from picker.contest.grading import Result
from picker.contest.streak import Standing
from picker.daily import words
from picker.render.terminal import plain, say, show_table
from picker.report.today import Batter, Today

USUAL_COUNT = 10
RESULT_STYLES = {Result.HIT: "bold blue", Result.NO_HIT: "dark_orange", Result.PASS: "dim"}
SIMULATED = "Simulated league: every team, player and result is invented."


def name_with_game(batter: Batter) -> str:
    return words.in_game(batter.name, batter.game_number)


def picks_text(picks: Sequence[Batter]) -> str:
    def one(batter: Batter) -> str:
        chance = "" if batter.p is None else f" {words.percent(batter.p)}"
        result = "" if batter.result == Result.PENDING else f" ({words.RESULTS[batter.result]})"
        return f"{name_with_game(batter)}{chance}{result}"

    return " + ".join(map(one, picks))


def headline(view: Today) -> str:
    if view.action is None:
        return words.sentence(view.reason)
    if not view.picks:
        return "Pass" if view.advised or view.record else "No pick"
    return f"{view.action.capitalize()}: {picks_text(view.picks)}"


def status_line(view: Today) -> str:
    standing = words.standing_text(Standing(view.streak, view.saver, assumed=view.assumed))
    league = " (simulated)" if view.simulated else ""
    return (
        f"{words.day_name(view.date)}, {view.date.year}{league}. {standing}. Target {view.target}."
    )


def details(view: Today, zone: tzinfo | None) -> list[str]:
    """The sentences that go under the headline."""
    if view.action is None:
        return []
    lines = [words.sentence(view.reason) + (" A close call." if view.close_call else "")]
    if view.picks and view.advised:
        lock = words.clock_time(min(pick.locks_at for pick in view.picks), zone)
        backup = f" Backup: {picks_text([view.backup])}." if view.backup else ""
        lines.append(f"Enter it by {lock}.{backup}")
    if view.wait_until:
        lines.append(f"Look again at {words.clock_time(view.wait_until, zone)}, for lineups.")
    if least := min(filter(None, view.alternatives.values()), default=None):
        each = (f"{action} {words.odds(p, least)}" for action, p in view.alternatives.items())
        lines.append(f"Chance of {view.goal}: {', '.join(each)}.")
    elif view.win_chance and not view.alternatives:
        lines.append(f"Chance of {view.target}: {words.odds(view.win_chance)}.")
    if view.record and view.record.confirmed:
        lines.append(f"You entered {picks_text(view.record.picks) or 'a pass'}.")
    elif view.record and view.advised:
        lines.append("Assumed to be what you enter; if not, say so with `picker pick` or `pass`.")
    elif view.record:
        lines.append(f"Assumed. If you entered another: `picker pick NAME --date {view.date}`.")
    return lines


def matchup(batter: Batter) -> str:
    return f"{batter.team} {'v' if batter.home else '@'} {batter.opponent}"


def starter_text(batter: Batter) -> str:
    if batter.starter is None:
        return "not named"
    first, *rest = batter.starter.split() or [""]
    return f"{' '.join(rest) or first} {batter.throws or '?'}"


def show_today(view: Today, zone: tzinfo | None, count: int | None = None) -> None:
    say(headline(view), "bold")
    if view.warnings:
        say(" ".join(view.warnings), "yellow")
    for line in details(view, zone):
        say(line)
    say(status_line(view))
    for note in view.notes:
        say(note, "yellow")
    if batters := view.candidates[: count or USUAL_COUNT]:
        say()
        _show_batters(batters, zone)
        projected = any(not batter.confirmed for batter in batters)
        legend = "A slot with ? is projected; the rest are confirmed." if projected else ""
        more = len(view.candidates) - len(batters)
        footer = [legend or "All confirmed.", f"{more} more with --count." if more else ""]
        say(" ".join(filter(None, footer)), "dim")


def _show_batters(batters: Sequence[Batter], zone: tzinfo | None) -> None:
    graded = any(batter.result != Result.PENDING for batter in batters)
    rows = [
        (
            f"{batter.name} G{batter.game_number}" if batter.game_number else batter.name,
            matchup(batter),
            starter_text(batter),
            f"{batter.slot}{'' if batter.confirmed else '?'}",
            words.percent(batter.p),
            plain(words.RESULTS[batter.result], RESULT_STYLES.get(batter.result, ""))
            if graded
            else words.clock_time(batter.locks_at, zone, with_zone=False),
        )
        for batter in batters
    ]
    show_table(
        ("Batter", "Game", "Starter", "Slot", ">Hit", "Result" if graded else ">Locks"), rows
    )
