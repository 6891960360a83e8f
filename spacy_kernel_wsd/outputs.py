"""Writing a file or folder so that it is either whole or absent."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a draft path at which to make a file or folder; on success it replaces `path`."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device cannot be replaced.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", suffix=".partial", dir=path.parent))
    draft, previous = scratch / "draft.partial", scratch / "previous"
    try:
        yield draft
        if draft.is_dir() and path.is_dir():
            path.rename(previous)
        os.replace(draft, path)
    finally:
        if previous.exists() and not path.exists():
            previous.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)
