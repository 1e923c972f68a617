"""The `picker` command, and the one place where a failure becomes a line on stderr."""

import io
import logging
import os
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from picker import __version__
from picker.cli import admin, lab, play, review, seasons, service
from picker.cli.options import STATE
from picker.errors import PickerError
from picker.process_pool import use_workers
lazy from picker.render.notes import error_text

SECTIONS = {
    "Each day": [review.today, seasons.week, review.why, *play.COMMANDS],
    "Review": [*review.COMMANDS, seasons.replay],
    "Running it": [*admin.COMMANDS, service.service],
    "The lab": lab.COMMANDS,
}


class _Failure(click.ClickException):
    def __init__(self, message: str, exit_code: int = 1) -> None:
        super().__init__(re.sub(r"\s*[\x00-\x1f\x7f-\x9f]+\s*", " ", message))
        self.exit_code = exit_code  # type: ignore[misc]


@contextmanager
def _failures_as_one_line() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError, BrokenPipeError:
        raise
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "picker"
        problem = error.format_message()
        stop = "" if problem.endswith((".", "?", "?)")) else "."
        raise _Failure(f"{problem}{stop} See `{command} --help`.", error.exit_code) from None
    except PickerError as error:
        raise _Failure(error_text(error)) from None
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        where = getattr(error, "filename", None) or "the disk"
        raise _Failure(f"Cannot use {where}: {cause}. Put that right and try again.") from None


class _Picker(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_as_one_line():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_as_one_line():
            return super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:<11}", c.get_short_help_str(64)) for c in commands])


def _state_option(hidden: bool) -> click.Option:
    def remember(ctx: click.Context, _param: click.Parameter, state: Path | None) -> None:
        if state:
            ctx.meta[STATE] = state

    return click.Option(
        ["--state"],
        type=click.Path(path_type=Path),
        metavar="DIR",
        callback=remember,
        expose_value=False,
        is_eager=True,
        hidden=hidden,
        help="The state folder; also PICKER_STATE.",
    )


@click.group(
    cls=_Picker,
    params=[_state_option(hidden=False)],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="picker")
def cli() -> None:
    """An assistant for MLB's Beat the Streak.

    Example: picker demo
    """


for _command in (command for commands in SECTIONS.values() for command in commands):
    cli.add_command(_command)
    for _each in (_command, *getattr(_command, "commands", {}).values()):
        _each.params.append(_state_option(hidden=True))


class _Stderr(logging.Handler):
    """Looks `sys.stderr` up each time, since a progress bar stands in for it while it is drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.ERROR:  # an error ends the command, and is printed then
            click.echo(record.getMessage(), file=sys.stderr)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on matrices this small, threads only spin
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console need not be able to show every name
    log = logging.getLogger("picker")
    log.setLevel(logging.INFO)
    log.addHandler(_Stderr(logging.INFO))
    use_workers.set(True)
    cli(prog_name="picker")
