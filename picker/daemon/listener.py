"""The daemon's thread that waits on the chat, and stores each reply as it comes."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from threading import Event, Thread

from picker.chat.channel import Channel, open_channel
from picker.daemon.inbox import holding, store_replies
from picker.errors import PickerError
from picker.settings import Settings

WAIT_SECONDS = 50  # for one read; a connection that has died silently is noticed after this
LONGEST_READ_SECONDS = WAIT_SECONDS + 25
LONGEST_REST_SECONDS = 60


class Listener(Thread):
    def __init__(self, settings: Settings, complain: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self._settings, self._complain = settings, complain
        self._channel: Channel | None = None
        self._restart = Event()
        self._read_began = time.time()
        self._problem, self._rest = "", 1
        self.arrived = Event()  # set whenever a reply has been stored
        self.caught_up = Event()  # set once it has read what was waiting, or tried to

    def follow(self, settings: Settings) -> None:
        """Starts again if the chat has changed, or if the machine has slept through a read."""
        old, self._settings = self._settings, settings
        moved = (old.chat, old.telegram_url) != (settings.chat, settings.telegram_url)
        if moved or (settings.chat and time.time() - self._read_began > LONGEST_READ_SECONDS):
            channel, self._read_began = self._channel, time.time()
            self.caught_up.clear()
            self._restart.set()
            if channel:  # the one from before the restart, never the thread's new one
                channel.close()

    def run(self) -> None:
        while True:
            self._restart.clear()
            self._read_began = time.time()
            try:
                self._listen(self._settings)
            except Exception as error:  # noqa: BLE001 - a dead thread would leave picker deaf
                self._note(error)
            if not self._restart.is_set():
                self.caught_up.set()
                self._restart.wait(self._rest)
                self._rest = min(2 * self._rest, LONGEST_REST_SECONDS)

    def _listen(self, settings: Settings) -> None:
        if not settings.chat or not settings.ledger.exists():  # the first run makes the ledger
            return
        with (
            closing(open_channel(settings.chat, settings.telegram_url)) as channel,
            holding(settings, channel.key) as is_only_reader,
        ):
            self._channel, wait = channel, 0
            while is_only_reader and not self._restart.is_set():
                self._read_began = time.time()
                count = store_replies(settings, channel, wait)
                self._problem, self._rest = "", 1
                if count:
                    self.arrived.set()
                elif wait and time.time() - self._read_began < 1:
                    self._restart.wait(2)  # a server that never waits must not be hammered
                if not self._restart.is_set():
                    self.caught_up.set()
                wait = WAIT_SECONDS

    def _note(self, error: Exception) -> None:
        """Logs each problem once. An unexpected error's text could hold the chat's address."""
        is_plain = isinstance(error, PickerError | sqlite3.Error)
        problem = str(error) if is_plain else type(error).__name__
        if problem != self._problem and not self._restart.is_set():
            self._problem = problem
            self._complain(f"Replies cannot be read for now: {problem}")
