"""Time every interface, and print one Markdown table."""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

from threadpoolctl import threadpool_limits

from . import commands, component, models, peers, starting
from .bench import Bench

SECTIONS = {
    "component": component.settings,
    "reading": component.reading,
    "peers": peers.peers,
    "models": models.installed,
    "start": starting.start_up,
    "tag": commands.formats,
    "commands": commands.others,
    "dictionary": models.dictionary,
    "memory": commands.memory,
}
SLOW = ("memory",)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("assets", type=Path, help="a folder laid out as in assets/sources.tsv")
    usual = [name for name in SECTIONS if name not in SLOW]
    parser.add_argument(
        "--only",
        nargs="+",
        choices=SECTIONS,
        default=usual,
        metavar="SECTION",
        help=f"of {', '.join(SECTIONS)}; by default all but {', '.join(SLOW)}",
    )
    parser.add_argument("--pywsd", metavar="PYTHON", help=f"of an environment with {peers.PINS}")
    parser.add_argument("--dictionary", type=Path, help="default: the Open English WordNet")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large inputs' sizes")
    args = parser.parse_args()

    threadpool_limits(1)
    print("| Section | Measure | Small | Large |\n|---|---|--:|--:|")
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.assets.resolve(), Path(folder), args.scale, args.pywsd, args.dictionary)
        for name in args.only:
            start = time.perf_counter()
            try:
                for number, row in enumerate(SECTIONS[name](bench)):
                    print(f"| {name * (not number)} | {' | '.join(row)} |", flush=True)
            except Exception:  # The other sections' minutes are not to be lost.
                traceback.print_exc()
                failed = True
            print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return failed


if __name__ == "__main__":
    sys.exit(main())
