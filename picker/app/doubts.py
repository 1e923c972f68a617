"""The streaks that the player could have, since he may not have entered what picker assumed."""

from dataclasses import dataclass
from datetime import date, timedelta

from picker.app.day import DayState
from picker.contest.clock import DAY
from picker.contest.season import PlayedDay
from picker.contest.streak import Standing
from picker.store.ledger.games import game_days
from picker.store.ledger.messages import question_days

LONGEST_ABSENCE = 3  # assumed days in a row that he may have skipped
QUESTION_GAME_DAYS = 2  # an unanswered question then lapses, and the assumptions stand
BETWEEN_QUESTIONS = timedelta(days=4)
WORTH_KEEPING = 5  # he is asked before an assumed miss ends a streak this long


@dataclass(frozen=True)
class Doubt:
    possible: list[Standing]  # lowest first; the assumed one is among them
    open_question: date | None  # the day of one that is neither answered nor lapsed
    last_question: date | None

    def may_ask_on(self, day: date) -> bool:
        return not self.last_question or day - self.last_question >= BETWEEN_QUESTIONS


def doubt_before(day: DayState) -> Doubt:
    """His last word on the streak settles all earlier days, and so does a question that lapsed."""
    season, asked = day.season, question_days(day.db, day.date)
    if day.context.settings.assume == "always":
        return Doubt([day.standing], None, None)
    resets = (each.date + DAY * each.after_result for each in season.resets)
    settled = max((each for each in resets if each <= day.date), default=date(season.year, 1, 1))
    open_question = None
    for question in (each for each in asked[-2:] if each > settled):
        if len(game_days(day.db, question, day.date - DAY)) >= QUESTION_GAME_DAYS:
            settled = question
        else:
            open_question = question
    days = [each for each in season.days if settled <= each.date < day.date and each.picks]
    possible = _possible_standings(days, day.standing)
    return Doubt(possible, open_question if possible[1:] else None, max(asked, default=None))


def _possible_standings(days: list[PlayedDay], assumed: Standing) -> list[Standing]:
    """As assumed, or with one run of assumed days skipped."""
    # Each is a standing and the days skipped in its run so far, or -1 once the run is over.
    branches: set[tuple[Standing, int]] = set()
    for day in days:
        entered = {(each.after(day.results), -1) for each, _ in branches}
        runs = {(each, run + 1) for each, run in branches if 0 < run < LONGEST_ABSENCE}
        branches = entered if day.is_sure else {*entered, *runs, (day.before, 1)}
    found = {(each.streak, each.saver): each for each in [*(each for each, _ in branches), assumed]}
    return [found[key] for key in sorted(found)]
