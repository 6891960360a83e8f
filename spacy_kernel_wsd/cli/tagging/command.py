"""One run of `kernel-wsd tag`, from its checked arguments to its output."""

import argparse
import gzip
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from ...errors import ConfigError, DataError
from ...files.pieces import PIECE_LENGTH
from ...files.streams import STDIN, Document, Layout, find_files, read_documents
from ...files.tag_output import is_tag_output
from ...outputs import check_file, is_vacant, whole
from ...pipeline.display import RUNNERS_UP
from ..options import view_settings
from .batches import in_order
from .formats import FORMATS, Format, Tagged, printable
from .workers import Job, running


def tag(args: argparse.Namespace) -> int:
    """Returns how many records were skipped."""
    files = [] if args.text else find_files(args.files or [STDIN])
    layout = Layout(args.input_format, args.split, args.text_field, args.id_field)
    n_best = args.n_best or (1 + RUNNERS_UP if args.format == "html" else 0)
    settings = {"min_score": args.min_score, "pos": args.pos, "lemmas": args.lemmas}
    settings |= view_settings(args)
    job = Job(args.model, args.pipeline, {**settings, "n_best": n_best}, args.format)
    _check_output(args, files)
    skipped = 0

    def report(error: DataError) -> None:
        nonlocal skipped
        skipped += 1
        tqdm.write(f"kernel-wsd: {printable(str(error))}", file=sys.stderr)

    with whole(args.output) if args.output else nullcontext(Path()) as draft:
        if args.ray:
            from .cluster import tag_on_ray

            count = tag_on_ray(args.ray, args.processes, job, files, layout, draft, report)
        else:
            documents = read_documents(files, report, layout) if files else _typed(args.text)
            with running(job, args.processes or 1) as run, _open(draft, args.output) as file:
                count = _write(in_order(documents, run), FORMATS[job.format], file, files)
        if skipped and not count:
            raise DataError("no record could be read, so nothing was tagged.")
    if skipped:
        print(f"kernel-wsd: documents tagged: {count:,}; skipped: {skipped:,}.", file=sys.stderr)
    return skipped


def _typed(texts: list[str]) -> list[Document]:
    try:
        "".join(texts).encode()
    except UnicodeError:
        raise DataError("--text is not UTF-8. Set the terminal to UTF-8.") from None
    return [Document(f"text:{number}", text) for number, text in enumerate(texts, 1)]


def _check_output(args: argparse.Namespace, files: list[Path]) -> None:
    output = args.output
    # The shell's redirections count too: `tag a.txt >> a.txt` would never end.
    # The output may not exist yet, and a standard stream need not be a file.
    with suppress(OSError):
        written = os.stat(output or sys.stdout.fileno())
        at_risk = stat.S_ISREG(written.st_mode) and not (output and args.overwrite)
        for file in files if at_risk else ():
            if os.path.samestat(written, os.stat(sys.stdin.fileno() if file == STDIN else file)):
                name = "standard input" if file == STDIN else file
                cure = "Write elsewhere, or add --overwrite" if output else "Write elsewhere"
                raise ConfigError(f"{name} is both an input and the output. {cure}.")
    if args.ray and not is_vacant(output):
        raise ConfigError(f"{output} already exists. Remove it, or name a new folder.")
    if output and not args.ray:
        check_file(output, args.overwrite, is_tag_output)


@contextmanager
def _open(draft: Path, output: Path | None) -> Iterator[Any]:
    if output is None:
        yield sys.stdout.buffer
        return
    with draft.open("wb") as file:
        if output.suffix.lower() == ".gz":
            with gzip.GzipFile(output.name, "wb", compresslevel=3, fileobj=file) as packed:
                yield packed
        else:
            yield file


def _write(tagged: Tagged, format: Format, file: IO[bytes], files: list[Path]) -> int:
    """Returns the number of documents. A bar shows progress, unless results fill the terminal."""
    count = 0
    size = sum(path.stat().st_size for path in files) if STDIN not in files else 0
    is_hidden = file.isatty() or not sys.stderr.isatty()

    def tracked() -> Tagged:
        nonlocal count
        for document, fragments in tagged:
            count += 1
            yield document, fragments if is_hidden else advancing(document, fragments)

    def advancing(document: Document, fragments: Iterator[Any]) -> Iterator[Any]:
        end = document.progress if size else bar.n + len(document.text)
        step = (end - bar.n) // (len(document.text) // PIECE_LENGTH + 1)
        for fragment in fragments:
            bar.update(min(step, end - bar.n))
            yield fragment

    with tqdm(total=size or None, unit="B", unit_scale=True, leave=False, disable=is_hidden) as bar:
        file.writelines(format.encode(tracked()))
    return count
