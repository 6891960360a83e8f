"""A row of any table."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import DataError
from .cells import unprotect
from .reading import STRAY_BYTE, SURROGATE

Report = Callable[[DataError], None]


class Row(NamedTuple):
    place: str
    cells: Mapping[str, Any]
    """By column name in lower case."""
    origin: str = ""
    """`FILE:LINE`, as an id for a row that has none."""
    is_csv: bool = False
    """Whether its cells may have been through `cells.protect`."""

    @classmethod
    def of(cls, place: str, cells: Mapping[Any, Any], origin: str = "") -> "Row":
        named = {column_name(name): cell for name, cell in cells.items()}
        return cls(place, {**named, **cells}, origin)

    def raw(self, column: str) -> str:
        """A cell as text, with its spaces; "" if it is missing."""
        cell = self.cells.get(column)
        if isinstance(cell, list | tuple | dict | set | bytes):
            raise DataError(f"`{column}` holds a {type(cell).__name__}. Give one piece of text.")
        if cell is None or (isinstance(cell, float) and cell != cell):
            return ""
        if SURROGATE.search(str(cell)):
            raise DataError(f"`{column}` {STRAY_BYTE}")
        return str(cell)

    def get(self, column: str) -> str:
        return " ".join((unprotect(self.raw(column)) if self.is_csv else self.raw(column)).split())


def refuse_record(error: DataError) -> None:
    raise error


def column_name(name: Any) -> str:
    return str(name).replace("\ufeff", "").strip().strip('"').lower()


def numbered_rows(rows: Iterable[Mapping[str, Any]], noun: str) -> list[Row]:
    numbered = []
    for number, cells in enumerate(rows, 1):
        if not isinstance(cells, Mapping):
            raise DataError(f"{noun} {number}: is a {type(cells).__name__}. Give a dict for each.")
        numbered.append(Row.of(f"{noun} {number}", cells))
    return numbered
