"""Setting up: the answers to `picker init`, and seasons imported from disk."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from picker.settings import Settings, parse_setting, save_settings
lazy from picker.app.corrections import set_streak
lazy from picker.app.day import DayState
lazy from picker.context import Context
lazy from picker.sources.retrosheet import Map
lazy from picker.store.cache.history import History, Imported


class Answers(NamedTuple):
    """None leaves a thing as it is."""

    target: int | None = None
    streak: int | None = None
    saver: bool | None = None
    timezone: str | None = None
    notify: tuple[str, ...] | None = None


def save_answers(context: Context, answers: Answers) -> None:
    changes: dict[str, object] = {}
    if answers.target is not None:
        changes["target"] = parse_setting("target", answers.target, "The target")
    if answers.timezone is not None:
        changes["timezone"] = parse_setting("timezone", answers.timezone, "The time zone").key
    if answers.notify is not None:
        changes["notify"] = list(answers.notify)
    save_settings(context.settings.config, changes)
    standing = DayState(context).standing
    streak = standing.streak if answers.streak is None else answers.streak
    if streak != standing.streak or answers.saver not in (None, standing.saver):
        set_streak(context, streak, answers.saver)


def import_seasons(settings: Settings, paths: Iterable[Path], map_files: Map) -> list[Imported]:
    return History(settings.cache).import_paths(paths, map_files)
