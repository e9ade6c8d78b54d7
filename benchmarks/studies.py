"""Wall time and peak memory of whole commands, once compiled. Name some to run only those."""

import os
import subprocess
import sys
import tempfile
import time

COMMANDS = {
    "simulate": "simulate architects --games 10M --seed 1 --out run",
    "report": "report run",
    "balance": "balance architects --seed 1",
    "whatif": "whatif architects --try wonders.babylon.stages.2.vp=2 --seed 1",
    "whatif-deck": "whatif architects --try centre.gold=8 --seed 1",
    "worth": "worth architects --seed 1",
    "tune": "tune architects --seed 1",
}
WARM_UP = "worth architects --games 1"


def measure(line: str, folder: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "evenhand", *line.split()]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"evenhand {line} failed")
    bytes_each = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * bytes_each / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(WARM_UP, folder)
        for name in sys.argv[1:] or COMMANDS:
            seconds, megabytes = measure(COMMANDS[name], folder)
            print(f"{seconds:6.1f} s {megabytes:6.0f} MB  evenhand {COMMANDS[name]}", flush=True)


if __name__ == "__main__":
    main()
