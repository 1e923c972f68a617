"""What `picker restore` did, and what is left for the player to do."""

from datetime import tzinfo

from picker.app.restore import Restored
from picker.render.notes import fill, sentences_of


def restored_lines(view: Restored, zone: tzinfo | None) -> list[str]:
    lines = [f"Restored {view.backup}."]
    if view.kept:
        lines.append(f"The file that it replaced is kept as {view.kept}.")
    if view.enter_again:
        lines.append("The backup lacks these, so enter them again after `picker today`:")
        lines += [f"  {line}" for line in sentences_of(view.enter_again, zone)]
    elif view.is_complete:
        lines.append("Nothing needs to be entered again.")
    if not view.is_complete:
        since = (
            fill(" after {at:moment}", {"at": view.known_until}, zone) if view.known_until else ""
        )
        lines.append(
            f"picker cannot tell what you entered{since}. "
            "Compare `picker history` with the contest's app, and enter whatever is missing."
        )
    return lines
