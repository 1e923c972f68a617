"""Changing the target, which is a setting, in a way that `undo` can take back."""

import os
from dataclasses import replace

from picker.context import Context
from picker.notes import Note, RefusalError, note
from picker.settings import parse_setting, save_settings
from picker.store.ledger.entries import Entry, add_entry
lazy from picker.app.corrections import Correction, correcting


def set_target(context: Context, typed: str) -> Correction:
    old, new = context.settings.target, parse_setting("target", typed, "The target")
    if os.environ.get("PICKER_TARGET", "").strip():
        raise RefusalError("target_is_a_variable")

    def change() -> list[Note]:
        add_entry(context.db, "target", context.today, context.now(), value=f"{old} {new}")
        _save(context, new)
        return [note("target_set", old=old, new=new)]

    return correcting(context, change)


def restore_target(context: Context, undone: Entry) -> Note:
    """Unless the setting has been edited since that entry."""
    old, new = map(int, (undone.value or "").split())
    if context.settings.target == new:
        _save(context, old)
    return note("target_restored", target=context.settings.target)


def _save(context: Context, target: int) -> None:
    save_settings(context.settings.config, {"target": target})
    context.settings = replace(context.settings, target=target)
