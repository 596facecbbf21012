import pytest
from pydantic import SecretStr

from pbem.doctor import checkup, exposure
from pbem.settings import Server, Settings

JUDGE = "judge@example.org"


def test_a_sound_set_up_passes_and_nothing_is_sent(make_servers):
    sent = []
    servers = make_servers([JUDGE], lambda *delivery: sent.append(delivery))
    smtp = servers.imap(JUDGE).model_copy(update={"port": servers.smtp.port})
    findings = list(checkup(Settings(address=JUDGE, imap=servers.imap(JUDGE), smtp=smtp)))
    assert [(each.name, each.ok) for each in findings] == [("IMAP", True), ("SMTP", True)]
    assert all(f"logged in as {JUDGE}" in each.detail and "Warning" not in each.detail for each in findings)
    assert sent == []


def test_one_failure_does_not_hide_the_other_check(make_servers):
    servers = make_servers([JUDGE])
    wrong = servers.imap(JUDGE).model_copy(update={"password": SecretStr("wrong")})
    imap, smtp = checkup(Settings(address=JUDGE, imap=wrong, smtp=servers.smtp))
    assert (imap.ok, smtp.ok) == (False, True)
    assert "PBEM_IMAP_PASSWORD" in imap.detail
    assert "no login" in smtp.detail


@pytest.mark.parametrize(
    ("host", "security", "warned"),
    [
        ("mail.example.org", "none", True),
        ("192.0.2.1", "none", True),
        ("mail.example.org", "starttls", False),
        ("LocalHost", "none", False),
        ("::1", "none", False),
    ],
)
def test_no_encryption_is_warned_of_only_across_a_network(host, security, warned):
    assert ("PBEM_SMTP_SECURITY" in exposure("SMTP", Server(host=host, port=25, security=security))) is warned
