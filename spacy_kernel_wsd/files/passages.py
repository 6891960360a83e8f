"""A plain text file as documents: the whole file, its paragraphs, or its lines."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from .pieces import best_cut

MAX_LENGTH = 5_000_000
"""Characters in a document; War and Peace has 3.2 million."""


def passages(file: IO[str], name: str, split: str) -> Iterator[tuple[int, str, str]]:
    """Each passage's first line number, id and text.

    The id is `name` for a file, and `name:line` for a paragraph or a line. A passage that is too
    long goes on in further documents, with `+offset` added to the id.
    """
    held: list[str] = []
    number = first = 1
    length = offset = cut_lines = 0

    def passage(text: str) -> tuple[int, str, str]:
        id = name if split == "file" else f"{name}:{first}"
        return first + cut_lines, f"{id}+{offset}" if offset else id, text

    for line in iter(partial(file.readline, MAX_LENGTH), ""):
        is_gap = split != "file" and line.isspace()
        if not is_gap:
            first = first if held else number
            held.append(line)
            length += len(line)
        while length > MAX_LENGTH:
            text = "".join(held)
            head = text[: best_cut(text, 0, MAX_LENGTH)]
            yield passage(head)
            held, length = [text[len(head) :]], length - len(head)
            offset, cut_lines = offset + len(head), cut_lines + head.count("\n")
        has_ended = line.endswith(("\n", "\r"))
        number += has_ended
        if held and (is_gap or split == "line" and has_ended):
            yield passage("".join(held).rstrip("\r\n"))
            held, length, offset, cut_lines = [], 0, 0, 0
    if held:
        text = "".join(held)
        yield passage(text if split == "file" else text.rstrip("\r\n"))
