"""What a model is made of."""

import hashlib
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True, eq=False)
class Part:
    """It is saved as a file of its own, and several models may share it."""

    notice: str = field(default="", kw_only=True)
    """The credits and licence terms of what it was made from."""
    requires: ClassVar[tuple[str, ...]] = ()
    """The packages that it needs, beyond this one's own requirements."""


def digest(*contents: bytes | memoryview) -> str:
    """A short name for some content."""
    whole = hashlib.sha256()
    for content in contents:
        whole.update(content)
    return whole.hexdigest()[:16]
