import pytest

from pbem.audit.verify import verify


@pytest.fixture
def game(club):
    """A new game, whose record must verify when the test ends."""
    club.new()
    yield club
    findings = verify(club.export())
    assert findings.passed, findings.wrong
