"""Copy a trained model into the folder that a package ships."""

import argparse
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.outputs import whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    parser.add_argument("--megabytes", type=float, required=True, help="the limit, once compressed")
    parser.add_argument("--borrow", nargs=1, default=(), help="leave out this ready model's parts")
    parser.add_argument("--compress", action="store_true", help="it is then read, and not mapped")
    args = parser.parse_args()
    with whole(args.output, args.output.glob("*.np[yz]")) as draft:
        storage.save(open_model(args.model), draft, borrow=args.borrow)
        for file in draft.glob("*.npz") if args.compress else ():
            compress(file)
        size = sum(len(zlib.compress(file.read_bytes())) for file in draft.iterdir()) / 1e6
        if size > args.megabytes:
            raise SystemExit(
                f"The model takes {size:.1f} MB compressed, over the limit of {args.megabytes}."
            )
    print(f"Wrote {args.output}: {size:.1f} MB compressed")


def compress(file: Path) -> None:
    with ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


if __name__ == "__main__":
    main()
