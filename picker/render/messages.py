"""Messages, short enough for a phone's lock screen. The title is the action and its deadline."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from picker.app.day import Batter
from picker.app.today import Today
from picker.chat.message import Button, Message
from picker.contest.clock import DAY
from picker.contest.season import PlayedDay
from picker.render import format as fmt
from picker.render import today as today_text
from picker.render.notes import sentence_of, sentences_of
lazy from picker.app.messages import DueMessage

SLEPT = Message(
    "picker was asleep when your advice was due",
    "It can send messages only while its computer is awake. For the next two weeks, and whenever "
    "this happens again, it will also send a provisional pick for the next day each evening.",
)


def _surnames(batters: Sequence[Batter]) -> str:
    return " + ".join(fmt.surname(batter.name) for batter in batters)


def _by(deadline: datetime | None, zone: tzinfo | None) -> str:
    return f" by {fmt.time_of_day(deadline, zone)}" if deadline else ""


def _batter_line(batter: Batter) -> str:
    game = f" ({fmt.matchup(batter)})" if batter.team else ""
    chance = f" {fmt.percent(batter.p, 0)}" if batter.p else ""
    return f"{fmt.name_with_game(batter)}{game}{chance}"


def _action(picks: Sequence[Batter], held: Sequence[Batter] | None) -> str:
    """What to do in MLB's app to get from the picks that he has to those advised."""
    keys = [{(each.game_pk, each.batter_id) for each in group} for group in (held or (), picks)]
    new = [each for each in picks if (each.game_pk, each.batter_id) not in keys[0]]
    gone = [each for each in held or () if (each.game_pk, each.batter_id) not in keys[1]]
    if gone:
        return (
            f"Replace {_surnames(gone)} with {_surnames(new)}"
            if new
            else f"Remove {_surnames(gone)}"
        )
    return f"{'Add' if held else 'Pick'} {_surnames(new)}"


def _advice_lines(view: Today, zone: tzinfo | None, streak: str) -> list[str]:
    lines = [
        _batter_line(pick) + ", lineup not posted yet" * (not pick.lineup_posted)
        for pick in view.picks
    ] or [sentence_of(view.reason, zone)]
    lines += [sentence_of(note, zone) for note in view.notes if note.code == "expected_wait"]
    lines += [streak, *today_text.doubt_lines(view, with_question=False)]
    lines += [f"Backup: {_batter_line(view.backup)}"] if view.backup else []
    return lines + (
        [f"Look again at {fmt.time_of_day(view.wait_until, zone)}."] if view.wait_until else []
    )


def _streak(view: Today) -> str:
    return fmt.streak_sentence(view.streak, view.assumed, view.saver, view.certain)


def _outcome(day: PlayedDay) -> tuple[str, str]:
    """The box-score lines, and the streak that follows. An assumed result is no fact."""
    lines = "; ".join(
        f"{pick.name} {fmt.box_text(pick) or 'has no result yet'}" for pick in day.picks
    )
    after = day.after
    saved = " The Streak Saver covered the miss." * day.saver_spent
    if day.is_sure:
        return lines, fmt.streak_sentence(
            after.streak, after.assumed, after.saver, after.certain
        ) + saved
    names = " + ".join(fmt.surname(pick.name) for pick in day.picks)
    earlier = " and the earlier picks" * (not day.before.certain and after.streak > 0)
    saved = ", and the Streak Saver covered the miss" * day.saver_spent
    verb = "kept" if day.confirmed else "entered"
    return lines, f"If you {verb} {names}{earlier}, your streak is {after.streak}{saved}."


def _last_result(view: Today, day: PlayedDay | None) -> str:
    """The streak before today's pick, with the result that led to it."""
    if not (day and day.picks):
        return _streak(view)
    lines, streak = _outcome(day)
    when = "Last night" if day.date == view.date - DAY else fmt.day_name(day.date)
    was_set_since = (day.after.streak, day.after.certain) != (view.streak, view.certain)
    return f"{fmt.sentence(f'{when}: {lines}')} {_streak(view) if was_set_since else streak}"


def _buttons(view: Today, advice_id: int | None) -> tuple[Button, ...]:
    """Each names its day, so that a late tap still means that day's advice."""
    on = f"--date {view.date}"
    passed = Button("Passed", f"pass {on}")
    if not view.picks:
        return passed, Button("Today", "today")
    entered = Button("Entered", f"pick --advice {advice_id} {on}" if advice_id else f"pick {on}")
    why = Button("Why", f"why {' '.join(str(pick.batter_id) for pick in view.picks)} {on}")
    return entered, passed, why


def _advice_message(due: DueMessage, zone: tzinfo | None) -> Message:
    view, held = due.view, due.held
    is_entered = bool(view.counted and view.counted.confirmed)
    news = sentences_of(due.news, zone)
    if due.keeps_his_pick:
        title = f"Keep {_surnames(held or ()) or 'your pass'}"
        news.append("picker would choose:" if view.picks else "picker would pass.")
    elif held is not None and (held or view.picks):
        title = _action(view.picks, held) + _by(due.deadline, zone)
        if not news and due.kind == "update":
            news = [fmt.sentence(f"The advice has changed from {_surnames(held) or 'a pass'}")]
    elif not view.picks:
        title = "Pass tomorrow" if due.kind == "evening" else "Pass today"
    elif is_entered:
        title = f"Keep {_surnames(view.picks)}"
    else:
        verb = {
            "update": "Still pick",
            "reminder": "Reminder: pick",
            "evening": "For tomorrow, pick",
        }
        title = f"{verb.get(due.kind, 'Pick')} {_surnames(view.picks)}{_by(due.deadline, zone)}"
    lines = [*news, *_advice_lines(view, zone, _last_result(view, due.last_day))]
    if due.kind == "evening":
        lines += sentences_of(note for note in view.notes if note.code == "supposes_a_hit")
    if is_entered and held is not None and not due.keeps_his_pick:
        lines.append(f"picker counts {_surnames(held)} until you say that you changed it.")
    buttons = _buttons(view, due.advice.advice_id if due.advice else None)
    if is_entered and held is not None:  # "Entered" could be taken to mean his own pick
        buttons = (
            Button("I switched" if view.picks else "I removed it", buttons[0].reply),
            buttons[-1],
        )
    return Message(title, "\n".join(lines), buttons)


def _question(view: Today, day: PlayedDay | None) -> Message:
    streaks = [each.streak for each in view.question]
    buttons = []
    for each in view.question:
        saver = "unused" if each.saver else "used"
        label = (
            f"{each.streak}, saver {saver}" if streaks.count(each.streak) > 1 else str(each.streak)
        )
        buttons.append(Button(label, f"streak {each.streak} --saver {saver} --date {view.date}"))
    body = [_last_result(view, day), *today_text.doubt_lines(view)]
    return Message("What is your streak in MLB's app?", "\n".join(body), tuple(buttons))


def _result(due: DueMessage, day: PlayedDay) -> Message:
    lines, streak = _outcome(day)
    results = ", ".join(
        f"{fmt.surname(pick.name)}: {fmt.RESULTS[pick.result]}" for pick in day.picks
    )
    buttons = () if day.confirmed else _buttons(due.view, due.assumed_id)[:2]
    if day.told_to_change:
        kept = " ".join(f"{pick.batter_id} --game {pick.game_number}" for pick in day.picks)
        on = f"--date {day.date}"
        buttons = Button("Kept it", f"pick {kept} {on}"), Button("Removed it", f"pass {on}")
    return Message(results, f"{fmt.sentence(lines)}\n{streak}", buttons)


def message_of(due: DueMessage, zone: tzinfo | None) -> Message:
    if due.advice:
        return _advice_message(due, zone)
    if due.history:
        (hits, tries), season = due.history.tally, due.history.season
        best = f"best streak {season.final.best}"
        is_sure = all(day.confirmed for day in season.days)
        picks = "your picks" if is_sure else "the picks that you entered or picker assumed"
        body = f"Of {picks}, {hits} of {tries} hit. picker starts again by itself on opening day."
        return Message(f"{season.year} is over: {best}", body)
    if due.kind == "question":
        return _question(due.view, due.last_day)
    if due.last_day:
        return _result(due, due.last_day)
    if due.kind == "slept":
        return SLEPT
    if due.held:
        title = f"Check the lineup for {_surnames(due.held)}{_by(due.deadline, zone)}"
        return Message(title, "picker cannot get today's data, so it would miss a scratch.")
    when = fmt.time_of_day(due.deadline, zone) if due.deadline else "any time"
    body = f"There is no advice yet, and the next game locks at {when}."
    return Message("picker cannot get today's data", body)


def today_message(view: Today, zone: tzinfo | None) -> Message:
    """The answer to `today` on the phone."""
    warnings = sentences_of(view.warnings, zone)
    if not view.advised:
        lines = [*warnings, *today_text.details(view, zone), _streak(view)]
        return Message(today_text.headline(view), "\n".join(lines))
    title = f"Pick {_surnames(view.picks)}{_by(view.deadline, zone)}" if view.picks else "Pass"
    if view.picks and view.counted and view.counted.confirmed and view.counted.picks == view.picks:
        title = f"Keep {_surnames(view.picks)}"
    title = f"For {fmt.day_name(view.date)}: {title}" if view.days_ahead else title
    lines = [*warnings, *_advice_lines(view, zone, _streak(view))]
    lines += [today_text.what_counts(view)] if view.counted and view.counted.confirmed else []
    return Message(title, "\n".join(lines), _buttons(view, view.advice_id))
