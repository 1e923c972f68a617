"""Messages, short enough for a phone's lock screen."""

from datetime import tzinfo

from picker.app.messages import DueMessage
from picker.app.today import Today
from picker.contest.clock import DAY
from picker.render import format as fmt
from picker.render.notes import sentence_of, sentences_of


def _headline(view: Today) -> str:
    verb = "Double" if view.picks[1:] else "Pick"
    return f"{verb} {fmt.picks_text(view.picks, 0)}" if view.picks else "Pass today"


def _backup(view: Today) -> list[str]:
    return [f"Backup: {fmt.picks_text([view.backup], 0)}."] if view.backup else []


def _instructions(view: Today, zone: tzinfo | None) -> str:
    if not view.picks:
        return sentence_of(view.reason, zone)
    when = fmt.time_of_day(min(pick.locks_at for pick in view.picks), zone)
    posted = all(pick.lineup_posted for pick in view.picks)
    return " ".join([f"Enter by {when}{'' if posted else ' (projected lineup)'}.", *_backup(view)])


def _standing(due: DueMessage) -> str:
    view, day = due.view, due.last_day
    streak = fmt.streak_sentence(view.streak, view.assumed, view.saver)
    if day is None:
        return streak
    when = "Last night" if day.date == view.date - DAY else fmt.day_name(day.date)
    results = ", ".join(
        f"{pick.name} {fmt.RESULTS[pick.result]}{' so far' * (pick.grade == 'provisional')}"
        for pick in day.picks
    )
    return f"{when}: {results or 'no pick'}{'; the saver held' * day.saver_spent}. {streak}"


def message_text(due: DueMessage, zone: tzinfo | None) -> tuple[str, str]:
    """The title and the body."""
    view, news = due.view, sentences_of(due.news, zone)
    held = fmt.picks_text(due.held or (), 0)
    match due.kind:
        case "advice":
            title, first = _headline(view), _instructions(view, zone)
            if due.held is not None:
                title, first = f"You entered {held or 'a pass'}", f"Advice: {title}. {first}"
            return title, "\n".join([first, *news, _standing(due)])
        case "update":
            lines = [*news, _standing(due)] if due.last_day else news
            lines = lines or [f"Better than {held or 'passing'}."]
            if due.held is not None and view.counted and view.counted.confirmed:
                lines.append("Your entry stands until you change it and run `picker pick`.")
            title = f"{'Still' if due.held is None else 'Change'}: {_headline(view)}"
            return title, " ".join([*lines, _instructions(view, zone)])
        case "check":
            return "Check your pick", " ".join([*news, *_backup(view)])
        case "no data":
            when = fmt.time_of_day(due.deadline, zone) if due.deadline else ""
            body = (
                f"Check the lineup for {held} yourself before {when}."
                if held
                else f"There is no advice yet, and the next game locks at {when}."
            )
            return "picker cannot get today's data", body
        case "recap":
            assert due.history
            (hits, tries), season = due.history.tally, due.history.season
            body = f"{hits} of {tries} picks hit. picker starts again by itself on opening day."
            return f"{season.year} is over: best streak {season.final.best}", body
