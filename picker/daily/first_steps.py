"""`picker init`: saving a player's answers, and trying out where messages go."""

from collections.abc import Callable
from typing import NamedTuple

from picker.chat.message import Delivery, Message
from picker.chat.notify import check_urls, deliver
from picker.daily.desk import Desk
from picker.daily.entering import set_streak
from picker.errors import PickerError
from picker.settings import parse_setting, save_settings
from picker.store.ledger.season import read_season

TEST_MESSAGE = ("picker is set up", "Each morning's advice will arrive like this.")


class Answers(NamedTuple):
    """None leaves a thing as it is."""

    target: int | None
    streak: int | None
    saver: bool | None
    timezone: str | None
    notify: tuple[str, ...] | None


def set_up(desk: Desk, answers: Answers, show: Callable[[str], None]) -> None:
    changes: dict[str, object] = {}
    if answers.target is not None:
        changes["target"] = parse_setting("target", answers.target, "The target")
    if answers.timezone is not None:
        changes["timezone"] = parse_setting("timezone", answers.timezone, "The time zone").key
    urls = desk.settings.notify
    if answers.notify is not None:
        urls = parse_setting("notify", list(answers.notify), "Where to send messages")
    if urls:
        check_urls(urls)
    failed = bool(urls) and deliver(urls, Message(*TEST_MESSAGE)) is Delivery.FAILED
    # URLs are secrets, perhaps kept nowhere else, so only one that works replaces another.
    kept = failed and desk.settings.notify not in ((), urls)
    if answers.notify is not None and not kept:
        changes["notify"] = list(urls)
    save_settings(desk.settings.config, changes)
    show(f"Saved {desk.settings.config}.")

    standing = read_season(desk.db, desk.today.year).before(desk.today)
    streak = standing.streak if answers.streak is None else answers.streak
    if streak != standing.streak or answers.saver not in (None, standing.saver):
        set_streak(desk, streak, answers.saver)

    if failed:
        old = ", so the old URL stays" if kept else ""
        raise PickerError(f"The test message was not delivered{old}. Check the URL and try again.")
    show(
        "Sent a test message."
        if urls
        else "With nowhere to send them, messages are printed and logged."
    )
