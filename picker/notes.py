"""Something to tell the player, as a code and its figures. `render/notes.py` has the words."""

from typing import Any, NamedTuple

from picker.errors import PickerError


class Note(NamedTuple):
    code: str
    figures: dict[str, Any]


def note(code: str, **figures: object) -> Note:
    return Note(code, figures)


class RefusalError(PickerError):
    """What the player asked for cannot be done. Each interface puts the note into words."""

    def __init__(self, code: str, **figures: object) -> None:
        super().__init__(code)
        self.note = Note(code, figures)
