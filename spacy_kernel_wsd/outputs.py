"""Writing a file or folder whole or not at all, without harm to what is there."""

import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .errors import ConfigError


def check_file(path: Path, overwrite: bool, is_ours: Callable[[Path], bool]) -> None:
    """Refuse an output file that would take the place of someone's work."""
    if path.is_dir():
        raise ConfigError(f"{path} is a folder. Name a file.")
    if not overwrite and path.is_file() and path.stat().st_size and not is_ours(path):
        raise ConfigError(f"{path} exists, and would be lost. Name a new file, or add --overwrite.")


def is_vacant(folder: Path) -> bool:
    """Whether it is absent, or holds only hidden files and what a new volume comes with."""
    if not folder.is_dir():
        return not folder.exists()
    return all(name.startswith(".") or name == "lost+found" for name in os.listdir(folder))


@contextmanager
def whole(path: Path, outdated: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a private draft path at which to make a file or folder; on success it becomes `path`.

    A file that is replaced keeps its mode and owners. A folder that exists stays, since it may be a
    mount point or someone's working directory: the draft's files go into it, the `outdated` ones
    leave it, and any others are not touched.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device cannot be replaced.
        yield path
        return
    path = path.resolve()
    with _scratch(path if path.is_dir() else path.parent) as scratch:
        draft = scratch / "draft.partial"
        yield draft
        if draft.is_dir() and path.is_dir():
            _merge(draft, path, outdated, scratch / "replaced")
            return
        _copy_access(path, draft)
        try:
            os.replace(draft, path)
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            shutil.copyfile(draft, path)  # The file itself is a mount point.


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """A hidden folder, locked while in use, so that those of killed runs can be cleared away."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    for mark in parent.glob(".kernel-wsd.*.partial/replaced"):
        with suppress(OSError):
            with FileLock(mark.with_name("lock"), timeout=0):
                pass
            shutil.rmtree(mark.parent)
    scratch = Path(tempfile.mkdtemp(".partial", ".kernel-wsd.", parent))
    try:
        with ExitStack() as stack:
            # On a file system without locks, it is left unmarked and so is never cleared by others.
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(scratch / "lock"))
                (scratch / "replaced").mkdir()
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _merge(draft: Path, folder: Path, outdated: Iterable[Path], aside: Path) -> None:
    """Move the draft's files into the folder. On any failure, every move is undone."""
    outdated = list(outdated)
    moves = [(file, aside / f"outdated{number}") for number, file in enumerate(outdated)]
    for new, old in _counterparts(draft, folder):
        _copy_access(old, new)
        moves += [(old, aside / str(len(moves))), (new, old)]
    aside.mkdir(exist_ok=True)
    with ExitStack() as undo:
        for source, target in moves:
            if os.path.lexists(source):
                source.rename(target)
                undo.callback(target.rename, source)
        undo.pop_all()
    for emptied in sorted({file.parent.resolve() for file in outdated} - {folder}, reverse=True):
        with suppress(OSError):
            emptied.rmdir()


def _counterparts(draft: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
    for new in sorted(draft.iterdir()):
        old = folder / new.name
        if old.exists() and old.is_dir() != new.is_dir():
            raise ConfigError(f"{old} is in the way. Move it, or choose another folder.")
        yield from _counterparts(new, old) if old.is_dir() else [(new, old)]


def _copy_access(old: Path, new: Path) -> None:
    if old.is_file() and new.is_file():
        status = old.stat()
        # Only root may give a file away, and Windows has no such call.
        with suppress(OSError, AttributeError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
        if new.stat().st_mode != status.st_mode:
            shutil.copymode(old, new)
