"""A pool of processes which never outlives the command."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
lazy import multiprocessing
lazy from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from picker.errors import PickerError

MOST_WORKERS = 4  # beyond that, starting them costs more than they save

# Each worker imports the main module. A user's script may not expect that, so only the `picker`
# command turns this on.
use_workers = ContextVar("use_workers", default=False)


@contextmanager
def parallel_map() -> Iterator[Callable[..., Iterable[Any]]]:
    """A pool's `map` where workers may be used, and otherwise the built-in one."""
    if not use_workers.get() or os.process_cpu_count() == 1:
        yield map
        return
    with process_pool() as pool:
        yield pool.map


@contextmanager
def process_pool() -> Iterator[ProcessPoolExecutor]:
    """Workers start when first needed. After an error or Ctrl-C, they are not waited for."""
    workers = min(os.process_cpu_count() or 1, MOST_WORKERS)
    with ProcessPoolExecutor(workers, initializer=_follow_parent) as pool:
        try:
            yield pool
        except BrokenProcessPool:
            raise PickerError("A worker process was killed, perhaps for lack of memory.") from None
        except BaseException:
            pool.kill_workers()
            raise


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
