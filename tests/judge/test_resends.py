"""Orders given again: under a new Message-ID, or after a rollback."""

from tests.club import FIVE, GM, words_of

USSR = FIVE["USSR"]
MOVE = "Noncombat: 1 infantry from Russia to Karelia"
WARNING = "carried out a second time"


def in_russia(club):
    return club.show()["units"]["Russia"]["USSR"]["infantry"]


def test_the_sender_alone_is_told_of_orders_carried_out_twice_and_can_undo_them(club):
    opening = club.new()[USSR]
    start = in_russia(club)
    assert WARNING not in words_of(club.reply(USSR, MOVE)[USSR])
    letters = club.reply(USSR, MOVE, to=opening)
    assert [to for to, letter in letters.items() if WARNING in words_of(letter)] == [USSR]
    assert in_russia(club) == start - 2
    club.reply(USSR, "Undo")
    assert in_russia(club) == start


def test_orders_given_again_after_their_report_or_an_undo_draw_no_remark(club):
    opening = club.new()[USSR]
    club.reply(USSR, MOVE)
    assert WARNING not in words_of(club.reply(USSR, MOVE)[USSR])
    club.reply(USSR, "Undo")
    assert WARNING not in words_of(club.reply(USSR, MOVE, to=opening)[USSR])


def test_the_note_about_kept_dice_goes_once_the_gm_consents(club):
    club.new()
    club.reply(USSR, "Combat: 5 infantry from Caucasus to Ukraine\nBattle Ukraine: retreat after round 1")
    letters = club.reply(GM, "Ruling:\nRoll back to step 0, keep dice\nReason: a slip")
    assert "need the GM's consent" in words_of(letters[USSR])
    letters = club.reply(GM, "Ruling:\nAllow changed orders for USSR\nReason: a slip")
    assert "need the GM's consent" not in words_of(letters[USSR])
