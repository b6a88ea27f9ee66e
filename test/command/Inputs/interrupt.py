"""interrupt.py SIGNAL COMMAND...: signals the command once it has a worker; tells what is left."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def running() -> dict[int, int]:
    """The parent of each live process."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


def is_worker(process: int) -> bool:
    """The command runs git too, but only a worker has a second thread under the command's name."""
    with contextlib.suppress(OSError):
        status = Path(f"/proc/{process}/status").read_text()
        return status.startswith("Name:\tcuda-lint") and "Threads:\t1\n" not in status
    return False


signal.signal(signal.SIGINT, signal.default_int_handler)
command = subprocess.Popen(sys.argv[2:])
while not (
    workers := {each for each, parent in running().items() if parent == command.pid and is_worker(each)}
):
    assert command.poll() is None, "it ended before it had a worker"
    time.sleep(0.02)
if sys.argv[1] == "crash-worker":
    os.kill(min(workers), signal.SIGILL)
else:
    command.send_signal(signal.Signals[sys.argv[1]])
status = command.wait()
deadline = time.monotonic() + 30
while workers & set(running()) and time.monotonic() < deadline:
    time.sleep(0.02)
print("ended by", signal.Signals(-status).name if status < 0 else f"exit {status}")
print("workers left:", len(workers & set(running())))
