"""The later editions' movement, as players read of it in their mail."""

import re

import pytest

from pbem.audit.verify import verify
from tests.support.club import FIVE, GERMANY, USSR, words_of


@pytest.fixture
def start(club, tmp_path):
    def start(edition, forces, players=FIVE):
        lines = [f'extends = "{edition}"', 'title = "Moves"', "[forces]"]
        lines += [f'"{space}" = "{units}"' for space, units in forces.items()]
        (tmp_path / "moves.toml").write_text("\n".join(lines), encoding="utf-8")
        club.new(players=players, scenario=str(tmp_path / "moves.toml"))
        return club

    return start


def test_two_lines_that_share_a_transport_are_reported_as_one_voyage(start):
    club = start("revised", {"SZ 4": "USSR: 1 transport", "Archangel": "USSR: 1 artillery"})
    orders = "Combat:\n1 inf Karelia to Norway by sea\n1 art Archangel to Norway by sea"
    report = words_of(club.reply(USSR, orders)[GERMANY])
    assert report.count("transport from SZ 4:") == 1
    assert "unload 1 infantry, 1 artillery in Norway" in report
    assert verify(club.export()).passed


def test_a_secret_line_sends_fighters_into_battle_without_their_carrier(start):
    club = start("revised", {"SZ 4": "USSR: 1 carrier, 2 fighter; Germany: 1 destroyer, 1 submarine"})
    asked = club.reply(USSR, "Combat: 1 carrier from SZ 4 to SZ 3\nBattle SZ 4: retreat after round 1")
    assert "USSR attacks SZ 4 with 2 fighters" in words_of(asked[GERMANY])
    assert "retreat after" not in "".join(club.export())
    assert verify(club.export()).passed


def test_a_dry_run_of_a_whole_turn_warns_of_the_gun_on_a_noncombat_flight(start):
    club = start("revised", {"West Russia": "Germany: 1 aa"})
    orders = "Check\nNoncombat: 1 fighter from Karelia to Caucasus via West Russia\nEnd turn"
    assert "Guns in West Russia will fire" in words_of(club.reply(USSR, orders)[USSR])


def test_the_odds_of_a_drop_count_the_paratrooper_that_falls_with_its_bomber(start):
    forces = {"Baltic States": "USSR: 1 infantry", "East Poland": "USSR: 1 infantry, 1 aa"}
    club = start("anniversary-1941", forces, FIVE | {"Italy": "italy@example.org"})
    club.rule("Give paratroopers to Germany")

    def chance(target):
        orders = f"Check\nCombat: drop 1 infantry with 1 bomber from Germany to {target}"
        return float(
            re.search(r"Chance to take .*?: ([\d.]+)%", words_of(club.reply(GERMANY, orders)[GERMANY]))[1]
        )

    assert chance("East Poland") == pytest.approx(chance("Baltic States") * 5 / 6, abs=0.1)
