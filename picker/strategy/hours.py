"""What the player's hours cost him, and which one more look would help most."""

from collections.abc import Sequence
from typing import NamedTuple

from picker.baseball import Table
from picker.contest.streak import Standing
from picker.strategy.future_days import GameDay, PastDays
from picker.strategy.solver import Outlook

EXTRA_LOOKS = range(9 * 60, 22 * 60, 30)  # minutes after midnight Eastern
WORTH_A_LOOK = 0.01  # of the all-day odds


class HoursValue(NamedTuple):
    """Shares are of the odds of a player who is always there."""

    share: float
    extra_look: int | None  # minutes after midnight Eastern; None if no look would add much
    share_with_look: float


def value_hours(
    goal: int, standing: Standing, calendar: Sequence[GameDay], record: Table
) -> HoursValue:
    """For the calendar's own windows. The extra look is at the same time every day he plays."""
    past = PastDays.of(record)

    def chance(days: Sequence[GameDay]) -> float:
        return Outlook.over(goal, past.sample(days)).chance(standing)

    def with_look(day: GameDay, minute: int) -> GameDay:
        if not day.windows or any(first <= minute <= last for first, last in day.windows):
            return day
        return day._replace(windows=(*day.windows, (minute, minute)))

    all_day = chance([day._replace(windows=None) for day in calendar])
    if not all_day:
        return HoursValue(1.0, None, 1.0)
    share = min(chance(calendar) / all_day, 1.0)
    shares = {
        minute: min(chance([with_look(day, minute) for day in calendar]) / all_day, 1.0)
        for minute in EXTRA_LOOKS
    }
    best = max(shares, key=shares.__getitem__)
    if shares[best] < share + WORTH_A_LOOK:
        return HoursValue(share, None, share)
    return HoursValue(share, best, shares[best])
