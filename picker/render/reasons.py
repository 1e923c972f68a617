"""The reason for a day's advice, in plain sentences."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

lazy from picker.strategy.advice import Reason

type Figures = Mapping[str, Any]


def reason_text(reason: Reason) -> str:
    """Whole sentences. They begin with the goal if that is no longer the target."""
    code, figures = reason
    sentences = list(_SENTENCES[code](figures))
    target, goal, in_reach = figures["target"], figures["goal"], figures["in_reach"]
    if goal != target or not in_reach:
        sentences.insert(0, goal_news(target, goal, reached=figures["reached"], in_reach=in_reach))
    return " ".join(sentences)


def goal_news(target: int, goal: int, *, reached: bool, in_reach: bool) -> str:
    """A sentence on why the target is no longer played for. `in_reach` is about the goal."""
    news = f"You have reached {target}" if reached else f"A streak of {target} is out of reach"
    if in_reach:
        return f"{news}, so the goal is now {goal}."
    return f"{news}, and there is no time left for a new best."


def _pass(figures: Figures) -> Iterator[str]:
    single, double = figures["single_threshold"], figures["double_threshold"]
    best, second = [*figures["next_best"], 0][:2]
    yield _situation(figures)
    if single is not None:
        shown, needed = _apart(best, single)
        if best < single:
            yield f"A pick is worth making at {needed} or better, and today's best is at {shown}."
        else:
            yield f"The best batter, at {shown}, is too unlikely to play."
    elif double is None:
        yield "No pick can help today."
    else:
        yield "Only a double can help today."
    if double is not None and (single is None or double < single):
        # Two who meet the threshold are passed over only when one of them may not play.
        who = "sure starters" if second >= double else "batters"
        yield f"A double would need two {who} at {_apart(second, double)[1]}."


def _single(figures: Figures) -> Iterator[str]:
    shown, needed = _apart(figures["chances"][0], figures["single_threshold"] or 0)
    second, others = figures["second_threshold"], figures["next_best"]
    yield _situation(figures)
    if figures["nothing_to_lose"]:
        yield f"A miss would cost nothing, and he is at {shown}."
    else:
        yield f"One pick is worth making at {needed} or better, and he is at {shown}."
    if figures["streak"] + 1 == figures["goal"]:
        yield f"One hit makes {figures['goal']}."
    elif second is None:
        yield "A second pick would not help."
    elif others and others[0] < second:
        yield f"A second would need {_apart(others[0], second)[1]}."


def _double(figures: Figures) -> Iterator[str]:
    weaker, second = min(figures["chances"]), figures["second_threshold"]
    both = _chances(figures["chances"])
    yield _situation(figures)
    if figures["needs_double"]:
        yield f"Only a double keeps {figures['goal']} in reach. These two are at {both}."
    elif second is not None and weaker >= second:
        needed = _apart(weaker, second)[1]
        yield f"A second pick is worth making at {needed} or better, and these two are at {both}."
    elif second is not None and figures["teammates"]:
        yield f"At {both} these two are just good enough, because teammates tend to hit together."
    else:
        yield f"These two are at {both}. The second pick helps in case one of them does not bat."


def _nothing_at_stake(figures: Figures) -> Iterator[str]:
    if figures["chances"]:
        yield "This batter is the likeliest to play and get a hit."
    else:
        yield "No batter is likely to get a hit."


def _waiting(figures: Figures) -> Iterator[str]:
    early = _chances(figures["chances"])
    yield f"Waiting for later lineups is worth more than taking {early} in an early game."


def _kept(figures: Figures) -> Iterator[str]:
    yield _situation(figures)
    yield f"Nothing is clearly better than {_held(figures)}."


def _holding(figures: Figures) -> Iterator[str]:
    yield f"Until more lineups are posted, stay with {_held(figures)}."


def _locked(figures: Figures) -> Iterator[str]:
    yield f"The pick has locked at {_chances(figures['chances'])}."


def _situation(figures: Figures) -> str:
    when = "on the last day" if figures["days"] == 1 else f"with {figures['days']} days left"
    cover = ", and the Streak Saver covers a miss" if figures["saver_covers"] else ""
    return f"This is for a streak of {figures['streak']} {when}{cover}."


def _held(figures: Figures) -> str:
    chances = figures["chances"]
    if not chances:
        return "a pass"
    return f"the earlier {'pick' if len(chances) == 1 else 'picks'}, at {_chances(chances)}"


def _chances(chances: Sequence[float]) -> str:
    return " and ".join(f"{chance:.0%}" for chance in chances)


def _apart(one: float, other: float) -> tuple[str, str]:
    """Both as percentages, with a decimal where whole ones would hide the difference."""
    places = 1 if f"{one:.0%}" == f"{other:.0%}" else 0
    return f"{one:.{places}%}", f"{other:.{places}%}"


_SENTENCES: dict[str, Callable[[Figures], Iterator[str]]] = {
    "pass": _pass,
    "single": _single,
    "double": _double,
    "no_batters": lambda _: iter(["No batter is left to pick today."]),
    "nothing_at_stake": _nothing_at_stake,
    "waiting": _waiting,
    "kept": _kept,
    "holding": _holding,
    "locked": _locked,
}
