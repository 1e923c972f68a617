"""What the phone is told when a fault stops the advice: the cause, and then the fix."""

import errno
from datetime import timedelta
from pathlib import Path

STOPPED = "picker has stopped"
NEEDS_YOU = "picker needs you"
RECOVERY = ("picker is working again", "The problem is over, and there is nothing more to do.")

KILLED = (
    "Its runs are being killed before they finish. The usual cause is too little memory: free "
    "some, then try `picker run`."
)
CANNOT_START = "It fails as it starts. Run `picker run` to see why; reinstalling picker may fix it."
HELD_UP = (
    "Another picker command has kept it waiting for half an hour. End that command, or resume it "
    "with `fg` if it is suspended."
)
UNDELIVERED = "A message could not be delivered. Test with `picker init`."


def alarm(text: str, quiet_for: timedelta) -> str:
    if not quiet_for:
        return text
    hours = quiet_for // timedelta(hours=1)
    return f"{text}\nThis keeps coming back. You will hear once it is gone for {hours} hours."


def no_config(path: Path) -> str:
    return f"{path} is gone or empty, so no advice is sent. Put it back, or run `picker init`."


def crashed(error: Exception, log: Path) -> str:
    return (
        f"picker crashed with {type(error).__name__}. Upgrade picker, and if that does not help, "
        f"report the traceback in {log}."
    )


def disk_trouble(error: OSError, state: Path) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    fix = "Free some space on that disk" if is_full else "Make sure that you may write there"
    return f"Cannot use {error.filename or state}: {error.strerror or error}. {fix}."
