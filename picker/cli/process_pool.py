"""A pool of processes for parsing event files, which never outlives the command."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

MOST_PARSERS = 4  # beyond that, starting them costs more than they save


def parser_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(min(os.cpu_count() or 1, MOST_PARSERS), initializer=_obey_parent)


def _obey_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
