"""Setting up: the answers to `picker init`, and seasons imported from disk."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from picker.notes import note
from picker.settings import Settings, parse_setting, save_settings
lazy from picker.app.corrections import Correction, read_due_result, set_streak
lazy from picker.app.day import DayState
lazy from picker.contest.streak import Standing
lazy from picker.context import Context
lazy from picker.sources.retrosheet import Map
lazy from picker.store.cache.history import History, Imported
lazy from picker.store.ledger.messages import mark_sent, save_message


class Answers(NamedTuple):
    """None leaves a thing as it is."""

    target: int | None = None
    streak: int | None = None
    saver: bool | None = None
    timezone: str | None = None
    notify: tuple[str, ...] | None = None
    hours: str | None = None
    chat: str | None = None  # "" for none


def standing_now(context: Context) -> Standing:
    """What MLB's app should show: with today's result, once there is one."""
    read_due_result(context)
    return DayState(context).season.after(context.today)


def set_saver(context: Context, saver: bool) -> Correction:
    correction = set_streak(context, standing_now(context).streak, saver)
    return replace(correction, notes=[note("saver_set", state="unused" if saver else "used")])


def settings_in(answers: Answers) -> dict[str, object]:
    """As config.toml holds them. Raises PickerError for a wrong answer."""
    changes: dict[str, object] = {}
    if answers.target is not None:
        changes["target"] = parse_setting("target", answers.target, "The target")
    if answers.timezone is not None:
        changes["timezone"] = parse_setting("timezone", answers.timezone, "The time zone").key
    if answers.notify is not None:
        changes["notify"] = list(answers.notify)
    if answers.hours is not None:
        changes["hours"] = str(parse_setting("hours", answers.hours, "Your hours"))
    if answers.chat is not None:
        changes["chat"] = answers.chat and parse_setting("chat", answers.chat, "The chat")
    return changes


def save_answers(context: Context, answers: Answers) -> None:
    save_settings(context.settings.config, settings_in(answers))
    if answers.streak is None and answers.saver is None:
        return
    standing = standing_now(context)
    streak = standing.streak if answers.streak is None else answers.streak
    if streak != standing.streak or answers.saver not in (None, standing.saver):
        set_streak(context, streak, answers.saver)


def record_test_message(context: Context, title: str, body: str) -> None:
    """Its delivery ends any complaint about earlier messages. It is about no day of play."""
    with context.db.writing():
        save_message(context.db, date.min, ["test"], (title, body), None, context.now())
        mark_sent(context.db, date.min, ["test"], context.now())


def import_seasons(settings: Settings, paths: Iterable[Path], map_files: Map) -> list[Imported]:
    return History(settings.cache).import_paths(paths, map_files)
