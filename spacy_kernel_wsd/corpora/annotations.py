"""The spans that Prodigy, doccano and Label Studio export, as rows of examples."""

from collections.abc import Iterator
from typing import Any

import srsly

from ..errors import DataError
from ..files.rows import Row

SPAN_FIELDS = "spans", "annotations", "entities", "label", "labels"


def span_rows(row: Row) -> list[Row]:
    """A row for each labelled span of an exported task; any other row as it is."""
    task = row.cells
    try:
        # In Label Studio's flat exports, the project chooses the name of the spans' field.
        chosen = [name for name in task if "annotation_id" in task and _is_studio(task[name])]
        fields = chosen or SPAN_FIELDS
        lists = [spans for name in fields if (spans := _list(task.get(name))) is not None]
        if not lists or ("sense" not in chosen and task.get("sense") not in (None, "")):
            is_unmarked = not lists and task.keys() & {"annotation_id", "_input_hash"}
            return [] if is_unmarked and not task.keys() & {"word", "start", "sense"} else [row]
        text = task.get("text", task.get("data"))
        if isinstance(text, dict):
            # Label Studio's project chooses the field's name.
            (text,) = (
                [text["text"]] if "text" in text else [t for t in text.values() if type(t) is str]
            )
        marks = dict.fromkeys(_spans(next(filter(None, lists), []), text, task))
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        if task.get("word") or "start" in task:
            return [row]
        cure = "Export one `text`, and spans that each have a start, an end and a label."
        raise DataError(f"{row.place}: its spans cannot be read. {cure}") from None
    if task.get("answer") in ("reject", "ignore"):
        return []
    if not marks and ("word" in task or "start" in task):
        return [row]
    names = "text", "id", "start", "end", "sense"
    return [
        Row(row.place, dict(zip(names, (text, task.get("id"), *each), strict=True)))
        for each in marks
    ]


def _is_studio(cell: Any) -> bool:
    return any(isinstance(span, dict) and "labels" in span for span in _list(cell) or ())


def _list(cell: Any) -> list | None:
    # Label Studio's CSV holds JSON.
    if isinstance(cell, str) and cell.startswith(('[{"', "[[")):
        cell = srsly.json_loads(cell)
    return cell if isinstance(cell, list) else None


def _spans(spans: list, text: str, task: Any) -> Iterator[tuple[Any, Any, Any]]:
    for span in spans:
        if isinstance(span, list | tuple):
            start, end, label = span
            yield start, end, label
        elif "result" in span:
            values = [each["value"] for each in span["result"] if each.get("type") == "labels"]
            yield from _spans([] if span.get("was_cancelled") else values, text, task)
        elif "labels" in span:
            yield from ((*_code_points(span, text), label) for label in span["labels"])
        elif span.get("answer", "accept") == "accept":
            start, end = (span.get(edge, span.get(f"{edge}_offset")) for edge in ("start", "end"))
            # In Prodigy's multiple choice, the span only shows the word.
            labels = task.get("accept") or [span.get("label") or task.get("label")]
            yield from ((start, end, label) for label in labels)


def _code_points(span: dict, text: str) -> tuple[int, int]:
    """Label Studio counts UTF-16 units, though spans that a script imported may not."""
    units = text.encode("utf-16-le")
    first, last = (int(float(span[edge])) for edge in ("start", "end"))
    start, end = (len(units[: 2 * at].decode("utf-16-le", "ignore")) for at in (first, last))
    is_other = span.get("text") == text[first:last] != text[start:end] or 2 * last > len(units)
    return (first, last) if is_other else (start, end)
