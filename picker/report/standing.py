"""Where the player stands, and what something he has just entered did to that."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from picker.contest.clock import DAY
from picker.contest.streak import Standing
from picker.daily import planning, prospects, words
from picker.daily.desk import Desk
from picker.daily.watch import absence
from picker.render.reasons import goal_news
from picker.render.terminal import say
from picker.report.today import Batter, Board
from picker.report.today_text import picks_text
from picker.store.ledger.advice import reached_advice
from picker.store.ledger.choices import Choice, same_batters
from picker.store.ledger.entries import corrections, entered_picks, paused_days
from picker.store.ledger.season import read_season


@dataclass
class Position:
    streak: int  # with today's result, once there is one
    assumed: int
    saver: bool
    best: int
    pending: list[date]
    target: int
    win_chance: float
    goal: int  # the target, or what is played for once that is reached or out of reach
    goal_chance: float
    basis: str
    pauses: list[tuple[date, date]]  # the first and last day of each that is not over
    advice_changed: bool  # since the player last heard it


@dataclass
class Priced:
    """An entry for one day, beside the advice."""

    date: date
    picks: list[Batter]
    advised: list[Batter] | None  # None if there was no advice, or the entry follows it
    goal: int | None
    goal_chance: float | None
    advised_goal_chance: float | None
    notes: list[str]


def position(desk: Desk, revise: bool = False) -> Position:
    db, today, target = desk.db, desk.today, desk.settings.target
    season, ahead = read_season(db, today.year), prospects.days_ahead(desk)
    now, goal = season.after(today), ahead.goal(target)
    chances = {each: prospects.win_chance(desk, each) for each in {target, goal}}
    paused = {day for day in paused_days(db) if day >= today}
    heard = reached_advice(db, today) if revise and entered_picks(db, today) is None else None
    advice = heard and planning.revise_advice(desk)
    return Position(
        now.streak,
        now.assumed,
        now.saver,
        now.best,
        [day.date for day in season.pending(before=today + DAY)],
        target,
        chances[target],
        goal,
        chances[goal],
        ahead.description,
        _spans(paused),
        bool(heard and advice and not same_batters(heard.picks, advice.picks)),
    )


def _spans(days: set[date]) -> list[tuple[date, date]]:
    firsts = sorted(day for day in days if day - DAY not in days)
    return list(zip(firsts, sorted(day for day in days if day + DAY not in days), strict=True))


def show_standing(now: Position, style: str = "") -> None:
    standing = words.standing_text(Standing(now.streak, now.saver, assumed=now.assumed))
    say(f"{standing}. Best this season {now.best}.", style)


def show_position(now: Position, before: Position | None = None) -> None:
    show_standing(now, "" if before else "bold")
    if now.goal != now.target:
        reached, in_reach = now.win_chance > 0, now.goal_chance > 0
        say(goal_news(now.target, now.goal, reached=reached, in_reach=in_reach))
    earlier = words.odds(before.goal_chance) if before and before.goal == now.goal else None
    change = f" (it was {earlier})" if earlier not in (None, words.odds(now.goal_chance)) else ""
    say(f"Chance of {now.goal}: {words.odds(now.goal_chance)}{change}, {now.basis}.")
    if now.advice_changed:
        say("That changes today's advice; the old is assumed until you see it: `picker today`.")
    elif now.pending:
        days = ", ".join(map(words.day_name, now.pending[-3:]))
        say(f"No result yet for {days}; `picker today` looks again.")
    for first, last in now.pauses:
        say(f"Days off: {words.day_name(first)} through {words.day_name(last)}.")


def price(desk: Desk, day: date, picks: Sequence[Choice], replaced: Sequence[Choice]) -> Priced:
    """`replaced` is what counted for that day before this entry."""
    db, board, season = desk.db, Board(desk, day), read_season(desk.db, day.year)
    advice = (day == desk.today and planning.revise_advice(desk)) or reached_advice(db, day)
    differs = advice is not None and not same_batters(advice.picks, picks)
    advised = board.chosen(advice.picks) if advice and differs else None
    view = Priced(day, board.chosen(picks), advised, None, None, None, [])
    for batter, graded in zip(view.picks, getattr(season.on(day), "picks", ()), strict=True):
        batter.result, game = graded.result, board.games[batter.game_pk]
        if not game.is_offered:
            view.notes.append(f"{batter.name}'s game is {game.status}, so that pick is a Pass.")
        elif missing := absence(db, day, game.game_pk, batter.batter_id):
            view.notes.append(f"{batter.name} is {missing}; a pinch-hit out would count.")
    for fixed in [each.date for each in corrections(db) if day < each.date][:1]:
        view.notes.append(f"The streak does not move: you set it on {words.day_name(fixed)}.")
    if day != desk.today:
        return view
    if not same_batters(replaced, picks):
        if planning.is_locked(picks, board.games, desk.clock()):
            view.notes.append("That has locked, so it counts only if you entered it in time.")
        elif planning.is_locked(replaced, board.games, desk.clock()):
            earlier = picks_text(board.chosen(replaced))
            view.notes.append(f"This replaces {earlier}, which had locked. `picker undo` if wrong.")
    if board.batters:
        adviser = planning.adviser_for(desk, season.before(day))
        view.goal, view.goal_chance = adviser.goal, adviser.value(prospects.priced(desk, picks))
        if advice and differs:
            view.advised_goal_chance = adviser.value(prospects.priced(desk, advice.picks))
    return view


def show_priced(view: Priced, now: Position) -> None:
    say(f"Recorded for {words.day_name(view.date)}: {picks_text(view.picks) or 'a pass'}.", "bold")
    for note in view.notes:
        say(note, "yellow")
    if view.advised is not None:
        say(f"The advice: {picks_text(view.advised) or 'a pass'}.")
    yours, ours = view.goal_chance, view.advised_goal_chance
    if yours is None or not ours:
        show_position(now, now)
        return
    both = f"{words.odds(yours, ours)}, against {words.odds(ours, yours)} with the advice"
    say(f"Chance of {view.goal}: {both}.")
    change = "gives up" if yours <= ours else "adds"
    say(f"That {change} {abs(yours / ours - 1):.1%} of your chance.")
    show_standing(now)
