"""A picture of tagged text, for a notebook or a web page. It needs no script and no network.

displaCy's markup has nothing to hover over or focus on, so the marks are made here.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..inventory.sense import Sense
from .reading import Remembered, columns, text_of
from .stored import GROUP, WITHHELD, meaning, rival, user_data

RUNNERS_UP = 3
_MEMBERS = 4
_DOUBTFUL = 0.5

# Each card is placed against the window, so that neither a notebook's cell nor an edge clips it.
_STYLE = """<style>
.wsd { font: 17px/2 system-ui, sans-serif; margin: 0 0 1.5em }
.wsd h2 { font: 600 13px/2 system-ui, sans-serif; margin: 0; opacity: .7 }
.wsd p { white-space: pre-wrap; overflow-wrap: break-word; margin: 0 }
.wsd mark { background: #e6e6e6; color: #111; padding: .1em .15em; border-radius: .25em;
  border-bottom: 2px solid #0005; cursor: help }
.wsd .NOUN { background: #cfe5ff } .wsd .VERB { background: #ffdfbd }
.wsd .ADJ { background: #d2f0cd } .wsd .ADV { background: #ecd9fa }
.wsd .doubtful { border-bottom-style: dotted } .wsd .modern { border-bottom-color: #d6006e }
.wsd .withheld { background: none; color: inherit; border-bottom: 2px dashed #999 }
.wsd mark:is(:hover, :focus) { outline: 2px solid #333; anchor-name: --wsd; anchor-scope: --wsd }
.wsd .card { display: none; position: absolute; z-index: 9; width: min(27em, 85vw);
  margin: 2.2em 0 0; padding: .4em .9em; font-size: 14px; line-height: 1.4; white-space: normal;
  color: #111; background: #fff; border: 1px solid #999; border-radius: .4em;
  box-shadow: 0 3px 12px #0003 }
@supports (anchor-scope: --wsd) {
  .wsd .card { position: fixed; position-anchor: --wsd; top: anchor(bottom); left: anchor(left);
    margin: 4px 0; position-try-fallbacks: flip-inline, flip-block, flip-inline flip-block, --edge,
    --corner }
}
@position-try --edge { left: 0 } @position-try --corner { left: 0; top: 0; margin: 0 }
.wsd mark:is(:hover, :focus) .card, .wsd .card > span { display: block }
.wsd .card > span { padding: .35em 0 }
.wsd .card > span + span { border-top: 1px solid #ddd; color: #555 }
.wsd .card b { margin-right: .5em } .wsd .card i { display: block; font-style: normal }
.wsd .card code { background: none; color: inherit }
</style>
"""
PAGE_START = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Word senses</title>
{_STYLE}</head><body style="max-width: 48em; margin: 1.5em auto; padding: 0 1em">
"""
PAGE_END = "</body></html>\n"
SECTION_END = "</p></section>\n"


class Html(str):
    """Markup that Jupyter shows when it is a cell's value."""

    def _repr_html_(self) -> str:
        return str(self)


def render(
    docs: Doc | Span | Iterable[Doc | Span], nlp: Language | None = None, *, page: bool = False
) -> Html:
    """Show docs that have senses; with `page`, as a whole HTML file.

    Runners-up, groups and withheld senses appear when the component's `n_best` is 2 or more.
    """
    for _, pipe in nlp.pipeline if nlp else ():
        # The runners-up are defined by whichever of its inventories is open.
        getattr(pipe, "inventory", None)
    cards = Cards()
    body = "".join(
        section_start()
        + marked(doc.as_doc(copy_user_data=True) if isinstance(doc, Span) else doc, cards)
        + SECTION_END
        for doc in ([docs] if isinstance(docs, Doc | Span) else docs)
    )
    return Html(PAGE_START + body + PAGE_END if page else _STYLE + body)


def section_start(title: str = "") -> str:
    heading = f"<h2>{escape(title)}</h2>" if title else ""
    # The other classes keep a notebook from reading "$5 or $6" as a formula.
    return f'<section class="wsd tex2jax_ignore mathjax_ignore">{heading}<p dir="auto">'


class Cards(Remembered):
    """The markup of senses. A caller that shows many docs keeps one, which remembers them."""

    def __init__(self) -> None:
        # The last is for the markup of the sense's runners-up, by their keys.
        super().__init__(lambda info: (info, escape(info.pos or ""), _markup(info), {}))


def marked(doc: Doc, cards: Cards) -> str:
    """The doc's text, with a mark and a card for each part of each expression that was found."""
    stored, text, found = user_data(doc), text_of(doc), columns(doc)
    marks: list[tuple] = []
    for start, end, split, _, score, candidates, (info, look, own, rivals) in zip(
        *found, cards.of(found), strict=True
    ):
        look += " doubtful" * (score < _DOUBTFUL) + " modern" * info.added
        card = f"<span><b>{score:.0%}</b>{own}"
        if group := stored.get(("._.", GROUP, start, None)):
            card += _members(info, group)
        for other, chance in [x for x in candidates or () if x[0] != info.key][:RUNNERS_UP]:
            if other not in rivals:
                rivals[other] = _markup(rival(info, other))
            card += f"</span><span><b>{chance:.0%}</b>{rivals[other]}"
        if split:
            marks += [(*part, look, card) for part in split]
        else:
            marks.append((start, end, look, card))
    marks.sort()
    for start, end, reason in _withheld(stored, marks[:], len(text)):
        marks.append((start, end, "withheld", f"<span>No sense, because {escape(reason)}"))
    done, markup = 0, []
    for start, end, look, card in sorted(marks):
        markup.append(
            f'{_escape(text[done:start])}<mark tabindex="0" class="{look}">'
            f"{_escape(text[start:end])}"
            f'<span class="card" role="tooltip">{card}</span></span></mark>'
        )
        done = end
    return "".join(markup) + escape(text[done:])


def _withheld(stored: dict, marks: list[tuple], size: int) -> Iterator[tuple[int, int, str]]:
    """The words that got no sense, unless another component or a later run has marked them."""
    keys = (key for key in stored if type(key) is tuple and WITHHELD in key[1:2])
    done = 0
    for key in sorted(keys):
        start, (length, reason) = key[2], stored[key]
        before = bisect_left(marks, (start + length,))
        if max(done, marks[before - 1][1] if before else 0) <= start <= size - length:
            yield start, (done := start + length), reason


def _members(head: Sense, keys: Sequence[str]) -> str:
    lines = [meaning(rival(head, key)) or key for key in keys[:_MEMBERS]]
    lines += [f"{len(keys) - _MEMBERS} more"] * (len(keys) > _MEMBERS)
    return "".join(f"<i>+ {escape(each)}</i>" for each in lines)


def _markup(sense: Sense) -> str:
    return f"<code>{escape(sense.key)}</code><i>{escape(meaning(sense))}</i>"


def _escape(text: str) -> str:
    return text if text.isalpha() or text == " " else escape(text)
