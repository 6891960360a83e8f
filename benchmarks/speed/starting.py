"""What the component adds to a process that has en_core_web_sm."""

import compileall
from functools import partial
from pathlib import Path

import spacy

import spacy_kernel_wsd
from spacy_kernel_wsd.model.opening import open_model

from .bench import REFERENCE, Bench, Rows
from .timing import fresh_pipeline, run_python, seconds

_ADD = 'nlp.add_pipe("kernel_wsd")'
_SENTENCE = "The committee will table the motion on Monday, says Zork."


def start_up(bench: Bench) -> Rows:
    def run(line, texts, **variables):
        (bench.folder / "texts").write_text("\0".join(texts), encoding="utf8")
        code = f"import spacy\nnlp = spacy.load({REFERENCE!r})\n{line}\n"
        code += 'for text in open("texts", encoding="utf8").read().split("\\0"): nlp(text)'
        return run_python(code, bench.folder, **variables)

    # pip does this on installing, but not for an editable package.
    compileall.compile_dir(Path(spacy_kernel_wsd.__file__).parent, quiet=1)
    turns = [(run("", [_SENTENCE]), run(_ADD, [_SENTENCE])) for _ in range(bench.sized(3))]
    alone, ours = map(min, zip(*turns, strict=True))
    pairs = (alone, ours), [run(line, bench.some_texts(15)) for line in ("", _ADD)]
    ratio = f"{ours.seconds / alone.seconds:.2f}×"
    yield f"Process start to the first sentence, against `{REFERENCE}` alone", ratio, ""
    yield "Peak memory added", *(f"{b.peak - a.peak:.0f} MB" for a, b in pairs)
    yield "Private memory added", *(f"{b.private - a.private:.0f} MB" for a, b in pairs)
    first = run(_ADD, [_SENTENCE], NUMBA_CACHE_DIR=str(bench.folder / "numba"))
    yield "Added by compiling, on the very first run", f"{first.seconds - ours.seconds:.0f} s", ""

    nlp, saved = fresh_pipeline(open_model("en")), bench.folder / "saved"
    yield "Saving the pipeline", f"{seconds(partial(nlp.to_disk, saved)):.1f} s", ""
    yield "Loading it", f"{seconds(partial(spacy.load, saved)):.1f} s", ""
