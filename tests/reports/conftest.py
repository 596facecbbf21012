from contextlib import closing

import pytest

from tests.club import Club


@pytest.fixture
def illustrated(tmp_path):
    """A club whose reports have maps."""
    with closing(Club(tmp_path, maps=True)) as club:
        yield club
