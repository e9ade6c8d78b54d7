"""Wall time and peak memory of the studies, once compiled. Name some to run only those."""

import sys
import tempfile
from contextlib import chdir

from benchmarks.commands import command

COMMANDS = {
    "balance": "balance architects",
    "brief": "balance architects --brief",
    "balance-quick": "balance architects --quick",
    "balance-trajan": "balance trajan",
    "balance-trajan-quick": "balance trajan --quick",
    "whatif": "whatif architects --try wonders.babylon.stages.2.vp=2",
    "worth": "worth architects",
    "worth-trajan": "worth trajan",
    "tune": "tune architects",
    "tune-trajan": "tune trajan",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for game in ("architects", "trajan"):
            command("worth", game, "--games", 1)  # compiles, if need be
        for name in sys.argv[1:] or COMMANDS:
            cost = command(*COMMANDS[name].split(), "--seed", 1)
            megabytes = cost.peak_bytes / 1e6
            print(f"{cost.seconds:6.1f} s {megabytes:6.0f} MB  {COMMANDS[name]}", flush=True)


if __name__ == "__main__":
    main()
