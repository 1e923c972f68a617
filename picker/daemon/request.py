"""Reading a reply: the command line's words, as a phone's keyboard delivers them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

OPTIONS = ("date", "until", "from", "saver", "advice", "game")  # each takes a value
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTH = "|".join(f"{name}|{name[:3]}" for name in MONTHS) + "|sept"
_DAY_NAME = "(mon|tues|wednes|thurs|fri|satur|sun)day"
_DATE = (
    rf"{_DAY_NAME}|yesterday|today|tomorrow|\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?(/\d\d(\d\d)?)?"
)
_FIRST_WORDS = {
    "entered": "pick",
    "picked": "pick",
    "passed": "pass",
    "skip": "pass",
    "skipped": "pass",
    "resume": "pause cancel",
    "unpause": "pause cancel",
    "lift": "avoid lift",
    "unavoid": "avoid lift",
    "yesterday": "today yesterday",
    "tomorrow": "today tomorrow",
    **dict.fromkeys(("start", "hi", "hello", "test"), "help"),
}
_SPELLINGS = {
    r"\blast night\b": "yesterday",
    r"\b(till?|through)\b": "until",
    r"\bno[ -]?hits?\b": "no_hit",
    r"\bg(?:ame)?([12])\b": r"game \1",
}
_SAYS_ITS_OWN_TIMES = ("hours", "busy", "free")


@dataclass(frozen=True)
class Request:
    """`grade witt hit --date 6/1` has the word "grade", two arguments and one option."""

    word: str
    arguments: tuple[str, ...] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    games: tuple[str, ...] = ()  # the one option that can be given twice

    def __str__(self) -> str:
        """As `parse` reads it."""
        arguments = [f'"{each}"' if " " in each else each for each in self.arguments]
        options = [*self.options.items(), *(("game", game) for game in self.games)]
        return " ".join([self.word, *arguments, *(f"--{name} {value}" for name, value in options)])


def parse(text: str) -> Request:
    """Never fails. What it cannot place stays among the arguments, for the word to refuse."""
    word, _, rest = _plain(text).partition(" ")
    word, _, rest = f"{_FIRST_WORDS.get(word, word)} {rest}".strip().partition(" ")
    rest = re.sub(rf"\b({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?\b", _month_and_day, rest)
    if word in _SAYS_ITS_OWN_TIMES:
        return Request(word, tuple(_without_dashes(rest).split()))
    for pattern, spelling in _SPELLINGS.items():
        rest = re.sub(pattern, spelling, rest)
    tokens = [each.strip('" ') for each in re.findall(r'"[^"]*"|\S+', _without_dashes(rest))]
    arguments: list[str] = []
    options: dict[str, str] = {}
    games: list[str] = []
    while tokens:
        token = tokens.pop(0)
        if token == "game" and tokens:
            games.append(tokens.pop(0))
        elif token in OPTIONS and tokens and token not in options:
            options[token] = tokens.pop(0)
        elif re.fullmatch(_DATE, token) and "date" not in options:
            options["date"] = token
        elif token not in ("", "on", "for"):
            arguments.append(token)
    return Request(word, tuple(arguments), options, tuple(games))


def _plain(text: str) -> str:
    """Without the capitals, curly quotes, long dashes and full stop that a keyboard adds."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", re.sub(r"[\u201c-\u201e]", '"', text))
    text = re.sub(r'^"([^"]*)"$', r"\1", " ".join(text.split()).strip("`"))
    text = re.sub(r"^/?(picker )?-*(\w+)(@\w+)?[:,]?", r"\2", text)  # Telegram's "/today@my_bot"
    text = re.sub(r"^(my streak|(i['\u2019]?m|i am) at)\b", "streak", text)
    text = re.sub(r"^i (?=entered|picked|passed|skipped)", "", text)
    return "help" if text == "?" else text.rstrip(".!? ")


def _without_dashes(text: str) -> str:
    """`--date=6/1`, `-date 6/1` and `date 6/1` are all the same."""
    return re.sub(r"(?<!\S)(?:- ?)+([a-z]+)=?", r"\1 ", text)


def _month_and_day(found: re.Match[str]) -> str:
    return f"{[name[:3] for name in MONTHS].index(found[1][:3]) + 1}/{found[2]}"
