"""Answers to replies from the phone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, tzinfo

from picker.chat.message import Attachment, Button, Message
from picker.errors import PickerError
lazy from picker.render import format as fmt
lazy from picker.render.notes import error_text

MOST_CHOICES = 6
# Each word that a reply can begin with, and how to use it.
EXAMPLES = {
    "today": ("today", "today tomorrow"),
    "week": ("week",),
    "why": ("why witt", "why witt judge"),
    "pick": ("pick", "pick judge witt", "pick judge yesterday"),
    "pass": ("pass", "pass yesterday"),
    "streak": ("streak", "streak 12"),
    "saver": ("saver used", "saver unused"),
    "grade": ("grade witt hit", "grade witt no hit 7/4"),
    "pause": ("pause until 7/4", "pause from 7/1 until 7/4", "pause cancel"),
    "target": ("target 30",),
    "hours": ("hours", "hours 12:00-13:00 tomorrow"),
    "busy": ("busy tonight",),
    "free": ("free today",),
    "avoid": ("avoid witt", "avoid rockies until 7/4", "avoid lift witt"),
    "undo": ("undo",),
    "report": ("report",),
    "help": ("help",),
}
_HELP = """\
See: today, tomorrow, week, why witt, streak, report
Say what you entered: pick judge witt, pick (for the advice), pass, pass yesterday
Correct picker: streak 12, saver used, grade witt hit, undo
Plan: pause until 7/4, pause cancel, busy tonight, free today, hours, avoid witt, target 30"""
_TODAY = Button("Today", "today")
_COMMAND = re.compile(r"(\b[Rr]un )?`([^`\n]+)`")


def for_phone(message: Message) -> Message:
    """Turns "run `picker pass`" into 'send "pass"'. A command for the terminal keeps its name."""

    def reword(found: re.Match[str]) -> str:
        verb, command = found[1] or "", found[2]
        reply = command.removeprefix("picker ")
        if reply.partition(" ")[0] not in EXAMPLES:
            return f'{verb}"{command}"'
        return f'{verb.replace("run", "send").replace("Run", "Send")}"{reply}"'

    title, body = (_COMMAND.sub(reword, text) for text in (message.title, message.body))
    return replace(message, title=title, body=body)


def _moment(instant: datetime, zone: tzinfo | None) -> str:
    return f"{fmt.day_name(instant.astimezone(zone))}, {fmt.time_of_day(instant, zone)}"


def answer(title: str, lines: Sequence[str], offer_today: bool = False) -> Message:
    return Message(title, "\n".join(lines), (_TODAY,) * offer_today)


def pick_answer(lines: Sequence[str]) -> Message:
    """A phone cuts a long title short, so the batters go in the body."""
    title, _, batters = lines[0].partition(": ")
    return answer(title, [fmt.sentence(batters), *lines[1:]] if batters else lines[1:])


def target_answer(target: int) -> Message:
    return Message(f"Your target is {target}", 'To change it, send "target" and a number.')


def report_answer(page: bytes, day: date) -> Message:
    file = Attachment(f"picker-{day}.html", page)
    return Message("Your report", "Open the file in a browser.", attachment=file)


def help_answer() -> Message:
    return Message("What you can send", _HELP, (_TODAY,))


def unknown_answer(near: Sequence[str]) -> Message:
    """It never quotes the reply, which could be anyone's text."""
    guess = f'Did you mean "{near[0]}"? ' if near else ""
    body = f'Nothing was recorded. {guess}Send "help" for the words that picker knows.'
    return Message("Not understood", body, (Button("Help", "help"),))


def usage_answer(word: str) -> Message:
    examples = fmt.listed([f'"{each}"' for each in EXAMPLES[word]], "or")
    return Message("Not understood", f"Nothing was recorded. Try {examples}.")


def refusal_answer(error: PickerError, records: bool) -> Message:
    return Message("Not recorded" if records else "Cannot show that", error_text(error))


def choice_answer(question: str, choices: Sequence[Button], records: bool) -> Message:
    shown = choices[:MOST_CHOICES]
    lines = [f"{question} {fmt.listed([each.label for each in shown], 'or')}?"]
    if more := len(choices) - len(shown):
        lines.append(f"For {fmt.count(more, 'other')}, send more of the name.")
    lines += ["Nothing is recorded until you choose."] * records
    return Message("Which one?", "\n".join(lines), tuple(shown))


def game_label(number: int, locks_at: datetime, zone: tzinfo | None) -> str:
    return f"Game {number} (locks {fmt.time_of_day(locks_at, zone, with_zone=False)})"


def sent_earlier(message: Message, sent_at: datetime, zone: tzinfo | None) -> Message:
    line = f"This is as of {_moment(sent_at, zone)}, when you sent it."
    return replace(message, body=f"{message.body}\n{line}")


def repeat_answer(first: Message) -> Message:
    return Message("Already recorded", first.body.partition("\n")[0])


def overtaken_answer(text: str, sent: datetime, later: datetime, zone: tzinfo | None) -> Message:
    return Message(
        "Not recorded",
        f'You sent "{text}" on {_moment(sent, zone)}, before picker could read it, and made a '
        f"change on {_moment(later, zone)}. The later change stands.",
        (_TODAY,),
    )


def failure_answer() -> Message:
    return Message("That did not work", "Nothing was recorded. picker.log has the error.")


def last_before_silence(message: Message) -> Message:
    line = (
        "That is too many replies, so picker will stop answering for a while. "
        "It still records your picks and corrections."
    )
    return replace(message, body=f"{message.body}\n{line}")


def loss_notice(first: datetime, last: datetime, zone: tzinfo | None) -> Message:
    return Message(
        "picker may have missed a reply",
        f"Anything that you sent between {_moment(first, zone)} and {_moment(last, zone)} "
        "may have expired on the server unread. If you got no answer to it, send it again "
        'with its day, as in "pass yesterday".',
    )
