"""Polite GET requests that end in an answer or in one line saying why not."""

import io
import json
import threading
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, NamedTuple

import requests
from urllib3 import Retry, exceptions
from urllib3.util import parse_url

from picker import __version__
from picker.sources.league import SourceError

USER_AGENT = f"picker/{__version__} (a personal Beat the Streak assistant)"
MEGABYTE = 2**20
MOST_JSON_BYTES = 16 * MEGABYTE  # a game is about 1 MB, a season's schedule about 4
_TRANSIENT = {408, 425, 429, 500, 502, 503, 504}
_MOST_REDIRECTS = 5  # they are followed at once, outside the pace
_CHUNK_BYTES = 2**16
_TOO_SLOW = "it answered too slowly"


class Timeouts(NamedTuple):
    """In seconds, unless named otherwise."""

    connect: float = 3.05
    silence: float = 10
    answer: float = 15  # for a whole request, plus a second for each `slowest_bytes` received
    slowest_bytes: int = 20_000
    longest_answer: float = 600  # however much is arriving
    back_off: float = 0.25  # doubling
    longest_wait: float = 30  # on Retry-After; past that, requests fail until the time is up
    longest_rest: float = 900  # however far off that time is


class NotFoundError(SourceError):
    """HTTP 404."""


class ForbiddenError(SourceError):
    """HTTP 403."""


class NotAcceptableError(SourceError):
    """HTTP 406."""


_REFUSALS = {403: ForbiddenError, 404: NotFoundError, 406: NotAcceptableError}


class _AttemptError(Exception):
    """A failure that another attempt may get past."""


class _NoAnswerError(_AttemptError, exceptions.ProtocolError):
    """A slow or hopeless one. Retry counts it as a `read` error, of which it allows fewer."""


def in_background[Result](work: Callable[[], Result]) -> Future[Result]:
    """Unlike an executor's thread, this one can be abandoned: it never delays the exit."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 (whoever waits for it gets the error)
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Client:
    """One server. Its name in messages is its host alone, as an address can hold a password."""

    def __init__(self, url: str, per_second: float, timeouts: Timeouts | None = None) -> None:
        self._url, self._interval = url.rstrip("/"), 1 / per_second
        self._timeouts = timeouts or Timeouts()
        self._next_request, self._turn = 0.0, threading.Lock()
        self.server_time: datetime | None = None  # by the latest answer's Date header
        self._session = requests.Session()
        self._session.max_redirects = _MOST_REDIRECTS
        self._session.headers.update({"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"})
        self._session.hooks["response"].append(_drop_redirect_body)
        self._host = "its server"
        with suppress(exceptions.LocationParseError):
            address = parse_url(url)
            # An unescaped password can be taken for the host, leaving its "@" further on.
            rest = address.request_uri + (address.fragment or "")
            if address.scheme and address.host and "@" not in rest:
                self._host = address.host

    def close(self) -> None:
        self._session.close()

    def json(self, what: str, path: str) -> Any:
        return self._get(what, path, MOST_JSON_BYTES, json.loads)

    def zip(self, what: str, path: str, most_bytes: int) -> bytes:
        return self._get(what, path, most_bytes, _whole_zip)

    def _get[Body](
        self, what: str, path: str, most_bytes: int, read: Callable[[bytes], Body]
    ) -> Body:
        # Driven from here, not by the adapter, so that it covers the body and keeps to the pace.
        retry = Retry(total=3, read=1, backoff_factor=self._timeouts.back_off)
        failed = f"Could not get {what} from {self._host}"
        while True:
            try:
                return read(self._attempt(path, most_bytes, retry))
            except SourceError as error:
                raise type(error)(f"{failed}: {error}.") from None
            except _AttemptError as error:
                failure = error
            except ValueError, RecursionError:
                failure = _AttemptError("its answer was cut short or was not the data")
            try:
                retry = retry.increment("GET", error=failure)
            except exceptions.MaxRetryError:
                advice = "Check the connection, or try again later"
                raise SourceError(f"{failed}: {failure}. {advice}.") from None
            self._rest(retry.get_backoff_time())

    def _rest(self, seconds: float) -> None:
        self._next_request = max(self._next_request, time.monotonic() + seconds)

    def _wait_for_turn(self) -> None:
        with self._turn:
            pause = self._next_request - time.monotonic()
            if pause > max(self._timeouts.longest_wait, self._interval):
                raise SourceError(f"it asked for a pause. Try again in {pause:.0f} seconds")
            time.sleep(max(0, pause))
            self._rest(self._interval)

    def _attempt(self, path: str, most_bytes: int, retry: Retry) -> bytes:
        """A socket's time-out restarts with every byte, so the whole request is timed from here."""
        self._wait_for_turn()
        limits, began, body = self._timeouts, time.monotonic(), bytearray()

        def time_left() -> float:
            allowed = min(limits.answer + len(body) / limits.slowest_bytes, limits.longest_answer)
            return began + allowed - time.monotonic()

        request = in_background(partial(self._request, path, most_bytes, retry, body, time_left))
        while not wait([request], max(0, time_left())).done:
            if time_left() <= 0:
                raise _NoAnswerError(_TOO_SLOW)
        request.result()
        return bytes(body)

    def _request(
        self,
        path: str,
        most_bytes: int,
        retry: Retry,
        body: bytearray,
        time_left: Callable[[], float],
    ) -> None:
        timeout = (self._timeouts.connect, self._timeouts.silence)
        try:
            with self._session.get(self._url + path, timeout=timeout, stream=True) as response:
                self.server_time = _sent_at(response)
                if response.status_code != 200:
                    raise self._refusal(response, retry)
                while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
                    body += chunk
                    if len(body) > most_bytes:
                        raise SourceError(f"it is past the limit of {most_bytes // MEGABYTE} MB")
                    if time_left() <= 0:
                        raise _NoAnswerError(_TOO_SLOW)
        except _AttemptError:
            raise
        except requests.Timeout, exceptions.ReadTimeoutError:
            raise _NoAnswerError("it did not answer in time") from None
        except requests.exceptions.SSLError:
            raise _NoAnswerError("no secure connection to it could be made") from None
        except ValueError, requests.TooManyRedirects:
            raise SourceError("that address leads nowhere. Check the URL settings") from None
        except (OSError, exceptions.HTTPError) as error:
            if error.args and isinstance(error.args[0], exceptions.MaxRetryError):
                raise _NoAnswerError("it cannot be reached") from None
            raise _AttemptError("the connection broke") from None

    def _refusal(self, response: requests.Response, retry: Retry) -> Exception:
        status = response.status_code
        with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
            self._rest(min(retry.get_retry_after(response.raw) or 0, self._timeouts.longest_rest))
        kind = _AttemptError if status in _TRANSIENT else SourceError
        return _REFUSALS.get(status, kind)(f"it answered HTTP {status}")


def _sent_at(response: requests.Response) -> datetime | None:
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(response.headers.get("Date", ""))
        return sent.replace(tzinfo=sent.tzinfo or UTC).astimezone(UTC)
    return None


def _drop_redirect_body(response: requests.Response, **_: object) -> None:
    """`requests` would read all of it into memory, whatever its size."""
    if response.is_redirect:
        response.close()


def _whole_zip(data: bytes) -> bytes:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise ValueError("not a zip")
    return data
