"""A pool of processes which never outlives the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from picker.errors import PickerError

MOST_WORKERS = 4  # beyond that, starting them costs more than they save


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
