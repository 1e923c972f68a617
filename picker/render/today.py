"""A day's advice and its ranked batters."""

from collections.abc import Sequence
from datetime import tzinfo

from picker.app.day import Batter
from picker.app.today import Today
from picker.contest.grading import Result
from picker.render import format as fmt
from picker.render.notes import sentence_of, sentences_of
lazy from picker.render.terminal import plain, say, show_table

USUAL_COUNT = 10
RESULT_STYLES = {Result.HIT: "bold blue", Result.NO_HIT: "dark_orange", Result.PASS: "dim"}
SIMULATED = "Simulated league: every team, player and result is invented."


def headline(view: Today) -> str:
    if view.action is None:
        return sentence_of(view.reason)
    if not view.picks:
        return "Pass" if view.advised or view.counted else "No pick"
    return f"{view.action.capitalize()}: {fmt.picks_text(view.picks)}"


def status_line(view: Today) -> str:
    day = f"{fmt.day_name(view.date)}, {view.date.year}{' (simulated)' * view.simulated}"
    day += " (a replay)" * view.replayed
    streak = fmt.streak_sentence(view.streak, view.assumed, view.saver, view.certain)
    return f"{day}. {streak} Target {view.target}."


def details(view: Today, zone: tzinfo | None) -> list[str]:
    """The sentences that go under the headline."""
    if view.action is None:
        return []
    lines = [sentence_of(view.reason, zone) + " It is a close call." * view.close_call]
    lines += [
        f"{name} so far: {fmt.line_text(line) if line.plate_appearances else 'has not batted'}."
        for name, line in view.lines_so_far.items()
    ]
    if view.deadline and view.picks:
        backup = f" Backup: {fmt.picks_text([view.backup])}." if view.backup else ""
        lines.append(f"Enter it by {fmt.time_of_day(view.deadline, zone)}.{backup}")
    elif view.deadline and view.counted and view.counted.confirmed:
        lines.append(f"To pass, remove your pick by {fmt.time_of_day(view.deadline, zone)}.")
    if view.wait_until and not view.days_ahead:
        lines.append(f"Look again at {fmt.time_of_day(view.wait_until, zone)}, for lineups.")
    if least := min(filter(None, view.alternatives.values()), default=None):
        each = (f"{action} {fmt.odds(p, least)}" for action, p in view.alternatives.items())
        lines.append(f"Chance of {view.goal}: {', '.join(each)}.")
    elif view.win_chance and not view.alternatives:
        lines.append(f"Chance of {view.target}: {fmt.odds(view.win_chance)}.")
    return [*lines, *filter(None, [what_counts(view)]), *doubt_lines(view)]


def doubt_lines(view: Today, with_question: bool = True) -> list[str]:
    lines = []
    if view.question and with_question:
        streaks = [*dict.fromkeys(each.streak for each in view.question)]
        ask = "Say what MLB's app shows: `picker streak set N`."
        if streaks[1:]:
            lines.append(f"Your streak could be {fmt.listed(streaks, 'or')}. {ask}")
        else:
            lines.append(
                "You may still have the Streak Saver. If so: `picker streak set "
                f"{view.streak} --saver unused`."
            )
    if view.advised_for is not None and view.days_ahead:
        lines.append(f"This advice is for a streak of {view.advised_for}.")
    elif view.advised_for is not None:
        lines.append(f"Until you say otherwise, the advice is for a streak of {view.advised_for}.")
    return lines


def what_counts(view: Today) -> str:
    if view.days_ahead and view.advised and not (view.counted and view.counted.confirmed):
        return f"Lineups may change this. If you enter it: `picker pick --date {view.date}`."
    if view.counted is None:
        return "Nothing counts as your pick yet. `picker pick` records this one." * view.advised
    names = " + ".join(map(fmt.name_with_game, view.counted.picks)) or "a pass"
    if view.counted.confirmed:
        return fmt.sentence(f"You entered {fmt.picks_text(view.counted.picks) or 'a pass'}")
    if not view.advised:
        fix = f"`picker pick NAME --date {view.date}` or `picker pass --date {view.date}`"
        return f"picker assumes you followed its advice. If you didn't: {fix}."
    if {(b.game_pk, b.batter_id) for b in view.picks} != {
        (b.game_pk, b.batter_id) for b in view.counted.picks
    }:
        return f"Until you see this in `picker today` or a message, picker assumes {names}."
    if not view.picks:
        return "picker assumes you will pass. If you don't, run `picker pick NAME`."
    return (
        "picker assumes you will enter this. If you don't, run `picker pick NAME` or `picker pass`."
    )


def starter_text(batter: Batter) -> str:
    if batter.starter is None:
        return "not named"
    first, *rest = batter.starter.split() or [""]
    return f"{' '.join(rest) or first}{'?' * batter.starter_guessed} {batter.throws or '?'}"


def show_today(view: Today, zone: tzinfo | None, count: int | None = None) -> None:
    his = view.counted
    if is_own := bool(view.advised and his and his.confirmed and his.picks != view.picks):
        say(f"{what_counts(view)} picker's advice differs:", "bold")
    say(headline(view), "bold")
    if view.warnings:
        say(" ".join(sentences_of(view.warnings, zone)), "yellow")
    for line in details(view, zone):
        if not (is_own and line == what_counts(view)):
            say(line)
    say(status_line(view))
    for line in sentences_of(view.notes, zone):
        say(line, "yellow")
    if batters := view.candidates[: count or USUAL_COUNT]:
        say()
        show_batters(batters, zone)
        posted = all(batter.lineup_posted for batter in batters)
        legend = "These lineups are posted." if posted else "? means his lineup is not posted yet."
        more = len(view.candidates) - len(batters)
        say(legend + f" {more} more batters with --count." * bool(more), "dim")


def show_batters(batters: Sequence[Batter], zone: tzinfo | None) -> None:
    graded = any(batter.result != Result.PENDING for batter in batters)
    rows = [
        (
            f"{batter.name} G{batter.game_number}" if batter.game_number else batter.name,
            fmt.matchup(batter),
            starter_text(batter),
            f"{batter.slot}{'' if batter.lineup_posted else '?'}",
            fmt.percent(batter.p),
            plain(fmt.RESULTS[batter.result], RESULT_STYLES.get(batter.result, ""))
            if graded
            else fmt.time_of_day(batter.locks_at, zone, with_zone=False),
        )
        for batter in batters
    ]
    last = "Result" if graded else ">Locks"
    show_table(("Batter", "Game", "Starter", "Slot", ">Hit", last), rows)
