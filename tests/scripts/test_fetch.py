import functools
import gzip
import hashlib
import http.server
import importlib.util
import shlex
import threading
import zipfile
from pathlib import Path

import nltk
import pytest
from weasel.util import load_project_config

ROOT = Path(__file__).parents[2]
spec = importlib.util.spec_from_file_location("fetch", ROOT / "scripts/fetch.py")
fetch = importlib.util.module_from_spec(spec)
spec.loader.exec_module(fetch)

ZIP, TEST_SET = "nltk_data/corpora/words.zip", "sets/test.xml"


def write_zip(path, content="a b c", method=zipfile.ZIP_STORED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("words/list", content)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local web server over the folder `remote`, which is laid out as a mirror."""
    write_zip(tmp_path / "remote" / ZIP)
    (tmp_path / "remote/sets").mkdir()
    (tmp_path / "remote" / TEST_SET).write_text("<corpus/>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "remote")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(tmp_path, server, monkeypatch):
    url = f"http://127.0.0.1:{server.server_port}"
    digest = hashlib.sha256(b"<corpus/>").hexdigest()
    contents = fetch.contents_digest(tmp_path / "remote" / ZIP)
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/sources.tsv").write_text(
        "path\tgroup\trole\tmd5\tsha256\turl\n"
        f"{ZIP}\tdefault\ttraining\t\t{contents}\t{url}/{ZIP}\n"
        f"{TEST_SET}\tpapers\ttest\t\t{digest}\t{url}/{TEST_SET}\n"
    )
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "installed")])
    monkeypatch.setattr("spacy.about.__compatibility__", f"{url}/absent.json")
    monkeypatch.setattr(fetch, "PIPELINE", "json")
    assets = ["--assets", str(tmp_path / "assets")]
    return lambda group, mirror="": fetch.main([group, *assets, "--mirror", str(mirror)])


def test_downloads_only_the_group(run, tmp_path):
    assert run("default") == 0
    assert (tmp_path / "assets" / ZIP).exists() and not (tmp_path / "assets" / TEST_SET).exists()
    assert run("papers") == 0
    assert (tmp_path / "assets" / TEST_SET).read_text() == "<corpus/>"


def test_a_mirror_replaces_the_network_and_may_lack_a_test_set(run, tmp_path, capsys):
    write_zip(tmp_path / "mirror" / ZIP, method=zipfile.ZIP_DEFLATED)
    assert run("papers", tmp_path / "mirror") == 0
    assert f"Not evaluated: no {TEST_SET}" in capsys.readouterr().err
    assert not (tmp_path / "assets" / TEST_SET).exists()


def test_unzipped_nltk_data(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "remote" / ZIP) as archive:
        archive.extractall(tmp_path / "installed/corpora")
    (tmp_path / "remote" / ZIP).unlink()
    assert run("default") == 0
    assert zipfile.Path(tmp_path / "assets" / ZIP, "words/list").read_text() == "a b c"


def test_a_corrupt_training_asset_stops_the_run(run, tmp_path, capsys):
    write_zip(tmp_path / "remote" / ZIP, "changed")
    write_zip(tmp_path / "assets" / ZIP, "changed")
    assert run("default") == 1
    assert "python -m nltk.downloader words" in capsys.readouterr().err
    assert not (tmp_path / "assets" / ZIP).exists()


def test_a_silent_host_is_tried_once(run, server, monkeypatch, tmp_path):
    server.shutdown()
    monkeypatch.setattr(fetch, "TIMEOUT_SECONDS", 0.1)
    assert run("default") == 1
    downloader, url = fetch.Downloader(), f"http://127.0.0.1:{server.server_port}/{ZIP}"
    for _ in range(2):
        with pytest.raises(fetch.Unavailable, match="cannot reach"):
            downloader.save(url, tmp_path / "file")
        monkeypatch.setattr(fetch.urllib.request, "urlopen", None)


def test_a_pipeline_that_cannot_be_had_is_reported(run, monkeypatch, capsys):
    monkeypatch.setattr(fetch, "PIPELINE", "xx_mock")
    assert run("default") == 1
    assert "spacy download xx_mock" in capsys.readouterr().err


@pytest.mark.parametrize("posix", [True, False], ids=["POSIX", "Windows"])
@pytest.mark.parametrize("name", ["", "Ann's data"])
def test_the_project_s_steps_survive_each_system_s_splitting(run, tmp_path, posix, name):
    mirror = name and str((tmp_path / "remote").rename(tmp_path / name))
    for step in load_project_config(ROOT, overrides={"vars.mirror": mirror})["commands"]:
        for words in (shlex.split(line, posix=posix) for line in step["script"]):
            if words[1] == "scripts/fetch.py":
                assert fetch.main([*words[2:], "--assets", str(tmp_path / "assets")]) == 0
            else:
                assert not any(word[0] in "'\"" for word in words)


@pytest.mark.external
def test_our_checksums_fit_the_data(data):
    assert all(
        fetch.is_intact(each, data / each.path) for each in fetch.read_sources(ROOT / "assets")
    )


def test_files_whose_bytes_vary(tmp_path):
    file = tmp_path / "file"
    lexicon = fetch.Asset("oewn/a.xml.gz", "default", "training", "", "", "")
    for data, intact in (gzip.compress(b"<a/>"), True), (gzip.compress(b"<a/>")[:-3], False):
        file.write_bytes(data)
        assert fetch.is_intact(lexicon, file) == intact
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("x/masc/a.xml", "<a/>")
    masc = lexicon._replace(path="masc/masc-noad.zip", sha256=fetch.contents_digest(file))
    for member, intact in ("x/README.md", True), ("x/masc/b.xml", False):
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(member, "more")
        assert fetch.is_intact(masc, file) == intact
