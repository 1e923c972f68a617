"""HTTP for the channels: each request has one deadline, and no error quotes its address.

It uses urllib, which is small enough for the daemon and shows whether a request was sent.
"""

import socket
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from threading import Timer
from typing import Any
from urllib.error import URLError
from urllib.request import AbstractHTTPHandler, OpenerDirector, ProxyHandler, Request

lazy import certifi

from picker import __version__
from picker.chat.message import ChatError

REQUEST_SECONDS = 20.0
MOST_BYTES = 4 * 2**20


class UnansweredError(ChatError):
    """The whole request was sent, and time ran out before the answer."""


class Client:
    """Follows no redirect, as that would hand the secrets to another address."""

    def __init__(self, service: str, verify: bool = True) -> None:
        self._service, self._verify = service, verify
        self._open: set[_Exchange] = set()
        self.closed = False

    def request[T](
        self,
        url: str,
        read: Callable[[HTTPResponse], T],
        data: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        seconds: float | None = None,
    ) -> T:
        """A GET, or a POST of `data`. `read` gets the response, whatever its status."""
        seconds = seconds or REQUEST_SECONDS
        exchange, opener = _Exchange(self, seconds), OpenerDirector()
        opener.addheaders = [("User-Agent", f"picker/{__version__}")]
        opener.add_handler(ProxyHandler())
        opener.add_handler(exchange)
        self._open.add(exchange)
        try:
            with opener.open(Request(url, data, dict(headers or {})), timeout=seconds) as response:
                return read(response)
        except URLError as error:  # urllib wraps only what fails before the request is sent
            insecure = isinstance(error.reason, ssl.SSLError)
            problem = "has no secure connection" if insecure else "cannot be reached"
            failure = ChatError(f"{self._service} {problem}. Check the connection and `chat`.")
        except OSError, HTTPException, ValueError, RecursionError:
            if time.monotonic() >= exchange.deadline:
                failure = UnansweredError(f"{self._service} did not answer in time.")
            else:
                failure = ChatError(f"{self._service} gave a broken answer.")
        finally:
            self._open.discard(exchange)
            exchange.close()
        raise failure  # outside `except`, so that no chained error holds the address

    def close(self) -> None:
        self.closed = True
        for exchange in list(self._open):
            exchange.hang_up()

    @cached_property
    def tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        context.load_verify_locations(certifi.where())  # Python on macOS may have no others
        if not self._verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context


class _Exchange(AbstractHTTPHandler):
    """One request, whose socket is shut at the deadline even if the server drips bytes."""

    def __init__(self, client: Client, seconds: float) -> None:
        super().__init__()
        self._client, self.deadline = client, time.monotonic() + seconds
        self._socket: socket.socket | None = None
        self._timer = Timer(seconds, self.hang_up)
        self._timer.daemon = True
        self._timer.start()

    http_request = https_request = AbstractHTTPHandler.do_request_

    def http_open(self, request: Request) -> HTTPResponse:
        def connection(host: str, **options: Any) -> HTTPConnection:
            made = (
                HTTPSConnection(host, context=self._client.tls, **options)
                if request.type == "https"
                else HTTPConnection(host, **options)
            )
            made._create_connection = self._connect  # type: ignore[attr-defined]
            return made

        return self.do_open(connection, request)

    https_open = http_open

    def unknown_open(self, _request: Request) -> None:
        raise URLError("not HTTP")

    def _connect(self, *arguments: Any) -> socket.socket:
        connected = socket.create_connection(*arguments)
        self._socket = connected.dup()  # TLS takes over the original
        if self._client.closed or time.monotonic() >= self.deadline:
            self.hang_up()
        return connected

    def hang_up(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._timer.cancel()
        if self._socket:
            self._socket.close()
