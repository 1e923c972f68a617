"""The contest's days and deadlines. Instants are in UTC, so that arithmetic on them is exact."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

# Not taken from baseball.py, which loads numpy: the idle daemon needs this module and not that.
EASTERN = ZoneInfo("America/New_York")
DAY = timedelta(days=1)
LOCK_LEAD = timedelta(minutes=5)  # a pick locks this long before its game


def contest_day(instant: datetime) -> date:
    return instant.astimezone(EASTERN).date()


def eastern(day: date, time_of_day: time) -> datetime:
    return datetime.combine(day, time_of_day, EASTERN).astimezone(UTC)


def scoring_cutoff(day: date) -> datetime:
    """The contest ignores scoring changes to a day's games from this moment on."""
    return eastern(day + DAY, time(8))


def late_grade_cutoff(day: date) -> datetime:
    """A box score read from this moment on may show a change that the contest ignored."""
    return eastern(day + DAY, time(12))


def eastern_minutes(day: date, instant: datetime) -> int:
    """Minutes after that day's midnight."""
    return (instant - eastern(day, time())) // timedelta(minutes=1)
