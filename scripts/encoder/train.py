"""Train the two-sided encoder. Run it again to go on from its last checkpoint."""

import argparse
import logging
from pathlib import Path

import transformers

from scripts.encoder.entries import with_entries
from scripts.encoder.figures import read_wiktionary_exam
from scripts.encoder.languages import with_languages
from scripts.encoder.material import read_material
from scripts.encoder.trainer import Plan, Trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pretrained", help="a Hugging Face id or a folder")
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path, help="for the checkpoint, the figures and model.pt")
    parser.add_argument("--layers", type=int, required=True, help="how many to keep")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, required=True)
    parser.add_argument("--refreshes", type=float, nargs="+", required=True, metavar="SHARE")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--handicap", type=float, default=0.0, help="of meanings with no label")
    parser.add_argument("--start", type=Path, help="an earlier stage's model.pt")
    parser.add_argument("--modern", type=Path, help="the folder of added senses and sentences")
    parser.add_argument("--languages", action="store_true", help="learn from other wordnets too")
    parser.add_argument("--entries", type=Path, help="a folder of written entries")
    parser.add_argument("--acronyms", type=Path, help="another, whose definitions are expansions")
    parser.add_argument("--frozen", type=int, default=0, help="how many low layers to leave be")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("scripts").setLevel(logging.INFO)
    # It would list every weight of the layers that are left out.
    transformers.logging.set_verbosity_error()

    refreshes = tuple(args.refreshes)
    settings = {"seed": args.seed, "handicap": args.handicap, "frozen": args.frozen}
    plan = Plan(args.pretrained, args.layers, args.steps, args.rate, refreshes, **settings)
    wiktionary = args.assets / "wiktionary"
    unseen = read_wiktionary_exam(wiktionary) if wiktionary.exists() else None
    material = read_material(args.assets, args.modern)
    if args.languages:
        material = with_languages(material, args.assets)
    if args.entries:
        material = with_entries(material, args.entries)
    if args.acronyms:
        material = with_entries(material, args.acronyms, "acronyms")
    Trainer(plan, material, unseen).run(args.output, args.start)


if __name__ == "__main__":
    main()
