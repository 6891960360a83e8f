"""Put verified copies of the files in assets/sources.tsv into assets/, and install en_core_web_sm.

A file comes from a mirror folder, from installed NLTK data or, with no mirror, from its URL.
NLTK's corpora are zipped in more than one way, so their `sha256` is that of their contents, and
their `md5` is that of the zip at NLTK's URL. Either one verifies a file. GitHub's archives are
not byte-stable, so MASC's `sha256` is that of the members that we read. Open English WordNet has
no checksum, since its builds differ; gzip's own shows that a copy is whole.
"""

import argparse
import csv
import gzip
import hashlib
import http.client
import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from spacy_kernel_wsd.outputs import whole

GROUPS = {
    "default": ("default",),
    "papers": ("default", "papers"),
    "languages": ("languages",),
    "multilingual": ("default", "languages"),
}
PIPELINE = "en_core_web_sm"
NLTK_FOLDER = "nltk_data/"
MEMBERS_READ = {"masc/masc-noad.zip": r"/masc/.*\.xml$|/manual_map\.txt$"}
TIMEOUT_SECONDS = 10
INSTALL_SECONDS = 300


class Asset(NamedTuple):
    path: str
    group: str
    role: str
    md5: str
    sha256: str
    url: str


class Unavailable(Exception):
    """Why a source cannot supply an asset."""


class Downloader:
    """Gives up on a host after one failure to reach it, so that being offline costs one wait."""

    def __init__(self) -> None:
        self._unreachable: dict[str, str] = {}

    def save(self, url: str, target: Path) -> None:
        host = urlsplit(url).netloc
        if host not in self._unreachable:
            try:
                with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                    with target.open("wb") as file:
                        return shutil.copyfileobj(response, file)
            except (urllib.error.HTTPError, http.client.HTTPException) as error:
                raise Unavailable(str(error)) from None
            except (urllib.error.URLError, TimeoutError) as error:
                self._unreachable[host] = str(getattr(error, "reason", error))
        raise Unavailable(f"cannot reach {host} ({self._unreachable[host]})")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument(
        "--mirror", nargs="?", default="", help="a folder to use in place of the network"
    )
    parser.add_argument(
        "--assets",
        type=Path,
        default=Path(__file__).resolve().parents[1] / "assets",
        help="the folder to fill, which holds sources.tsv",
    )
    args = parser.parse_args(argv)
    # On Windows, `spacy project run` leaves the quotes on an argument.
    name = (args.mirror or "").strip('"')
    mirror = Path(name).expanduser() if name else None
    if mirror and not mirror.is_dir():
        parser.error(f"the mirror {mirror} is not a folder")
    assets = [asset for asset in read_sources(args.assets) if asset.group in GROUPS[args.group]]
    downloader = Downloader()
    for role, verdict in ("training", "Cannot train without"), ("test", "Not evaluated: no"):
        wanted = [asset for asset in assets if asset.role == role]
        missing = [asset for asset in wanted if not fetch(asset, args.assets, mirror, downloader)]
        for asset in missing:
            _say(f"{verdict} {asset.path}. {_cure(asset, args.assets)}")
        if missing and role == "training":
            return 1
    if (
        args.group == "languages"
        or importlib.util.find_spec(PIPELINE)
        or _spacy_download(downloader)
    ):
        return 0
    _say(
        f"Cannot train without {PIPELINE}. Run `python -m spacy download {PIPELINE}` (it needs pip"
        f" and the network), or `conda install -c conda-forge spacy-model-{PIPELINE}`."
    )
    return 1


def read_sources(folder: Path) -> list[Asset]:
    with (folder / "sources.tsv").open(encoding="utf-8", newline="") as file:
        return [Asset(**row) for row in csv.DictReader(file, delimiter="\t")]


def fetch(asset: Asset, folder: Path, mirror: Path | None, downloader: Downloader) -> bool:
    """Whether the folder now holds a verified copy. It is never left with any other."""
    target = folder / asset.path
    if target.exists():
        if is_intact(asset, target):
            return True
        aside = target.replace(f"{target}.corrupt")
        _say(f"{target} is corrupt: its checksum is wrong. Moved it to {aside.name}.")
    for source in _sources(asset, mirror):
        try:
            with whole(target) as draft:
                if isinstance(source, str):
                    downloader.save(source, draft)
                else:
                    _copy(source, draft)
                if not is_intact(asset, draft):
                    raise Unavailable("corrupt, or another version: its checksum is wrong")
        except (Unavailable, OSError) as error:
            _say(f"{source}: {getattr(error, 'strerror', None) or error}")
        else:
            _say(f"Fetched {asset.path} from {source}")
            return True
    return False


def is_intact(asset: Asset, file: Path) -> bool:
    data = file.read_bytes()
    if asset.sha256 and not asset.path.endswith(".zip"):
        return hashlib.sha256(data).hexdigest() == asset.sha256
    if hashlib.md5(data, usedforsecurity=False).hexdigest() == asset.md5:
        return True
    try:
        if not asset.sha256:
            return bool(gzip.decompress(data))
        return contents_digest(file, MEMBERS_READ.get(asset.path, "")) == asset.sha256
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        return False


def contents_digest(file: Path, pattern: str = "") -> str:
    """The SHA-256 of a zip's sorted names and their files' digests, hidden files aside."""
    digest = hashlib.sha256()
    with zipfile.ZipFile(file) as archive:
        for name in sorted(filter(re.compile(pattern).search, archive.namelist())):
            if not name.endswith("/") and not PurePosixPath(name).name.startswith("."):
                digest.update(name.encode() + b"\0" + hashlib.sha256(archive.read(name)).digest())
    return digest.hexdigest()


def _sources(asset: Asset, mirror: Path | None) -> Iterator[Path | str]:
    if mirror:
        yield from list(_copies(mirror / asset.path)) or [mirror / asset.path]
    if asset.path.startswith(NLTK_FOLDER):
        import nltk

        for root in nltk.data.path:
            yield from _copies(Path(root, asset.path.removeprefix(NLTK_FOLDER)))
    if not mirror:
        yield asset.url


def _copies(file: Path) -> Iterator[Path]:
    """The file and, for a zip, the folder that it unpacks to, where they exist."""
    if file.is_file():
        yield file
    if file.suffix == ".zip" and file.with_suffix("").is_dir():
        yield file.with_suffix("")


def _copy(source: Path, target: Path) -> None:
    if not source.is_dir():
        shutil.copyfile(source, target)
        return
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(source.rglob("*")):
            archive.write(file, file.relative_to(source.parent))


def _cure(asset: Asset, folder: Path) -> str:
    cure = f"Save {asset.url} as {folder / asset.path}, or name a mirror folder that has it"
    if asset.path.startswith(NLTK_FOLDER):
        cure += f", or run `python -m nltk.downloader {Path(asset.path).stem}`"
    return f"{cure}."


def _spacy_download(downloader: Downloader) -> bool:
    from spacy.about import __compatibility__

    # spaCy's own request has no time limit, so see first whether it would be answered.
    with tempfile.TemporaryDirectory() as scratch:
        try:
            downloader.save(__compatibility__, Path(scratch, "compatibility.json"))
        except (Unavailable, OSError) as error:
            _say(f"spaCy cannot download {PIPELINE}: {error}")
            return False
    command = [sys.executable, "-m", "spacy", "download", PIPELINE]
    try:
        return subprocess.run(command, timeout=INSTALL_SECONDS).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def _say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
