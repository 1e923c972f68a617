"""Results as plain data for `--json` and for Python, under the keys that scripts rely on."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo
from typing import Any

from picker.notes import Note
lazy from picker.app.corrections import Correction
lazy from picker.app.history import Streak
lazy from picker.app.picks import RecordedPick
lazy from picker.contest.season import PlayedDay
lazy from picker.render.notes import sentence_of

# Fields whose key is not their name. None leaves a field out.
_KEYS = {
    "lineup_posted": "confirmed",
    "counted": "record",
    "ledger_kind": "record",
    "source": "record",
    "calibration_shift": "correction",
    "groups": None,
    "advice_id": None,
}


def plain(value: object, zone: tzinfo | None = None) -> Any:
    """Records become dicts, less any numpy tables, and notes become sentences. NaN is None."""
    if isinstance(value, Note):
        return sentence_of(value, zone)
    if isinstance(value, datetime):
        return value.astimezone(zone)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if hasattr(value, "_asdict") or hasattr(value, "__dataclass_fields__"):
        fields = value._asdict() if hasattr(value, "_asdict") else vars(value)
        value = {key: x for name, x in fields.items() if (key := _KEYS.get(name, name))}
    if isinstance(value, Mapping):
        return {key: plain(x, zone) for key, x in value.items() if not getattr(x, "ndim", 0)}
    return [plain(each, zone) for each in value] if isinstance(value, list | tuple) else value


def json_text(value: object, zone: tzinfo | None = None) -> str:
    def text(other: object) -> str:
        return other.isoformat() if isinstance(other, datetime) else str(other)

    return json.dumps(plain(value, zone), indent=2, default=text)


def recorded_pick_data(view: RecordedPick) -> dict[str, object]:
    return vars(view.position) | {key: x for key, x in vars(view).items() if key != "position"}


def correction_data(view: Correction) -> dict[str, object]:
    return vars(view.after) | {"win_chance_before": view.before.win_chance, "notes": view.notes}


def days_data(days: Sequence[PlayedDay]) -> list[dict[str, Any]]:
    return [
        {
            "date": day.date,
            "action": day.action,
            "streak": day.after.streak,
            "assumed": day.after.assumed,
            "saver": day.after.saver,
            "confirmed": day.confirmed,
            "picks": plain(day.picks),
            "advised": plain(day.advised),
        }
        for day in days
    ]


def streaks_data(streaks: Sequence[Streak]) -> list[dict[str, Any]]:
    rows = [dict(vars(streak)) for streak in streaks]
    for row in rows:
        if row.pop("ended_by_reset"):
            row["ended_by"] = ["your correction"]
    return rows
