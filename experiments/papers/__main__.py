"""Rerun the experiments of the two papers. Run it in the project's folder."""

import argparse
import logging
import sys
from importlib.util import find_spec
from pathlib import Path

from spacy_kernel_wsd.errors import WsdError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a folder for report.md and its plot")
    args = parser.parse_args()
    if not find_spec("matplotlib"):
        sys.exit('The report needs matplotlib. Run: pip install ".[plot]"')
    from .report import write_report

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    for name in ("spacy_kernel_wsd", "experiments"):
        logging.getLogger(name).setLevel(logging.INFO)
    # Every run on a language without tags would repeat that it has none.
    logging.getLogger("spacy_kernel_wsd.training.fit").setLevel(logging.ERROR)
    try:
        write_report(args.output)
    except WsdError as error:
        sys.exit(str(error))
    print(f"Wrote {args.output / 'report.md'}")


if __name__ == "__main__":
    main()
