"""`picker.log` in the state folder. It gets tracebacks, and never a secret."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, unquote
lazy from logging.handlers import RotatingFileHandler

from picker.errors import PickerError
from picker.settings import Settings

LOG_BYTES, LOG_FILES = 2**20, 3

log = logging.getLogger("picker")


def without_secrets(text: str, urls: Sequence[str]) -> str:
    """Errors quote parts of a URL as well as the whole, so each part is hidden."""
    parts = {part for url in urls for part in re.split(r"[/:@?&=,\s]", url.partition("://")[2])}
    forms = {form for part in parts for form in (part, quote(part), unquote(part))}
    for secret in sorted({*urls, *forms} - {""}, key=len, reverse=True):
        pattern = re.escape(secret) if len(secret) >= 8 else rf"\b{re.escape(secret)}\b"
        text = re.sub(pattern, "***", text) if len(secret) > 2 else text
    return text


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secrets = secrets

    def formatException(self, ei: Any) -> str:  # noqa: N802
        return without_secrets(super().formatException(ei), self._secrets)


@contextmanager
def logging_to_file(settings: Settings) -> Iterator[None]:
    """An error that ends the block is logged too."""
    handler = RotatingFileHandler(settings.log, "a", LOG_BYTES, LOG_FILES, "utf-8", delay=True)
    handler.setFormatter(_Formatter(settings.secrets))
    logging.raiseExceptions = False  # a full disk is reported once, not by each line logged
    log.setLevel(logging.DEBUG)
    log.addHandler(handler)
    try:
        yield
    except (PickerError, OSError) as error:
        log.error("%s", error)
        raise
    except Exception:
        log.exception("picker crashed.")
        raise
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()
