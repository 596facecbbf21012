"""Maps in reports, by mail and from the command line."""

import io
import re

import pytest
from PIL import Image

from pbem.judge.stored_game import StoredGame, find_game
from pbem.reports.maps import axis_allies
from pbem.reports.step_context import recap
from pbem.resources import shipped
from tests.support.cli import commands_in
from tests.support.club import GERMANY, UK, USSR, html_of, words_of
from tests.support.mail_clients import CLIENTS

pytestmark = pytest.mark.slow

ATTACK = "Combat:\n5 infantry from Caucasus to Ukraine\n1 fighter from Russia to Ukraine via Caucasus"
ALONE = {"players": dict.fromkeys(("USSR", "Germany", "UK", "Japan", "USA"), USSR), "gm": USSR}


def pictures_of(mail):
    return {part.get_filename(): part for part in mail.walk() if part.get_content_type() == "image/png"}


def marks(club):
    with club.store.reading() as session:
        found = recap(StoredGame(session, find_game(session, "g1")))
    moves = [(move["kind"], *move["route"]) for move in found["moves"]]
    return moves, {battle["space"]: battle["result"] for battle in found["battles"]}


def test_a_report_shows_the_world_and_the_fighting_drawn_once_for_everybody(illustrated, monkeypatch):
    assert list(pictures_of(illustrated.new()[USSR])) == ["world.png"]
    drawn, map_of = [], axis_allies.map_of
    monkeypatch.setattr(axis_allies, "map_of", lambda *given: drawn.append(given) or map_of(*given))
    letters = illustrated.reply(USSR, ATTACK)
    for address, mail in letters.items():
        pictures = pictures_of(mail)
        awaited = address == USSR
        assert list(pictures) == (
            ["fighting-1.png", "world.png"] if awaited else ["world.png", "fighting-1.png"]
        )
        sources = re.findall(r'(?:src|href)="([^"]*)"', html_of(mail))
        assert sources == [f"cid:{part['Content-ID'][1:-1]}" for part in pictures.values()]
        assert [part.get_content_type() for part in mail.iter_parts()] == ["text/plain", "multipart/related"]
    assert (len(letters), len(drawn)) == (6, 1)
    for part in pictures_of(letters[UK]).values():
        assert Image.open(io.BytesIO(part.get_content())).format == "PNG"
        assert len(part.get_content()) < 250_000
    assert list(pictures_of(illustrated.reply(USSR, "End turn anyway")[UK])) == ["world.png"]


def test_the_map_in_a_report_shows_a_complexs_damage_and_its_city(illustrated, monkeypatch):
    illustrated.new(scenario="1942-second-edition", **ALONE)
    drawn, map_of = [], axis_allies.map_of
    monkeypatch.setattr(axis_allies, "map_of", lambda *given: drawn.append(map_of(*given)) or drawn[-1])
    illustrated.reply(USSR, "Ruling: Set damage in Germany to 3\nReason: a raid was missed")
    assert "world.png" in pictures_of(illustrated.reply(USSR, "Map")[USSR])
    labels = [each for each in drawn[-1].picture().placed if each.space == "Germany"]
    assert {"3 damage", "Berlin"} <= {says for each in labels for _, says, _, _ in each.sprites}


def test_the_map_marks_the_whole_turn_though_it_came_in_several_mails(club, load_dice):
    load_dice(attacker=1, defender=6)
    club.new(**ALONE)
    club.reply(USSR, ATTACK)
    attack = [("combat", "Caucasus", "Ukraine"), ("combat", "Russia", "Caucasus", "Ukraine")]
    club.reply(USSR, "Noncombat: 2 infantry from Evenki to Russia")
    assert marks(club) == ([*attack, ("noncombat", "Evenki", "Russia")], {"Ukraine": "taken"})
    club.reply(USSR, "Undo")
    club.reply(USSR, "End turn")
    whole = ([*attack, ("noncombat", "Ukraine", "Caucasus", "Russia")], {"Ukraine": "taken"})
    assert marks(club) == whole
    club.reply(USSR, "Say: your turn")
    assert marks(club) == whole
    club.reply(USSR, "Buy: 1 infantry")
    assert marks(club) == ([], {})


def test_voyages_raids_retreats_and_battles_to_come_are_marked(club, load_dice):
    load_dice(attacker=6, defender=6)
    club.new()
    club.rule("Skip the turn")
    club.reply(
        GERMANY,
        """Combat:
        1 infantry from Ukraine to Caucasus
        raid Karelia with 1 bomber from Germany via Eastern Europe
        transport from Central Mediterranean: load 2 inf from SEU; sail to West Med; unload 2 inf in Gibraltar
        1 battleship from Central Mediterranean to Eastern Mediterranean
        Battle Caucasus: retreat after round 1
        Battle Eastern Mediterranean: retreat after round 1
        Battle Western Mediterranean: retreat after round 1""",
    )
    moves, battles = marks(club)
    assert ("strike", "Germany", "Eastern Europe", "Karelia") in moves
    assert ("combat", "Southern Europe", "Central Mediterranean") in moves
    assert ("combat", "Central Mediterranean", "Western Mediterranean") in moves
    assert battles["Caucasus"] == "pending"
    club.reply(UK, "defaults")
    moves, battles = marks(club)
    assert ("retreat", "Caucasus", "Ukraine") in moves
    assert (battles["Caucasus"], battles["Karelia"]) == ("retreat", "raid")


@pytest.mark.parametrize(
    ("asking", "file"),
    [
        ("Map Europe", "europe.png"),
        ("map", "world.png"),
        ("Can I have a map?", "world.png"),
        ("Map Europe and Asia, thanks!", "europe.png asia.png"),
        ("Please send me a map of the Pacific.", "pacific.png"),
        ("MAP: ukr", "ukraine.png"),
        ("map North Sea please", "north-sea.png"),
    ],
)
def test_a_map_can_be_asked_for(club, asking, file):
    club.new(**ALONE)
    answer = club.reply(USSR, asking)[USSR]
    assert list(pictures_of(answer)) == file.split()
    assert f"as {file.split()[0]}" in words_of(answer)
    assert len(club.journal()) == 1


def test_an_unknown_place_gets_a_suggestion_and_the_regions(club):
    club.new(**ALONE)
    assert re.search(
        'no map of "Eurpoe". Did you mean Europe.*Pacific', words_of(club.reply(USSR, "Map Eurpoe")[USSR])
    )


def test_a_player_with_text_only_gets_a_map_only_by_asking(illustrated):
    illustrated.new(**ALONE)
    illustrated.reply(USSR, "Text only")
    assert illustrated.reply(USSR, ATTACK)[USSR].get_content_type() == "text/plain"
    answer = illustrated.reply(USSR, "Map Europe")[USSR]
    assert [part.get_filename() for part in answer.iter_attachments()] == ["europe.png"]


def test_a_reply_to_a_report_with_pictures_is_read_from_any_client(illustrated):
    illustrated.new(**ALONE)
    report = illustrated.reply(USSR, ATTACK)[USSR]
    for client in CLIENTS:
        answer = words_of(illustrated.reply(USSR, "Rules", to=report, client=client)[USSR])
        assert ("No optional rule" in answer, "quoted mail" in answer, "not open" in answer) == (
            True,
            False,
            False,
        )


@pytest.mark.parametrize(
    "trace", ["[cid:world.png.0a1b2c3d@pbem.invalid]", "[Map of the world]", "<world.png>"]
)
def test_what_a_client_leaves_of_a_picture_is_not_taken_for_typing(club, trace):
    club.new(**ALONE)
    raw = club.draft(USSR, "Rules", client="outlook_plain")
    below_the_map = b"For the rest, reply"
    assert below_the_map in raw
    answer = club.deliver(raw.replace(below_the_map, trace.encode() + b"\r\n" + below_the_map))[USSR]
    assert "quoted mail" not in words_of(answer)


def test_a_scenario_with_no_drawing_still_gets_its_reports(illustrated, tmp_path, monkeypatch):
    classic = (shipped("scenarios") / "classic.toml").read_text()
    (tmp_path / "other.toml").write_text(classic.replace("Mongolia", "Shangri-La"))
    illustrated.new(scenario=str(tmp_path / "other.toml"), **ALONE)
    report = illustrated.reply(USSR, ATTACK)[USSR]
    assert ("Battle for Ukraine" in html_of(report), pictures_of(report)) == (True, {})
    assert "has no drawing" in words_of(illustrated.reply(USSR, "Map")[USSR])
    pbem = commands_in(tmp_path, monkeypatch)
    status, said = pbem("map", "g1", "-o", "map.png")
    assert (status, "has no drawing" in said, (tmp_path / "map.png").exists()) == (1, True, False)
    assert pbem("archive", "g1", "-o", "site")[0] == 0


def test_the_command_writes_the_map_or_says_why_not(club, tmp_path, monkeypatch):
    club.new(**ALONE)
    pbem = commands_in(tmp_path, monkeypatch)
    assert (
        pbem("map", "g1", "-o", "map.png")[0] == pbem("map", "g1", "-o", "e.png", "--place", "Europe")[0] == 0
    )
    assert Image.open("map.png").width > Image.open("e.png").width
    assert pbem("map", "g1", "-o", "no/map.png") == (
        1,
        "pbem: Cannot write no/map.png: No such file or directory.",
    )
    assert pbem("map", "g1", "-o", "map.jpg") == (1, "pbem: A map is a PNG file: name it map.png.")
    assert "club.db is the database" in pbem("map", "g1", "-o", "club.db")[1]
    assert club.show()["turn"] == "USSR"
