"""What is still worth playing for."""

CONSOLATION = 20  # the least streak that can take the prize for the season's longest


def longest_possible(streak: int, days: int) -> int:
    return streak + 2 * days


def choose_goal(target: int, streak: int, best: int, days: int) -> int:
    """The target while it is open; otherwise a new best, and one that could take the consolation.

    `days` includes today. With nothing left to play for, the goal is out of reach too.
    """
    best, reach = max(best, streak), longest_possible(streak, days)
    if best < target <= reach:
        return target
    return CONSOLATION if best < CONSOLATION <= reach else best + 1
