"""Compiled code runs whatever state its cache is in, and leaves nothing in the package."""

import os
import subprocess
import sys

import pytest

MODULE = """
from spacy_kernel_wsd.compiled import compiled

@compiled
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package/module.py").write_text(MODULE)

    def run(**variables):
        env = os.environ | {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(tmp_path / "cache")}
        command = [sys.executable, tmp_path / "package/module.py"]
        assert subprocess.check_output(command, env=env | variables).strip() == b"42"
        assert os.listdir(tmp_path / "package") == ["module.py"]

    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_mended(run, tmp_path, suffix):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run(**cache)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(b"damage")
    run(**cache)
    run(**cache)
    assert file.read_bytes() != b"damage"


def test_a_cache_that_is_writable_unwritable_or_not_needed(run, tmp_path):
    run()
    run(XDG_CACHE_HOME=str(tmp_path / "package/module.py"))
    run(NUMBA_DISABLE_JIT="1")


def test_cached_code_runs_without_readying_the_compiler(tmp_path):
    (tmp_path / "module.py").write_text(
        MODULE + "import sys\nprint('numba.np.linalg' in sys.modules, double(0.25))"
    )
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, second = (
        subprocess.check_output([sys.executable, tmp_path / "module.py"], env=env).split()
        for _ in range(2)
    )
    assert first == [b"42", b"True", b"0.5"]
    assert second == [b"42", b"False", b"0.5"]
