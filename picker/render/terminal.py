"""The terminal: consoles, tables and progress bars on which outside text stays text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from picker.progress import spread

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PIPE_WIDTH = 200  # wide enough that no row is folded in a pipe


def plain(text: object, style: str = "") -> Text:
    """Text that can hold neither markup nor escape sequences."""
    return text if isinstance(text, Text) else Text(_CONTROLS.sub("", str(text)), style)


def console(stderr: bool = False) -> Console:
    out = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if out.no_color:
        out = Console(stderr=stderr, markup=False, highlight=False, emoji=False, color_system=None)
    if not out.is_terminal:
        out.width = _PIPE_WIDTH
    return out


def say(text: object = "", style: str = "", wrap: bool = True) -> None:
    """Without `wrap`, a path or a command stays in one piece for copying."""
    out = console()
    out.print(plain(text, style), soft_wrap=not (wrap and out.is_terminal))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that begins with ">" is aligned right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in headings:
        right = heading.startswith(">")
        table.add_column(heading.lstrip(">"), justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each unit of work. Draws only on a terminal."""
    from rich.progress import Progress

    errors = console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)


@contextmanager
def progress_anywhere(title: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and elsewhere a line for each quarter of the work."""
    errors, quarters = console(stderr=True), iter(range(1, 5))
    if errors.is_terminal or total < 2:
        with progress_bar(title, total) as advance:
            yield advance
    else:
        yield spread(lambda: errors.print(f"{title}: {25 * next(quarters, 4)}%"), 4, total)
