from contextlib import closing

import pytest

from pbem.audit.verify import verify
from tests.audit.games import fix_seed
from tests.club import Club


@pytest.fixture(scope="session")
def founded(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, closing(Club(tmp_path_factory.mktemp("founded"))) as club:
        fix_seed(patch)
        club.new()
    yield club.settings.db.read_bytes(), club.sent
    club.close()


@pytest.fixture
def opened(club, founded):
    """A club with a new game. It is a copy, since founding one takes longer than most tests."""
    database, openings = founded
    club.close()
    club.settings.db.write_bytes(database)
    club.open()
    club.sent += openings
    return club


@pytest.fixture
def game(opened):
    """Its record must verify when the test ends."""
    yield opened
    findings = verify(opened.export())
    assert findings.passed, findings.wrong
