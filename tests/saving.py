"""A table as people, Windows and spreadsheets save it."""

import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
from hypothesis import strategies as st

PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@st.composite
def saved_text(draw, text, suffix):
    """A suffix and the file's bytes. The text must fit Windows-1252."""
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    packing = draw(st.sampled_from(list(PACKERS)))
    return suffix + packing, PACKERS[packing](text.encode(draw(st.sampled_from(ENCODINGS))))


@st.composite
def saved_table(draw, rows):
    """A suffix and the file's bytes, for rows that are dicts."""
    suffix = draw(st.sampled_from([".csv", ".tsv", ".xlsx", ".jsonl", ".json"]))
    spell = draw(st.sampled_from([str, str.upper, str.title]))
    names = draw(st.permutations([*rows[0], "note"]))
    rows = [{spell(name): row.get(name, "x") for name in names} for row in rows]
    if suffix in (".json", ".jsonl"):
        options = {"ensure_ascii": draw(st.booleans())}
        whole = json.dumps(rows, indent=draw(st.sampled_from([None, 2])), **options)
        lines = "\n".join(json.dumps(row, **options) for row in rows)
        return draw(saved_text(whole if suffix == ".json" else lines, suffix))
    above, below = draw(st.sampled_from([[], [["My table"], []]])), [[""] * len(names)]
    grid = [*above, list(rows[0]), *(list(row.values()) for row in rows), *below]
    if suffix == ".xlsx":
        book = openpyxl.Workbook()
        sheet = book.create_sheet() if draw(st.booleans()) else book.active
        for cells in grid:
            sheet.append(cells)
        book.save(file := io.BytesIO())
        return suffix, file.getvalue()
    separator = "\t" if suffix == ".tsv" else draw(st.sampled_from(",;|"))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(grid)
    return draw(saved_text(text.getvalue(), suffix))
