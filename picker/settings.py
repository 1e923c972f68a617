"""Where state lives, and the settings in `config.toml` and in `PICKER_<NAME>` variables."""

import difflib
import io
import os
import re
import tomllib
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

lazy import tomlkit
lazy import tzdata
lazy from platformdirs import user_data_path, user_state_path

from picker.errors import PickerError
from picker.forecast.catalog import DAEMON_MODELS, DEFAULT_MODEL
from picker.hours import Hours, minutes_of
from picker.limits import HIGHEST_STREAK, HIGHEST_TARGET, YEARS
from picker.store.files import replacing
lazy from picker.chat.address import check_chat_url

MOST_CONFIG_BYTES = 2**20
_CHECKOUT = Path(__file__).resolve().parents[1]
USUAL_MORNING = time(9)


@dataclass(frozen=True)
class Settings:
    state: Path
    target: int = 57
    model: str = DEFAULT_MODEL
    morning: time | None = None  # Eastern
    hours: Hours | None = None
    assume: str = "seen"
    quiet_below: int = 5  # under this streak, one message a day plus scratches
    interrupt_from: int | None = None  # from this streak, warnings and results ignore his hours
    reminders: bool = True
    results: bool = True
    timezone: ZoneInfo | None = None  # the machine's
    notify: tuple[str, ...] = field(default=(), repr=False)
    chat: str | None = field(default=None, repr=False)
    heartbeat_url: str | None = field(default=None, repr=False)
    telegram_url: str = "https://api.telegram.org"
    mlb_url: str = "https://statsapi.mlb.com"
    retrosheet_url: str = "https://www.retrosheet.org/events"
    register_url: str = "https://github.com/chadwickbureau/register/archive/refs/heads/master.zip"
    requests_per_second: float = 5.0
    now: datetime | None = None  # stands in for the real clock

    def clock(self) -> datetime:
        return (self.now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)

    @property
    def morning_time(self) -> time:
        return self.morning or USUAL_MORNING

    @property
    def cache(self) -> Path:
        return self.state / "cache"

    @property
    def ledger(self) -> Path:
        return self.state / "picks.db"

    @property
    def config(self) -> Path:
        return self.state / "config.toml"

    @property
    def log(self) -> Path:
        return self.state / "picker.log"

    @property
    def report(self) -> Path:
        return self.state / "report.html"

    @property
    def backups(self) -> Path:
        """Outside a checkout, so that `git clean` cannot take the ledger and its copies at once."""
        if self.state != _checkout_state():
            return self.state / "backups"
        return _user_data() / "checkouts" / re.sub(r"\W+", "-", str(_CHECKOUT)).strip("-")

    @property
    def alarm_file(self) -> Path:
        """Outside the state folder, which on macOS and Windows is picker's whole user folder."""
        name = f"{self.state.name[:40]}-{zlib.crc32(os.fsencode(self.state)):08x}.json"
        return user_state_path("picker-alarms", appauthor=False) / name

    @property
    def secrets(self) -> list[str]:
        return [url for url in (*self.notify, self.chat, self.heartbeat_url) if url]


def _checkout_state() -> Path | None:
    is_checkout = (_CHECKOUT / "pyproject.toml").is_file() and (_CHECKOUT / "tests").is_dir()
    return _CHECKOUT / "state" if is_checkout else None


def _user_data() -> Path:
    return user_data_path("picker", appauthor=False)


def _chosen_folder(given: Path | None) -> Path:
    chosen = given or os.environ.get("PICKER_STATE") or _checkout_state() or _user_data()
    return Path(chosen).expanduser().resolve()


def state_folder(given: Path | None = None) -> Path:
    folder = _chosen_folder(given)
    if folder.exists() and not folder.is_dir():
        raise PickerError(f"The state folder {folder} is a file. Give --state a folder.")
    return folder


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _target(value: object) -> int:
    target = int(str(value))
    _require(1 <= target <= HIGHEST_TARGET)
    return target


def _streak(value: object) -> int:
    _require(0 <= int(str(value)) <= HIGHEST_STREAK)
    return int(str(value))


def _switch(value: object) -> bool:
    words = ("false", "true", "off", "on", "no", "yes", "0", "1")
    return bool(words.index(str(value).lower()) % 2)


def _morning(value: object) -> time:
    text = re.sub(r"\s*(eastern|et)$", "", str(value).lower())
    return time(*divmod(minutes_of(text), 60))


def _hours(value: object) -> Hours:
    return Hours.parse("; ".join(map(str, value)) if isinstance(value, list) else str(value))


def _chat(value: object) -> str:
    check_chat_url(str(value))
    return str(value)


def _timezone(value: object) -> ZoneInfo:
    # By the list of names, as a disk that ignores case would accept "america/chicago" as it is.
    names = Path(tzdata.__file__).with_name("zones").read_text(encoding="utf-8").split()
    return ZoneInfo({name.lower(): name for name in names}[str(value).replace(" ", "_").lower()])


def _notify(value: object) -> tuple[str, ...]:
    urls = tuple(str(url).strip() for url in (value if isinstance(value, list) else [value]))
    _require(all("://" in url for url in urls if url))
    return tuple(filter(None, urls))


def _whole_url(value: object) -> str:
    _require(re.fullmatch(r"https?://[^\s/]\S*", str(value)))
    return str(value)


def _url(value: object) -> str:
    return _whole_url(value).rstrip("/")


def _rate(value: object) -> float:
    rate = float(str(value))
    _require(0.1 <= rate < float("inf"))
    return rate


def _instant(value: object) -> datetime:
    instant = datetime.fromisoformat(str(value))
    _require(instant.tzinfo and instant.year in YEARS)
    return instant


class _Kind(NamedTuple):
    parse: Callable[[object], object]
    accepts: str


def _one_of(*choices: str) -> _Kind:
    def parse(value: object) -> str:
        _require(str(value).lower() in choices)
        return str(value).lower()

    return _Kind(parse, f"one of {', '.join(choices)}")


_STREAK = _Kind(_streak, f"a streak from 0 to {HIGHEST_STREAK}")
_SWITCH = _Kind(_switch, "true or false")
_ADDRESS = _Kind(_url, "an http:// or https:// address")
_KEYS = {
    "target": _Kind(_target, f"a whole number from 1 to {HIGHEST_TARGET}"),
    "model": _one_of(*DAEMON_MODELS),
    "morning": _Kind(_morning, 'an Eastern time of day, such as "09:00"'),
    "timezone": _Kind(_timezone, 'a time zone name, such as "America/Chicago"'),
    "notify": _Kind(_notify, 'an Apprise URL or a list of them, such as "ntfy://my-topic"'),
    "chat": _Kind(_chat, "an ntfy:// or tgram:// URL"),
    "hours": _Kind(_hours, 'times such as "12:15-12:45 18:00-22:00" or "mon-fri 6pm-10pm"'),
    "assume": _one_of("seen", "always", "never"),
    "quiet_below": _STREAK,
    "interrupt_from": _STREAK,
    "reminders": _SWITCH,
    "results": _SWITCH,
    "heartbeat_url": _Kind(_whole_url, _ADDRESS.accepts),
    "telegram_url": _ADDRESS,
    "mlb_url": _ADDRESS,
    "retrosheet_url": _ADDRESS,
    "register_url": _ADDRESS,
    "requests_per_second": _Kind(_rate, "a number, 0.1 or more"),
}
_SECRET_KEYS = ("notify", "chat", "heartbeat_url")
_VARIABLES = _KEYS | {"now": _Kind(_instant, "a time with offset, such as 2024-06-01T09:00-04:00")}


def parse_setting(key: str, value: object, where: str) -> Any:
    """The value itself is never quoted back, since it may be a secret."""
    kind = _VARIABLES[key]
    try:
        return kind.parse(value.strip() if isinstance(value, str) else value)
    except ValueError, KeyError:
        raise PickerError(f"{where} must be {kind.accepts}.") from None


def _key(name: str) -> str:
    return name.lower().replace("-", "_").removeprefix("picker_")


def _config_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_CONFIG_BYTES + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise PickerError(
            f"Cannot read {path}: {error.strerror}. Give that file to the user who runs picker."
        ) from None
    if len(content) > MOST_CONFIG_BYTES:
        raise PickerError(f"{path} is past the limit of 1 MB, so it cannot be picker's settings.")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise PickerError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    return text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page


def _parsed(path: Path) -> dict[str, Any]:
    text = _config_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1]
        raise PickerError(f"{path}, line {error.lineno}: {_syntax_fix(line, error.msg)}") from None
    except RecursionError, ValueError:
        raise PickerError(f'{path} cannot be read. Write each setting as key = "value".') from None


def _syntax_fix(line: str, complaint: str) -> str:
    """The line as it should be, where that can be told. A secret's value is never quoted back."""
    found = re.fullmatch(r"\s*([\w-]+)\s*[=:\s]\s*(.*?)(\s+#.*)?\s*", line[:500])
    if not found or (key := _key(found[1])) not in _KEYS:
        return 'write each setting as key = "value", and begin any other line with #.'
    if "overwrite" in complaint:
        return f"{key} is set twice. Remove one of the two lines."
    if key in _SECRET_KEYS or key.endswith("_url"):
        return f'write it as {key} = "URL", with straight double quotes around each URL.'
    value = found[2].strip("\"'\u2018\u2019\u201c\u201d,; ")
    try:
        parse_setting(key, value, key)
    except PickerError as error:
        return str(error)
    return f'write it as {key} = "{value}", with straight double quotes.'


def _from_file(path: Path) -> dict[str, Any]:
    values = {}
    for name, value in _parsed(path).items():
        if (key := _key(name)) not in _KEYS:
            shown = name if re.fullmatch(r"[\w-]{1,40}", name) else "one key"
            meant = difflib.get_close_matches(key, _KEYS, 1)
            hint = f"Did you mean {meant[0]}?" if meant else f"They are {', '.join(_KEYS)}."
            raise PickerError(f"{path}: {shown} is not a setting. {hint}")
        if key in values:
            raise PickerError(f"{path}: {key} is set twice. Remove one of the two lines.")
        is_blank = isinstance(value, str) and not value.strip()
        values[key] = None if is_blank else parse_setting(key, value, f"{path}: {name}")
    if any(values.get(key) for key in _SECRET_KEYS):
        with suppress(OSError):  # another user's file, or a read-only disk
            if path.stat().st_mode & 0o077:
                path.chmod(0o600)
    return {key: value for key, value in values.items() if value is not None}


def _from_variables() -> dict[str, Any]:
    values = {}
    for name, value in os.environ.items():
        key = _key(name)
        if not name.startswith("PICKER_") or key == "state" or not value.strip():
            continue
        if key in _VARIABLES:
            values[key] = parse_setting(key, value, name)
        elif meant := difflib.get_close_matches(key, [*_VARIABLES, "state"], 1, cutoff=0.8):
            raise PickerError(f"{name} is not a setting. Did you mean PICKER_{meant[0].upper()}?")
    return values


def load_settings(state: Path | None = None) -> Settings:
    folder = state_folder(state)
    return Settings(folder, **(_from_file(Settings(folder).config) | _from_variables()))


def salvaged_settings(state: Path | None = None) -> Settings:
    """Whatever can still be read of mistyped settings, for telling the player about the rest."""
    bare = Settings(_chosen_folder(state))
    written: dict[str, object] = {}
    with suppress(PickerError):
        for setting in re.split(r"\n(?=[^\n\"']*=|\w)", _config_text(bare.config)[:100_000]):
            with suppress(ValueError, RecursionError):
                written |= tomllib.loads(setting)
    written |= {name: value for name, value in os.environ.items() if name.startswith("PICKER_")}
    for name, value in written.items():
        with suppress(PickerError):
            if (key := _key(name)) in _VARIABLES:
                bare = replace(bare, **{key: parse_setting(key, value, name)})
    return bare


def save_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Change some keys, keeping the rest of the file and its comments."""
    document = tomlkit.parse(_config_text(path))
    spelling = {_key(name): name for name in document}
    document.update({spelling.get(key, key): value for key, value in changes.items()})
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
