"""Orders are played whatever a mail program puts around them, and offered if they may be quoted."""

import pytest

from pbem.mail.quotes import CUT_LINE, END_LINE
from pbem.text.signature import signature_lines
from tests.judge.pipeline.test_identity import altered
from tests.support.club import GM, JUDGE, UK, USSR, text_of, words_of
from tests.support.mail_clients import CLIENTS

pytestmark = pytest.mark.slow

RED, BLUE = "red@example.org", "blue@example.org"
ORDERS = "Buy: 4 infantry\nNoncombat:\n1 inf Russia -> Caucasus"
QUOTED = "2 infantry from Yakut to Evenki"
WROTE = f"On Mon, 2 Mar 2026 at 08:05, The Judge <{JUDGE}> wrote:"

SIGNATURES = [
    "Pat Example\n12 Harbour Road\nSampleton SA1 2BC\nUnited Kingdom",
    "Pat Example\nMusterstraße 12\n12345 Musterstadt\nGermany",
    "Pat\n8 rue des Exemples\n75001 Paris, France",
    "Regards,\nPat Example\nResearch Director\n2 Infantry Way, Suite 300\nBattle Creek, MI 49017",
    "Maj. Pat Example\n3rd Infantry Division\nTel: +1 (555) 010-0199 | Fax: 555-010-0198",
    "Pat Example | Transport Planner\nExample Carrier Ltd\nM: 07700 900123\n"
    "E: pat@example.org<mailto:pat@example.org>",
    "Pat Example\nPurchasing & Defence Sales\nMoscow - London - Tokyo",
    "Mit freundlichen Grüßen\nPat Beispiel\nD-12345 Berlin",
    "Cheers\nPat\n<https://example.org/~pat?a=1&b=2>",
    "My games <http://example.org/games>",
    "[cid:image001.png@01DA0000.12345670]<https://example.org/>",
    "Get Outlook for Android<https://example.org/ghei36>",
    "Sent from Mail<https://example.org/fwlink/?LinkId=1> for Windows 10",
    "Sent from my 4G LTE tank of a phone, so excuse any typos",
    "Von meinem iPhone gesendet",
    "Envoyé de mon iPad 2",
    "Check out my blog!",
    "-Pat\nCheck our website for 2 new games a month: www.example.org",
    "Pat\nBuy my book at example.org/book",
    'Pat\n\n"No plan survives first contact with the enemy army." - Moltke',
    "Pat\n______________________\nclub mailing list\nclub@example.org\nhttps://example.org/listinfo/club",
    "This message is meant for the named person only. If it has reached you by\nmistake, do not copy it; "
    "it is confidential. You should\ncheck any attachment for viruses. Registered in England, no. 1234567.",
    "Pat\nPlease consider the environment before printing this email",
    "Pat (he/him)\nWargamer since 1984\n@pat_plays",
    "Pat\nCheck it out: https://example.org/a",
    "Pat\nCheck my calendar for a free hour",
    "Pat\nCheck us on Facebook",
    "*Pat Example*\n*Head of Research*",
    "Sent from my phone, so forgive any typo",
    "Have a good 2031!",
    "<grin>",
    ":+1:",
    ":crossed_fingers: :game_die:",
    "Thanks :-)\n<3",
    "\U0001f44d",
    "-- \nPat Example\n1 Tank Lane\n54321 Sampleton\nCheck out my blog <https://example.org>",
]
AFTERTHOUGHTS = [
    "Cheers\nPat\nActually, hold on",
    "Pat\n12345 Musterstadt\n\nPS make that 5",
    "Pat\n\nsend the tanks too",
    "Thanks\nPat\n2 tnaks to Karelia",
    "Pat\nCheck this first",
    "Pat\nDraft Only",
    "Sent from my phone\nDo not roll yet",
    "Pat\nThis mail is confidential.\nScratch that",
    "Check out these orders",
    "Check out my purchase",
    "Sent from my phone, do not roll yet",
    "Keep this confidential, and do not roll until I have heard from London",
    "Pat\n\nattack Ukraine too",
    "Check out whether that works",
    "Send the Yakut men to Evenki, which is confidential",
    '"Attack Ukraine with the rest of them"',
]
INTRODUCTIONS = [
    f"Der Schiedsrichter des Vereins <{JUDGE}> schrieb am Mo., 2. März 2026\num 08:05 Uhr:",
    f"Der Schiedsrichter <{JUDGE}> schrieb am Mo., 2. März 2026 um 08:05\nUhr:",
    f"Der Schiedsrichter des Spielevereins <{JUDGE}> schrieb am Mo., 2.\nMärz 2026, 08:05:",
    f"Le lun. 2 mars 2026 à 08:05, Arbitre du club <{JUDGE}> a\nécrit :",
    f"Le lun. 2 mars 2026 à 08:05, Arbitre du club <{JUDGE}> a écrit\n:",
    f"El lun, 2 mar 2026 a las 8:05, El Juez (<{JUDGE}>)\nescribió:",
    f"On Mon, Mar 2 at 8:05 AM, The Judge\n<{JUDGE}> wrote:",
    f"Vào Th 2, 2 thg 3, 2026 vào lúc 08:05 Judge <\n{JUDGE}> đã viết:",
    f"---- On Mon, 02 Mar 2026 08:05:11 +0000 {JUDGE} wrote ----",
    "---- The Judge wrote ----",
    "On 2 March 2026 at 08:05, The Judge wrote",
    "The Judge wrote on 02/03/2026 08:05",
    f">>> The Judge <{JUDGE}> 03/02/2026 8:05 AM >>>",
    "From: The Judge\nSent: Monday",
    "From: The Judge\nSent: Monday, March 2, 2026 8:05 AM\nTo: Pat",
    f"From: {JUDGE}\nTo: {USSR}",
    "To: Pat\nFrom: The Judge\nDate: 2 March 2026",
    "From: The Judge Sent: 2 March 2026 08:05 To: Pat Subject: Your move",
    "\u2010\u2010\u2010\u2010\u2010 Original Message \u2010\u2010\u2010\u2010\u2010",
    "------------------ Original ------------------",
    "---------- Původní e-mail ----------",
    f"Kimden: {JUDGE}\nGönderildi: 2 Mart 2026 08:05\nKime: Pat",
]


def marked(text, mark="> "):
    return "\n".join(mark + line for line in text.split("\n"))


def send(club, body, sender=USSR, **headers):
    """A reply with just this body. Returns the answer."""
    return club.write(sender, body, f"Re: {club.latest(sender)['Subject']}", **headers)[sender]


def is_played(club):
    shown = club.show()
    assert shown["units"]["Yakut"] == {"USSR": {"infantry": 3}}
    return (shown["cash"]["USSR"], shown["units"]["Caucasus"]["USSR"]["infantry"]) == (12, 6)


def accept(club, answer):
    assert (answer.letter.template, len(club.journal())) == ("offer", 1), words_of(answer)
    club.reply(answer["To"], "Yes", to=answer)


@pytest.mark.parametrize("signature", SIGNATURES)
def test_orders_above_a_signature_are_played_at_once(club, signature):
    club.new()
    answer = send(club, f"{ORDERS}\n\n{signature}")
    assert is_played(club), words_of(answer)


@pytest.mark.parametrize("signature", SIGNATURES[::4])
def test_a_yes_above_a_signature_plays_the_offer(club, signature):
    club.new()
    send(club, ORDERS, To=UK, Cc=JUDGE)
    answer = send(club, f"Yes\n\n{signature}")
    assert is_played(club), words_of(answer)


@pytest.mark.parametrize("client", CLIENTS)
def test_a_signed_yes_plays_the_offer_from_every_client(club, client):
    club.new()
    offer = send(club, ORDERS, To=UK, Cc=JUDGE)
    club.reply(USSR, f"Yes\n\n{SIGNATURES[1]}\nSent from my iPhone", to=offer, client=client)
    assert is_played(club)


@pytest.mark.parametrize("below", AFTERTHOUGHTS)
@pytest.mark.parametrize("above", [ORDERS, "Yes"])
def test_a_signature_hides_no_second_thoughts(club, above, below):
    club.new()
    if above == "Yes":
        send(club, ORDERS, To=UK, Cc=JUDGE)
    send(club, f"{above}\n\n{below}")
    assert len(club.journal()) == 1


@pytest.mark.parametrize(
    "line", ["Sent from my phone, do not roll yet", "Keep this confidential, and do not roll until I say so"]
)
def test_a_line_that_withdraws_the_orders_is_no_footer(line):
    assert signature_lines(["Buy: 4 infantry", "", "Pat", line], names=lambda text: False) == [2]


def test_a_row_of_quantities_is_no_telephone_number():
    assert signature_lines(["inf arm ftr bmb trn sub bb", "3 1 0 0 0 0 0"], names=lambda text: False) == []


def test_a_signature_spoils_no_question_ruling_or_roll(club):
    club.new()
    for signature in SIGNATURES[:4]:
        assert send(club, f"Status\n\n{signature}").letter.template == "answer"
    send(club, f"Ruling: Set USSR cash to 30\nReason: a bid\n\n{SIGNATURES[3]}", GM)
    assert club.show()["cash"]["USSR"] == 30
    assert "Example" not in str(club.journal()[-1].body)
    club.new("g2", {"Red": RED, "Blue": BLUE}, "open-table")
    send(club, f"Roll 2d6 for Lille\n\n{SIGNATURES[3]}\nCheck out my blog", RED)
    assert len(club.rolls("g2")) == 1


def test_an_emoji_code_is_no_part_of_an_order_but_stays_in_speech(club):
    club.new()
    send(club, f"{ORDERS} :crossed_fingers:\nSay: here goes :wink:")
    assert is_played(club)
    assert "here goes :wink:" in str(club.journal()[-1].body)


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
def test_orders_above_an_introduced_quote_are_played_at_once(club, introduction):
    club.new()
    answer = send(club, f"{ORDERS}\n\n{introduction}\n\n{marked(QUOTED)}")
    assert is_played(club), words_of(answer)


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
def test_a_quote_with_no_marks_and_no_cut_line_is_never_played(club, introduction):
    club.new()
    answer = send(club, f"{ORDERS}\n\n{introduction}\n\n{QUOTED}")
    if not is_played(club):
        assert QUOTED in words_of(answer)
        accept(club, answer)
    assert is_played(club)


@pytest.mark.parametrize(
    "quote",
    [
        f"2026/03/02 Pat <{UK}>\n{QUOTED}",
        f"So says Pat ({UK}):\n{QUOTED}",
        f"Yesterday Pat said:\n{QUOTED}",
        f"Pat's mail of 2026-03-02 08:05:\n{QUOTED}",
        f"{'_' * 32}\n{QUOTED}",
        f"| {QUOTED}",
        f": {QUOTED}",
    ],
)
def test_what_may_be_a_quote_is_left_out_of_an_offer_that_names_it(club, quote):
    club.new()
    answer = send(club, f"{ORDERS}\n\n{quote}")
    assert f'"{QUOTED}". I left this out' in words_of(answer)
    accept(club, answer)
    assert is_played(club)


@pytest.mark.parametrize(
    "quote",
    [
        "<hr>{}",
        "<hr id=zwchr>{}",
        "<div class=zmail_extra>{}</div>",
        "<div class=protonmail_quote>{}</div>",
        "<div style='border-left: 1px solid gray'>{}</div>",
    ],
)
def test_an_html_quote_that_is_no_blockquote_is_never_played(club, quote):
    head = f"From: {USSR}\nTo: {JUDGE}\nSubject: Re: {club.new()[USSR]['Subject']}\nContent-Type: text/html"
    answer = club.deliver(f"{head}\n\n<pre>{ORDERS}</pre>{quote.format(QUOTED)}".encode())[USSR]
    if not is_played(club):
        accept(club, answer)
    assert is_played(club)


def test_a_turn_that_runs_on_into_the_quote_is_not_played_in_part(club):
    ours = marked(text_of(club.new()[USSR]))
    answer = send(club, f"{ORDERS}\n\n{WROTE}\n{marked(QUOTED)}\n{ours}")
    assert f'"{QUOTED}". I left this out' in words_of(answer)
    assert len(club.journal()) == 1


def test_a_reply_to_ones_own_reply_is_played_at_once(club):
    earlier = f"{QUOTED}\n\n{WROTE}\n{marked(text_of(club.new()[USSR]))}"
    send(club, f"{ORDERS}\n\n{WROTE}\n{marked(earlier)}")
    assert is_played(club)


def test_a_colon_later_in_the_subject_forwards_nothing(club):
    subject = club.new()[USSR]["Subject"]
    club.deliver(altered(club.draft(USSR, ORDERS), Subject=f"Re: Round I: {subject}"))
    assert is_played(club)


@pytest.mark.parametrize(
    "body",
    [
        "{orders}\n\n{wrote}\n{ours}",
        "{orders}\n\n{wrote}\n{ours}\n{end}",
        "{orders}\n\n{piped}",
    ],
    ids=["both marks trimmed", "cut line trimmed", "quoted with pipes"],
)
def test_our_own_examples_are_left_alone_however_the_quote_was_trimmed(club, body):
    whole = text_of(club.new()[USSR])
    ours = whole.replace(CUT_LINE, "").replace(END_LINE, "").strip()
    send(
        club,
        body.format(orders=ORDERS, wrote=WROTE, ours=ours, end=END_LINE, piped=marked(whole + QUOTED, "| ")),
    )
    assert is_played(club)


@pytest.mark.parametrize(
    "body",
    [
        lambda ours: f"{WROTE}\n{marked(ORDERS)}\n{marked(ours)}",
        lambda ours: f"Sent from my iPhone\n\n{marked(WROTE)}\n>\n{marked(ORDERS)}\n{marked(ours)}",
        lambda ours: WROTE + "\n" + marked(ours.replace(CUT_LINE, f"{CUT_LINE}\n{ORDERS}")),
        lambda ours: f"{WROTE}\n{marked(ours + ORDERS)}",
        lambda ours: f"{WROTE}\n{marked(ORDERS)}",
        lambda ours: f"From: {JUDGE}\nSent: 2 March 2026\nSubject: Your move\n\n{ORDERS}\n{ours}",
        lambda ours: f"{WROTE}\n\n{ORDERS}",
        lambda ours: f"{ORDERS}\n\n{ours.replace(CUT_LINE, '')}",
        lambda ours: f"-- \nPat\n\n{ORDERS}",
        lambda ours: ORDERS.replace("\n", "\n--\n", 1),
        lambda ours: (
            f"See below\n\n---------- Forwarded message ---------\nFrom: {UK}\nDate: 2 March 2026\n\n{ORDERS}"
        ),
    ],
    ids=[
        "above the cut line",
        "below a quoted attribution",
        "below the cut line",
        "below the end line",
        "in place of the quote",
        "below a header block",
        "below an attribution",
        "above a quote that nothing introduces",
        "below the signature",
        "below dashes",
        "in a forwarded mail",
    ],
)
def test_orders_that_may_be_quoted_are_offered(club, body):
    accept(club, send(club, body(text_of(club.new()[USSR]))))
    assert is_played(club)


def test_orders_typed_inside_a_blockquote_are_offered(club):
    opening = club.new()[USSR]
    html = f"<blockquote type=cite>{WROTE}<br>{ORDERS}<br>{text_of(opening)}</blockquote>".replace(
        "\n", "<br>"
    )
    raw = f"From: {USSR}\nTo: {JUDGE}\nSubject: Re: {opening['Subject']}\nContent-Type: text/html\n\n{html}"
    accept(club, club.deliver(raw.encode())[USSR])
    assert is_played(club)


@pytest.mark.parametrize("quoted", ["Yes", "Resign", "Press to UK: hello"])
def test_nothing_but_orders_is_taken_from_a_quote(club, quoted):
    club.new()
    send(club, ORDERS, To=UK, Cc=JUDGE)
    assert send(club, f"{WROTE}\n> {quoted}\n> {CUT_LINE}").letter.template == "no-orders"


SHOWN = [
    {"To": UK, "Cc": JUDGE},
    {"To": UK},
    {"To": "friend@example.net", "Delivered-To": JUDGE},
    {"To": "undisclosed-recipients:;", "Bcc": JUDGE},
]


@pytest.mark.parametrize("headers", SHOWN)
def test_a_plan_that_is_only_copied_to_the_judge_is_offered(club, headers):
    club.new()
    answer = send(club, ORDERS, **headers)
    assert "I got only a copy" in words_of(answer)
    accept(club, answer)
    assert is_played(club)


def test_the_judge_may_be_the_last_of_many_in_to(club):
    club.new()
    send(club, ORDERS, To=", ".join([*[USSR] * 30, JUDGE]))
    assert is_played(club)


@pytest.mark.parametrize("prefix", ["Fwd:", "FW: Re:", "WG:", "TR :", "Re: Fwd:"])
def test_a_forwarded_mail_is_offered(club, prefix):
    subject = club.new()[USSR]["Subject"]
    accept(club, club.deliver(altered(club.draft(USSR, ORDERS), Subject=f"{prefix} {subject}"))[USSR])
    assert is_played(club)


def test_a_copied_roll_or_ruling_is_offered_too(club):
    club.new(players={"Red": RED, "Blue": BLUE}, scenario="open-table")
    assert (
        send(club, "Ruling: Pause the game\nReason: a test", GM, To=RED, Cc=JUDGE).letter.template == "offer"
    )
    accept(club, send(club, "Roll 2d6 for Lille", RED, To=BLUE, Cc=JUDGE))
    assert len(club.rolls()) == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Cc": UK},
        {"To": f"{UK}, The Judge <JUDGE+games@example.org>"},
        {"To": "club@example.net", "X-Original-To": "club@example.net"},
        {"To": "judge@example.net"},
        {"X-Auto-Response-Suppress": "All"},
    ],
)
def test_a_mail_to_the_judge_is_played_whoever_else_gets_it(club, headers):
    club.new()
    send(club, ORDERS, **headers)
    assert is_played(club)


@pytest.mark.parametrize("client", CLIENTS)
def test_a_reply_is_played_at_once_in_a_game_whose_name_has_spaces(club, client):
    club.new("Pat's winter war #2")
    club.reply(USSR, "Buy 4 infantry")
    answer = club.reply(USSR, "Place 4 infantry in Russia\nEnd turn", client=client)
    assert club.show("Pat's winter war #2")["turn"] == "Germany", words_of(answer)
