"""Going back to a backup, and working out what that loses."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from picker.context import open_context
from picker.notes import Note, RefusalError, note
from picker.settings import Settings
from picker.store.ledger.backups import Backups
from picker.store.ledger.restore import Record, can_restore, read_record, replace_ledger
from picker.store.run_lock import run_lock


@dataclass(frozen=True)
class Restored:
    backup: Path
    kept: Path | None  # the file that was replaced
    enter_again: list[Note]
    is_complete: bool  # False if the replaced file could not be read, so that more may be lost
    known_until: datetime | None  # the last pick or entry in any file that could be read


def restore(settings: Settings, typed: str | None = None) -> Restored:
    """`typed` is a backup's date, name or path. Without it, the newest sound backup is used."""
    backups, ledger = Backups(settings.backups), settings.ledger
    copies = backups.newest_first()
    backup = _named(backups, typed) if typed else next(filter(can_restore, copies), None)
    if backup is None:
        raise RefusalError("no_sound_backup", folder=backups.folder)
    if ledger.exists() and backup.samefile(ledger):
        raise RefusalError("backup_is_ledger", path=backup)
    if not (can_restore(backup) and (restored := read_record(backup))):
        raise RefusalError("unsound_backup", path=backup)
    with run_lock(settings.state) as alone:
        if not alone:
            raise RefusalError("run_at_work")
        replaced = read_record(ledger)
        latest = replaced or next(filter(None, map(read_record, copies)), restored)
        kept = replace_ledger(ledger, backup)
        with open_context(settings) as context:  # migrates it if it is older
            context.run_state.next_due = None  # the next run is due at once
            context.save_state()
    return Restored(backup, kept, list(_lost(latest, restored)), bool(replaced), latest.last_change)


def _named(backups: Backups, typed: str) -> Path:
    name = typed.strip()
    places = (Path(name).expanduser(), backups.folder / name, backups.folder / f"picks-{name}.db")
    if found := next((place for place in places if place.is_file()), None):
        return found.resolve()
    raise RefusalError("no_such_backup", text=name, folder=backups.folder)


def _lost(latest: Record, restored: Record) -> Iterator[Note]:
    for day in sorted({*latest.picks, *restored.picks}):
        pick, now = latest.picks.get(day), restored.picks.get(day)
        if pick is None:
            if now and now.confirmed and now.batters:
                yield note("lost_undo", kind="pick", day=day)
        elif pick != now and not pick.batters:
            if pick.confirmed or now:
                yield note("lost_pass", day=day)
        elif pick != now:
            ids, names = zip(*pick.batters, strict=True)
            code = "lost_pick" if pick.confirmed else "lost_assumed_pick"
            yield note(code, day=day, names=names, ids=" ".join(map(str, ids)))
    for key, entry in latest.entries.items():
        kind, day = entry["kind"], entry["date"]
        stands = key in restored.entries and not restored.entries[key]["undone_at"]
        if entry["undone_at"] and stands:
            yield note("lost_undo", kind=kind, day=day)
        elif not (entry["undone_at"] or stands):
            if kind in ("streak", "grade") or (kind == "pause" and entry["until"]):
                yield note(f"lost_{kind}", day=day, entry=entry)
            else:
                yield note(
                    "lost_entry", kind="end of a pause" if kind == "pause" else kind, day=day
                )
