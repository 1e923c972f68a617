"""How long work tells its caller how far it has got."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[], None]
# Given a title and a number of steps, yields a function to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Advance]]


def silent(title: str, total: int) -> AbstractContextManager[Advance]:
    return nullcontext(lambda: None)


def spread(advance: Advance, steps: int, calls: int) -> Advance:
    """A function that, called `calls` times, advances `steps` times in all."""
    made = 0

    def call() -> None:
        nonlocal made
        made += 1
        for _ in range(made * steps // calls - (made - 1) * steps // calls):
            advance()

    return call
