"""Each page's `python` and `sh` blocks run in order, in a folder of their own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A block marked `bash` installs or builds something; test_install.py and CI cover those.
NEEDS_MORE = re.compile("en_core_web_sm|_contextual|--ray|--model es|translations[(]")


def pages():
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        if blocks := BLOCK.findall(path.read_text(encoding="utf8")):
            external = any(NEEDS_MORE.search(code) for _, code in blocks)
            yield pytest.param(blocks, id=path.name, marks=[pytest.mark.external] * external)


def as_checks(code):
    """A line `expression  # -> value` asserts that the expression has that value."""
    return re.sub(r"^(\S.*?)  # -> (.*)$", r"assert (got := \1) == \2, got", code, flags=re.M)


@pytest.mark.parametrize("blocks", list(pages()))
def test_page(blocks, tmp_path):
    for folder in ("examples", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    script = ["import subprocess"]
    for language, code in blocks:
        shell = f"subprocess.run(['bash', '-euc', {code!r}], check=True)"
        script.append(as_checks(code) if language == "python" else shell)
    (tmp_path / "page.py").write_text("\n".join(script), encoding="utf8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command, env = [sys.executable, "page.py"], os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
