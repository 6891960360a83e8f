"""The errors that this package raises on purpose. Each message names the cure."""

from pathlib import Path


class WsdError(ValueError):
    """Base class; the command line prints these without a traceback."""


class DataError(WsdError):
    """A user's file or example cannot be used."""

    @classmethod
    def at(cls, path: str | Path, line: int | None, problem: str) -> "DataError":
        return cls(f"{place(path, line)}: {problem}")


class ModelError(WsdError):
    """A model is missing, damaged, too new, or wrong for the pipeline."""


class ConfigError(WsdError):
    """A setting or a config cannot work."""


def place(path: str | Path, line: int | None) -> str:
    return str(path) if line is None else f"{path}, line {line}"
