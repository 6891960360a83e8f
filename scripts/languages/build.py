"""Build the models of the `languages/` distribution, as `kernel-wsd train --senses` would."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import spacy

from scripts.languages.word_lists import word_lists
from scripts.ship import compress
from spacy_kernel_wsd.model.catalogue import LANGUAGES
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.training.recipes import default_recipe
from spacy_kernel_wsd.training.sources import Sources, fit
from spacy_kernel_wsd.training.wordnets.links import Links

SETTINGS = Path("configs/languages.json")
"""For each language that has a test set, the settings that were chosen on the others."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--megabytes", type=float, required=True, help="the limit for them all")
    args = parser.parse_args()
    with whole(args.output, args.output.glob("*/*.npz")) as draft:
        for lang in LANGUAGES:
            storage.save(built(args.assets, lang), draft / lang)
        share_parts([draft / lang for lang in LANGUAGES])
        for file in draft.glob("*/*.npz"):
            compress(file)
        size = check_size(draft, args.megabytes)
    print(f"Wrote {args.output}: {size:.1f} MB")


def built(assets: Path, lang: str, base: Model | None = None) -> Model:
    print(f"Building {lang}")
    recipe, links = default_recipe(lang), Links(**json.loads(SETTINGS.read_text()).get(lang, {}))
    recipe = replace(recipe, learners=recipe.learners | {"links": links})
    sources = Sources(senses=word_lists(assets, lang), base=base)
    return fit([], spacy.blank(lang), recipe, sources)[0]


def check_size(folder: Path, megabytes: float) -> float:
    size = sum(file.stat().st_size for file in folder.glob("*/*")) / 1e6
    if size > megabytes:
        raise SystemExit(f"The models take {size:.1f} MB, over the limit of {megabytes}.")
    return size


def share_parts(folders: list[Path]) -> None:
    """The first model keeps a part that others have too, such as the synsets' vectors."""
    lender, *others = folders
    for folder in others:
        description = json.loads((folder / storage.DESCRIPTION).read_text())
        for version, entry in description["parts"].items():
            if "file" in entry and any(lender.glob(f"*.{version}.npz")):
                (folder / entry["file"]).unlink()
                description["parts"][version] = {"name": entry["name"], "from": lender.name}
        (folder / storage.DESCRIPTION).write_text(json.dumps(description, indent=2))


if __name__ == "__main__":
    main()
