import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The outside data sets, laid out as in assets/sources.tsv. Only for `external` tests."""
    return Path(os.environ["WSD_DATA"])
