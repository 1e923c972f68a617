"""How soon the daemon answers a reply through ntfy's real server, and its memory when idle.

python -m benchmarks.replies ../shared [STATE]

STATE is a folder whose `cache/` saves downloading the past seasons. It is only copied. Linux only.
"""

import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from filelock import FileLock

from benchmarks.standin import Replay, StandIn
from tests.ntfy_server import Phone, serve

REPLIES = ["help", "today", "pick", "pass", "undo", "streak 12", "why", "week", "hours", "report"]


def memory_mb(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmRSS")) / 1024


def children(pid):
    return "".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))


def children_cpu(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def time_answer(phone, text):
    before, start = len(phone.messages()), time.monotonic()
    phone.say(text)
    while len(messages := phone.messages()) == before:
        assert time.monotonic() - start < 120, text
        time.sleep(0.05)
    assert not messages[-1]["title"].startswith(("Not ", "Cannot", "That did")), messages[-1]
    return time.monotonic() - start


def main(shared, warm=None):
    with (
        TemporaryDirectory() as name,
        StandIn(Path(shared)) as standin,
        serve(Path(name)) as server,
    ):
        replay, phone = Replay(standin, Path(name, "state")), Phone(server)
        if warm:
            shutil.copytree(Path(warm, "cache", "seasons"), replay.state / "cache" / "seasons")
        replay.variables["PICKER_CHAT"] = phone.url
        replay.at("2024-04-01T09:00").picker("run", "--scheduled")
        replay.at("2024-04-01T09:10")  # old enough that the terminal would ask MLB again
        daemon = replay.start("daemon")
        try:
            time.sleep(3)
            idle, times = memory_mb(daemon.pid), {text: [] for text in REPLIES}
            with FileLock(replay.state / ".run.lock"):  # as a long run would hold it
                for text in REPLIES * 3:
                    cpu, others = children_cpu(daemon.pid), children(daemon.pid)
                    seconds = time_answer(phone, text)
                    for _ in range(40):
                        if set(children(daemon.pid).split()) <= set(others.split()):
                            break
                        time.sleep(0.05)
                    times[text].append((seconds, children_cpu(daemon.pid) - cpu))
            print(f"Daemon: {idle:.0f} MB idle, {memory_mb(daemon.pid):.0f} MB after the replies")
        finally:
            daemon.terminate()
            daemon.communicate()
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for text, each in times.items():
        waits, cpus = zip(*each, strict=True)
        print(f"{text:<10} median {median(waits):.2f} s, at most {max(waits):.2f} s", end=", ")
        print(f"CPU {median(cpus):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
