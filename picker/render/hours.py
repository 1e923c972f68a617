"""What the player's hours keep of the odds."""

from datetime import date, tzinfo

from picker.app.hours import HoursView
from picker.contest.clock import EASTERN
from picker.render import format as fmt


def hours_lines(view: HoursView, zone: tzinfo | None) -> list[str]:
    lines = [
        f"Your hours keep {view.share:.0%} of the chance of {view.goal} "
        "that you would have if you could look all day.",
        f"They are {view.hours}, {view.timezone} time{', the default' * view.is_default}.",
        *(
            f"On {fmt.day_name(date.fromisoformat(day))}: {hours or 'none'}."
            for day, hours in view.changed_days.items()
        ),
    ]
    if view.extra_look:
        when = fmt.time_of_day(view.extra_look, zone or EASTERN)
        lines.append(
            f"One more look, at {when}, would add most: {view.share_with_look:.0%} in all."
        )
    else:
        lines.append("No extra look would add much.")
    return [*lines, "To change them: `picker hours set 12:15-12:45 18:00-22:00`."]
