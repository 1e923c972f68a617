"""Where the player stands, and what something he has just recorded did to that."""

from datetime import tzinfo

from picker.app.corrections import Correction
from picker.app.odds import Position
from picker.app.picks import RecordedPick
from picker.render import format as fmt
from picker.render.notes import sentence_of, sentences_of
from picker.render.reasons import goal_news


def streak_line(now: Position) -> str:
    streak = fmt.streak_sentence(now.streak, now.assumed, now.saver, now.certain)
    return f"{streak} Best this season {now.best}."


def position_lines(now: Position, before: Position | None = None) -> list[str]:
    lines = [streak_line(now)]
    if now.goal != now.target:
        reached, in_reach = now.win_chance > 0, now.goal_chance > 0
        lines.append(
            fmt.sentence(goal_news(now.target, now.goal, reached=reached, in_reach=in_reach))
        )
    chance = fmt.odds(now.goal_chance)
    earlier = fmt.odds(before.goal_chance) if before and before.goal == now.goal else chance
    change = f" (it was {earlier})" * (earlier != chance)
    lines.append(f"Chance of {now.goal}: {chance}{change}, {sentence_of(now.basis)}.")
    if now.advice_changed:
        lines.append(
            "Today's advice has changed. Run `picker today` to see it; "
            "until then picker assumes the earlier pick."
        )
    elif now.pending:
        days = fmt.listed([fmt.day_name(day) for day in now.pending[-3:]])
        lines.append(f"The pick of {days} has no result yet. `picker today` looks for one.")
    lines += [f"Days off: {fmt.day_name(a)} through {fmt.day_name(b)}." for a, b in now.pauses]
    return lines


def correction_lines(view: Correction, zone: tzinfo | None) -> list[str]:
    return [*sentences_of(view.notes, zone), *position_lines(view.after, view.before)]


def recorded_pick_lines(view: RecordedPick, zone: tzinfo | None) -> list[str]:
    picks = fmt.picks_text(view.picks) or "a pass"
    lines = [fmt.sentence(f"Recorded for {fmt.day_name(view.date)}: {picks}")]
    lines += sentences_of(view.notes, zone)
    if view.advised is not None:
        lines.append(fmt.sentence(f"The advice: {fmt.picks_text(view.advised) or 'a pass'}"))
    yours, ours = view.goal_chance, view.advised_goal_chance
    if yours is None or not ours:
        return [*lines, *position_lines(view.position)]
    both = f"{fmt.odds(yours, ours)}, against {fmt.odds(ours, yours)} with the advice"
    change = f"{'gives up' if yours <= ours else 'adds'} {abs(yours / ours - 1):.1%}"
    lines.append(f"Chance of {view.goal}: {both}. That {change} of your chance.")
    return [*lines, streak_line(view.position)]
