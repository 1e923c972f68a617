"""What `picker service` says."""

from collections.abc import Iterable, Iterator
from pathlib import Path

STATUS = {
    "running": "The service is running.",
    "stopped": "The service is installed but not running. `picker status` may say why, "
    "and `picker service install` starts it again.",
    "absent": "The service is not installed. `picker service install` installs it.",
}
REMOVED = "The service is removed. Your picks and settings are kept."
NOTHING_TO_REMOVE = "The service is not installed, so there is nothing to remove."


def how_to_install(system: str, state: Path) -> str:
    return f'\nInstall it with: picker --state "{state}" service install --for {system}'


def installed(state: Path, runs_when_logged_out: bool) -> str:
    logged_in = "" if runs_when_logged_out else " and you are logged in"
    return (
        f"The service is installed and started, for {state}.\n"
        f"picker runs whenever this computer is awake{logged_in}."
    )


def warnings(protected: Iterable[Path], variables: Iterable[str]) -> Iterator[str]:
    for path in protected:
        yield (
            f"macOS may keep the service out of {path}, which is in a protected folder. "
            "Move it elsewhere in your home folder, then run `picker service install` again."
        )
    if names := ", ".join(sorted(variables)):
        yield f"The service reads config.toml, not this shell's {names}."
