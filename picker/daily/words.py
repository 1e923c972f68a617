"""How times, chances, lines and streaks are put into words, in messages and reports alike."""

from datetime import date, datetime, tzinfo

from picker.baseball import BattingLine
from picker.contest.grading import Result
from picker.contest.streak import Standing
from picker.store.ledger.season import GradedPick

RESULTS = {
    Result.HIT: "Hit",
    Result.NO_HIT: "No Hit",
    Result.PASS: "Pass",
    Result.PENDING: "pending",
}
_EXTRAS = {
    "home_runs": "HR",
    "walks": "BB",
    "hit_by_pitch": "HBP",
    "sac_flies": "SF",
    "sac_bunts": "SH",
}


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}".removesuffix(".") + "."


def in_game(name: str, number: int | None) -> str:
    return f"{name} (game {number})" if number else name


def clock_time(instant: datetime, zone: tzinfo | None, with_zone: bool = True) -> str:
    local = instant.astimezone(zone)
    text = f"{local.hour % 12 or 12}:{local.minute:02} {'AM' if local.hour < 12 else 'PM'}"
    return f"{text} {local:%Z}" if with_zone else text


def day_name(day: date) -> str:
    return f"{day:%a %b} {day.day}"


def percent(chance: float | None, digits: int = 1) -> str:
    return "-" if chance is None else f"{chance:.{digits}%}"


def odds(chance: float, beside: float = 1.0) -> str:
    """A percentage if both it and a chance shown `beside` it are worth one, or "1 in 21,400"."""
    if chance <= 0 or chance >= 1:
        return "none" if chance <= 0 else "certain"
    if chance >= 0.01 and (beside >= 0.01 or chance >= 0.1):
        return percent(chance) if chance < 0.999 else "over 99.9%"
    if chance < 1e-12:
        return "under 1 in a trillion"
    return f"1 in {float(f'{1 / chance:.3g}'):,.0f}"


def standing_text(standing: Standing) -> str:
    assumed = f" ({standing.assumed} assumed)" if standing.streak else ""
    return f"Streak {standing.streak}{assumed}, saver {'unused' if standing.saver else 'used'}"


def line_text(line: BattingLine) -> str:
    extras = [
        label if number == 1 else f"{number} {label}"
        for name, label in _EXTRAS.items()
        if (number := getattr(line, name))
    ]
    return ", ".join([f"{line.hits}-for-{line.at_bats}", *extras])


def box_text(pick: GradedPick) -> str:
    """What the batter did, or why he did nothing. Empty until the game has been read."""
    batted = [line_text(pick.line)] if pick.line and pick.line.plate_appearances else []
    if pick.game_status in (None, "final"):
        return "".join(batted) or ("did not bat" if pick.game_status else "")
    return ", ".join([*batted, str(pick.game_status)])
