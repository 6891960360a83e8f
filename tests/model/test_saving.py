"""The file format: parts, notices, mapping, borrowing and damage."""

import io
import json
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from miniature import BLOCK, run_config

from spacy_kernel_wsd import registry, train
from spacy_kernel_wsd.errors import ModelError
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.resources.encoder import Encoder


@pytest.fixture(scope="module")
def model(trained):
    return open_model(str(trained))


@pytest.fixture(scope="module")
def saved(model):
    return storage.to_bytes(model)


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_saving_leaves_other_files_and_removes_only_its_own(model, tmp_path):
    mine = {"labels.csv": b"a,b", "arrays.npz": b"mine", "NOTICE": b"mine too"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    storage.save(model, tmp_path)
    storage.save(model.inventory, tmp_path)
    assert files(tmp_path).items() >= mine.items() and len(files(tmp_path)) == 6
    (tmp_path / "model.json").write_text("{}")
    (tmp_path / storage.NOTICE).unlink()
    with pytest.raises(ModelError, match="not ours"):
        storage.save(model, tmp_path)


def test_retraining_one_part_leaves_the_others_files_unchanged(folder, trained, tmp_path):
    again = run_config(folder, tmp_path, **{f"{BLOCK}.learners.prior.smoothing": 9.0})
    before, after = files(trained / "kernel_wsd"), files(again / "kernel_wsd")
    changed = {name.split(".")[0] for name in after if before.get(name) != after[name]}
    assert changed == {"prior", "model"}


def test_each_part_carries_its_notice(trained, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd").to_disk(tmp_path)
    for saved, credit in ((tmp_path, "Princeton"), (trained / "kernel_wsd", "A miniature")):
        assert (saved / storage.NOTICE).read_text().count(credit)
        parts = [file for file in saved.glob("*.npz") if not file.name.startswith("model.")]
        assert len(parts) >= 8
        assert all(credit in zipfile.Path(file, "NOTICE").read_text() for file in parts)


def test_mapped_arrays_are_aligned_and_equal_to_numpys(model, tmp_path):
    storage.save(model, tmp_path)
    values = storage.load(tmp_path, mapped=True).resources["domain"].vectors.values
    assert not values.flags.owndata and values.flags.writeable and values.ctypes.data % 64 == 0
    with np.load(next(tmp_path.glob("domain.*.npz"))) as archive:
        assert any(np.array_equal(values, archive[name]) for name in archive)


def test_a_glossary_holds_only_what_it_uses():
    senses = [{"word": "crane", "sense": "bird", "definition": "a wading bird"}]
    senses += [{"word": "crane", "sense": "machine", "definition": "it lifts loads"}]
    model = train(senses=senses).nlp.get_pipe("kernel_wsd").sense_model
    assert list(model.resources) == ["domain", "space", "general"] and len(model.kernels) == 4
    assert not len(model.resources["space"].shared.vectors)


def test_a_borrower_outlives_the_lenders_retraining(model, tmp_path):
    lender, borrower = tmp_path / "lender", tmp_path / "borrower"
    registry.models.register("test_lender", func=lambda: lender)
    storage.save(model, lender)
    storage.save(model, borrower, borrow=["test_lender"])
    kept = {name.split(".")[0] for name in files(borrower)}
    assert kept == {"model", "NOTICE", "experts", "shared", "overlap", "prior"}
    finder = replace(model.finder, weights=None)
    storage.save(replace(model, finder=finder, components={}, weights={}), lender)
    assert storage.load(borrower).finder.weights is None
    storage.save(replace(model, inventory=replace(model.inventory, version="9")), lender)
    with pytest.raises(ModelError, match="another release of test_lender"):
        storage.load(borrower)


def test_a_saved_pipeline_names_what_its_encoder_needs(model, tmp_path):
    encoder = Encoder(*np.zeros((2, 1), np.uint8), *np.ones((2, 8)))
    nlp = spacy.blank("en")
    nlp.meta["requirements"] = ["mine"]
    nlp.add_pipe("kernel_wsd").sense_model = replace(model, resources={"encoder": encoder})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).meta["requirements"] == ["mine", *Encoder.requires]


@pytest.mark.parametrize("mapped", [False, True])
def test_a_newer_or_damaged_model(model, tmp_path, mapped):
    storage.save(replace(model, inventory=replace(model.inventory, version=str(mapped))), tmp_path)
    description = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(description | {"version": storage.VERSION + 1}))
    with pytest.raises(ModelError, match="upgrade spacy-kernel-wsd"):
        storage.load(tmp_path, mapped)
    (tmp_path / "model.json").write_text(json.dumps(description))
    inventory = next(tmp_path.glob("inventory.*"))
    inventory.write_bytes(inventory.read_bytes().replace(b"feathered", b"leathered"))
    with pytest.raises(ModelError, match="damaged"):
        storage.load(tmp_path, mapped)
    shutil.copy(next(tmp_path.glob("prior.*")), inventory)
    with pytest.raises(ModelError, match="damaged"):
        storage.load(tmp_path, mapped)


@settings(max_examples=150)
@given(st.floats(0, 1), st.integers(0, 300), st.binary(max_size=4))
def test_any_damage_gives_the_same_model_or_a_clear_error(saved, where, length, patch):
    start = int(where * len(saved))
    try:
        model = storage.from_bytes(saved[:start] + patch + saved[start + length :])
    except ModelError:
        return
    assert storage.to_bytes(model) == saved


@pytest.mark.parametrize("replacement", [np.array([print], object), np.array([10**9])])
def test_a_swapped_or_pickled_array_is_refused(model, tmp_path, replacement):
    storage.save(model, tmp_path)
    file = next(tmp_path.glob("finder.*"))
    original = zipfile.ZipFile(io.BytesIO(file.read_bytes()))
    with zipfile.ZipFile(file, "w") as archive:
        for name in original.namelist():
            with archive.open(name, "w") as member:
                if name.endswith(".npy"):
                    np.save(member, replacement)
                else:
                    member.write(original.read(name))
    with pytest.raises(ModelError, match="damaged"):
        storage.load(tmp_path)
