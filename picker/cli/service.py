"""`picker service` and its subcommands."""

import os
import sys

import click

from picker.cli.options import settings
lazy from picker.daemon.service import SERVICES, Service, ServiceStatus
lazy from picker.render import service as words

THIS_SYSTEM = {"darwin": "launchd", "win32": "schtasks"}.get(sys.platform, "systemd")

_system_option = click.option(
    "--for",
    "system",
    type=click.Choice(["systemd", "launchd", "schtasks"]),
    help="By default this system's.",
)


def _service(system: str | None) -> Service:
    group = click.get_current_context().parent
    system = system or (group.params.get("system") if group else None) or THIS_SYSTEM
    return SERVICES[system](settings().state)


def _warn(chosen: Service) -> None:
    variables = {name for name in os.environ if name.startswith("PICKER_")} - {"PICKER_STATE"}
    for warning in words.warnings(chosen.protected_paths(), variables):
        click.echo(warning, err=True)


@click.group(invoke_without_command=True)
@_system_option
@click.pass_context
def service(ctx: click.Context, system: str | None) -> None:
    """Keep picker running; alone, print the service's definition.

    Example: picker service install
    """
    if ctx.invoked_subcommand is None:
        chosen = _service(system)
        click.echo(chosen.definition(), nl=False)
        click.echo(words.how_to_install(system or THIS_SYSTEM, chosen.state), err=True)
        _warn(chosen)


@service.command()
@_system_option
def install(system: str | None) -> None:
    """Start picker now, and whenever you log in.

    Example: picker service install
    """
    chosen = _service(system)
    chosen.install()
    click.echo(words.installed(chosen.state, chosen.runs_when_logged_out()))
    _warn(chosen)


@service.command()
@_system_option
@click.pass_context
def status(ctx: click.Context, system: str | None) -> None:
    """Show whether the service is running; the exit code is 1 if not.

    Example: picker service status
    """
    found = _service(system).status()
    click.echo(words.STATUS[found])
    ctx.exit(0 if found is ServiceStatus.RUNNING else 1)


@service.command()
@_system_option
def remove(system: str | None) -> None:
    """Stop the service and remove it. Your picks are kept.

    Example: picker service remove
    """
    chosen = _service(system)
    if chosen.status() is ServiceStatus.ABSENT:
        click.echo(words.NOTHING_TO_REMOVE)
    else:
        chosen.remove()
        click.echo(words.REMOVED)
