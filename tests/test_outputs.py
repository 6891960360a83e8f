import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.outputs import is_vacant, whole

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_text() for each in files}


@posix
@pytest.mark.parametrize("before", [0o600, 0o640, 0o666])
def test_a_file_keeps_its_mode_and_its_draft_is_private(tmp_path, before):
    (tmp_path / "a").touch()
    (tmp_path / "a").chmod(before)
    (tmp_path / "link").symlink_to("a")
    with whole(tmp_path / "link") as draft:
        draft.write_text("new")
        assert mode(draft.parent) == 0o700
    assert contents(tmp_path) == {"a": "new", "link": "new"} and mode(tmp_path / "a") == before


@posix
def test_a_folder_stays_itself_and_keeps_other_files(tmp_path):
    fill(tmp_path, dict.fromkeys(["mine", "part/mine", "part/data", "part/old", "gone/old"], "old"))
    (tmp_path / "part/data").chmod(0o600)
    before = tmp_path.stat()
    with whole(
        tmp_path, [tmp_path / name for name in ("part/data", "part/old", "gone/old")]
    ) as new:
        fill(new, {"part/data": "new", "more/data": "new"})
    kept = {"mine": "old", "part/mine": "old"}
    assert contents(tmp_path) == kept | {"part/data": "new", "more/data": "new"}
    assert sorted(os.listdir(tmp_path)) == ["mine", "more", "part"]
    assert os.path.samestat(before, tmp_path.stat()) and before.st_mode == tmp_path.stat().st_mode
    assert mode(tmp_path / "part/data") == 0o600


@pytest.mark.parametrize("failing", range(5))
def test_a_failure_at_any_move_leaves_the_folder_as_it_was(tmp_path, monkeypatch, failing):
    old, calls, rename = {"a": "old", "b/c": "old", "d": "old"}, iter(range(99)), Path.rename
    fill(tmp_path, old)
    monkeypatch.setattr(Path, "rename", lambda *ends: 1 / (next(calls) - failing) and rename(*ends))
    with pytest.raises(ZeroDivisionError), whole(tmp_path, [tmp_path / "d"]) as draft:
        fill(draft, {"a": "new", "b/c": "new"})
    assert contents(tmp_path) == old


def test_a_file_never_takes_a_folder_s_place(tmp_path):
    fill(tmp_path, {"tokenizer/mine": "old"})
    with pytest.raises(ConfigError, match="in the way"), whole(tmp_path) as draft:
        fill(draft, {"a": "new", "tokenizer": "new"})
    assert contents(tmp_path) == {"tokenizer/mine": "old"}


def test_a_mounted_file_is_written_in_place(tmp_path, monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "busy")

    monkeypatch.setattr(os, "replace", busy)
    with whole(tmp_path / "a") as draft:
        draft.write_text("new")
    assert contents(tmp_path) == {"a": "new"}


def test_the_next_run_clears_a_dead_run_s_draft_but_not_a_live_one_s(tmp_path):
    dying = (
        "import os, pathlib; from spacy_kernel_wsd.outputs import whole\n"
        "with whole(pathlib.Path('a')) as draft: draft.write_text('half'); os._exit(0)"
    )
    with whole(tmp_path / "live") as live:
        live.write_text("whole")
        subprocess.run([sys.executable, "-c", dying], cwd=tmp_path, check=True)
        assert "half" in contents(tmp_path).values() and is_vacant(tmp_path)
        with whole(tmp_path / "b") as draft:
            draft.write_text("whole")
    assert sorted(os.listdir(tmp_path)) == ["b", "live"]
