"""The package as users get it: built from git, installed elsewhere, and with nowhere to cache."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.external
def test_a_wheel_built_from_a_git_url_tags_text(tmp_path):
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", f"git+{ROOT.as_uri()}"], cwd=tmp_path, check=True)
    (wheel,), site = tmp_path.glob("*.whl"), tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--no-compile", "-t", site, wheel], check=True)
    assert sum(x.compress_size for x in ZipFile(wheel).infolist() if "/en/" in x.filename) <= 50e6

    # A file in the way stops even root from making a cache folder.
    for package in site.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    nowhere = {"PYTHONPATH": str(site), "HOME": str(wheel), "XDG_CACHE_HOME": str(wheel)}
    code = """
import spacy, spacy_kernel_wsd
nlp = spacy.blank("en")
nlp.add_pipe("kernel_wsd")
print(spacy_kernel_wsd.__file__, nlp("The dog barked.")[1]._.sense)
"""
    command, env = [sys.executable, "-c", code], os.environ | nowhere
    output = subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
    assert output.split() == [str(site / "spacy_kernel_wsd/__init__.py"), "dog%1:05:00::"]


@pytest.mark.external
def test_the_languages_install_from_a_git_url(tmp_path):
    pip = [sys.executable, "-m", "pip", "-q", "install", "--no-deps", "--no-compile"]
    limits = {tmp_path / "languages": 30e6, tmp_path / "multilingual": 75e6}
    for site, limit in limits.items():
        url = f"git+{ROOT.as_uri()}#subdirectory={site.name}"
        subprocess.run([*pip, "-t", site, url], check=True)
        assert sum(file.stat().st_size for file in site.rglob("*") if file.is_file()) <= limit
    code = """
import spacy
from spacy_kernel_wsd.model.catalogue import ready_folder
for model in "it", "it_contextual":
    nlp = spacy.blank("it")
    nlp.add_pipe("kernel_wsd", config={"model": model})
    print(ready_folder(model).is_relative_to(%r), nlp("I cani abbaiano.")[1]._.sense)
"""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, limits))}
    command = [sys.executable, "-c", code % str(tmp_path)]
    output = subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
    assert output.split() == ["True", "cane-02084071-n"] * 2
