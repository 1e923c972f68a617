"""Who is being kept out of the advice."""

from collections.abc import Sequence

from picker.app.avoid import AvoidedName
from picker.render import format as fmt


def avoided_lines(view: Sequence[AvoidedName]) -> list[str]:
    if not view:
        return ["You are avoiding nobody. To start: `picker avoid NAME`."]

    def line(each: AvoidedName) -> str:
        is_all_season = (each.until.month, each.until.day) == (12, 31)
        until = "for the season" if is_all_season else f"through {fmt.day_name(each.until)}"
        return f"{each.name}, {until}"

    return ["Kept out of the advice:", *map(line, view), "To stop: `picker avoid --lift NAME`."]
