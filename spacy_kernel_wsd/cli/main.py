"""The `kernel-wsd` command.

A command's module has `add_arguments(parser)` and `run(args)`, which returns the exit status.
It imports spaCy only inside `run`, so that `--help` answers at once.
"""

import argparse
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import WsdError

COMMANDS = {
    "tag": "tag texts or a corpus with senses",
    "explain": "say why a word got its sense, or none",
    "senses": "list a word's senses",
    "train": "learn your own senses from examples or definitions",
    "suggest": "pick the occurrences most worth labelling next",
    "evaluate": "score a model on labelled data",
}
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(sys.argv[1:] if argv is None else argv)
    log = logging.getLogger("spacy_kernel_wsd")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe or a file a code page that lacks most letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Leaving by an exception lets unfinished output be removed. What `nohup` ignores stays so.
    caught = [each for each in STOP_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    for each in caught:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        status = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has left, as `head` does. Python's own flush at exit must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (WsdError, OSError) as error:
        print(f"kernel-wsd: {error}", file=sys.stderr)
        return 1
    finally:
        for each in caught:
            signal.signal(each, signal.SIG_DFL)
        if argv is None:
            # The process is about to end, and need not search all of spaCy for garbage first.
            gc.freeze()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="kernel-wsd", description="Word sense disambiguation for spaCy."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in argv[:1]:
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)
