from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.stats import bootstrap

from experiments.papers.bootstrap import paired_bootstrap
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.corpora.senseval.keys import read_key, read_sensemap
from spacy_kernel_wsd.evaluation.scoring import calibration_error, score


def test_fine_and_coarse():
    gold = {1: ["a", "b"], 2: ["c"], 3: ["d"], 4: ["d"], 5: []}
    answers = {1: "b", 2: "e", 3: None, 5: "a", 6: "a"}
    assert score(gold, answers) == pytest.approx((1 / 2, 1 / 4, 1 / 3, 1, 2, 4))
    assert score(gold, answers, {"c": "e"}).correct == 2
    assert score({}, {}) == (0, 0, 0, 0, 0, 0)


def test_interval_agrees_with_scipy():
    draws = np.random.default_rng(1).random((2, 600))
    ours = draws[0] < 0.7
    theirs = ours & (draws[1] < 0.9) | (draws[1] < 0.05)
    answers = [dict(enumerate(map(str, right))) for right in (ours, theirs)]
    found = paired_bootstrap(dict.fromkeys(range(600), ["True"]), *answers)
    gains = ours.astype(float) - theirs
    expected = bootstrap((gains,), np.mean, method="percentile", random_state=0)
    assert found == pytest.approx((gains.mean(), *expected.confidence_interval), abs=0.003)


def test_calibration_error():
    found = calibration_error([1.0, 0.9, 0.25, 0.25], [True, False, True, False])
    assert found == pytest.approx(0.5 * 0.45 + 0.5 * 0.25)
    assert calibration_error([], []) == 0


@pytest.mark.external
@pytest.mark.parametrize(
    "system, published",
    [("IMS_semcor", 68.4), ("IMSemb-s_semcor", 69.6), ("MFS_semcor", 64.8), ("WNFirstsense", 65.2)],
)
def test_published_all_words_figures(data, system, published):
    gold = read_key(data / "raganato/ALL.gold.key.txt")
    key = read_key(data / f"raganato/systems/{system}.key")
    answers = {id: senses[0] for id, senses in key.items() if senses}
    assert round(100 * score(gold, answers).f, 1) == published


@pytest.mark.external
def test_published_most_frequent_sense_of_senseval_3(data):
    folder, counts = data / "senseval3-en-ls", defaultdict(Counter)
    for text in read_labelled(folder / "EnglishLS.train"):
        counts[text.instances[0].item].update(text.instances[0].senses)
    test = [text.instances[0] for text in read_labelled(folder / "EnglishLS.test")]
    gold = {each.id: each.senses for each in test}
    answers = {each.id: counts[each.item].most_common(1)[0][0] for each in test}
    coarse = score(gold, answers, read_sensemap(folder / "EnglishLS.sensemap"))
    assert (round(100 * score(gold, answers).f, 1), round(100 * coarse.f, 1)) == (55.2, 64.5)
