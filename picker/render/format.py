"""How times, chances, batting lines and streaks are written, wherever they appear."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo

from picker.app.day import Batter
from picker.baseball import BattingLine
from picker.contest.grading import Result
from picker.contest.season import GradedPick

RESULTS: dict[Result, str] = {
    Result.HIT: "Hit",
    Result.NO_HIT: "No Hit",
    Result.PASS: "Pass",
    Result.PENDING: "pending",
}
_SUFFIXES = ("Jr.", "Sr.", "II", "III", "IV")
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
    """With a capital and one full stop, even after "Jr."."""
    return f"{phrase[:1].upper()}{phrase[1:].removesuffix('.')}."


def listed(items: Sequence[object], word: str = "and") -> str:
    *others, last = map(str, items or [""])
    return f"{', '.join(others)} {word} {last}" if others else last


def time_of_day(instant: datetime, zone: tzinfo | None, with_zone: bool = True) -> str:
    local = instant.astimezone(zone)
    text = f"{local.hour % 12 or 12}:{local.minute:02} {'AM' if local.hour < 12 else 'PM'}"
    name = local.tzname() or ""
    # Windows names the machine's zone in full, as "Eastern Daylight Time".
    name = "".join(word[0] for word in name.split()) if " " in name else name
    return f"{text} {name}" if with_zone else text


def day_name(day: date) -> str:
    return f"{day:%a %b} {day.day}"


def duration(length: timedelta) -> str:
    minutes = max(length // timedelta(minutes=1), 0)
    if minutes < 120:
        return count(minutes, "minute")
    return f"{minutes // 60} hours" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"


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


def streak_sentence(streak: int, assumed: int, saver: bool, certain: bool = True) -> str:
    condition = "" if certain else ", if you did as picker assumed"
    if assumed:
        condition = f", if you entered the {count(assumed, 'pick')} that picker assumed"
    return f"Streak {streak}{condition}. Streak Saver {'available' if saver else 'used'}."


def surname(name: str) -> str:
    """Witt for Bobby Witt Jr., and De La Cruz for Elly De La Cruz."""
    first, *rest = [word for word in name.split() if word not in _SUFFIXES] or [name]
    return " ".join(word for word in rest if not word.endswith(".")) or first


def name_with_game(batter: Batter) -> str:
    return f"{batter.name} (game {batter.game_number})" if batter.game_number else batter.name


def picks_text(picks: Sequence[Batter], digits: int = 1) -> str:
    def one(batter: Batter) -> str:
        chance = "" if batter.p is None else f" {percent(batter.p, digits)}"
        result = "" if batter.result == Result.PENDING else f" ({RESULTS[batter.result]})"
        return f"{name_with_game(batter)}{chance}{result}"

    return " + ".join(map(one, picks))


def matchup(batter: Batter) -> str:
    return f"{batter.team} {'v' if batter.home else '@'} {batter.opponent}"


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
