import base64
from email.message import EmailMessage

import pytest

from pbem.mail.reader import mime, tidy
from pbem.mail.reader.kinds import read_bounce
from tests.mail.words import EXPECTED, THREE_ORDERS, mail, reading, sample

SCRIPT = "\n".join(THREE_ORDERS)
QUOTED = "move 2/11 via 0101 0102"
LONG_ATTACK = "attack 2038 with 1/11 2/11 3/11 1/12 2/12 3/12 1/13 2/13 3/13 1/14 2/14"


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name):
    found = reading(sample(name))
    assert found.kind == EXPECTED[name]["kind"]
    assert found.orders == (THREE_ORDERS if found.kind == "orders" else [])


@pytest.mark.parametrize(
    "introduction",
    [
        "--- Write your orders above this line ---",
        "— Write your orders above this line —",
        "El mar, 10 mar 2026 a las 9:00, OrderQueue (<turns@example.org>) escribió:",
        "Op di 10 mrt 2026 om 09:00 schreef OrderQueue\n<turns@example.org>:",
        "вт, 10 мар. 2026 г. в 09:00, OrderQueue <turns@example.org>:",
        "2026年3月10日(火) 9:00 OrderQueue <turns@example.org>:",
        "---- On Tue, 10 Mar 2026 09:00:00 +0000 OrderQueue <turns@example.org> wrote ---",
        "Von: OrderQueue\nGesendet: Dienstag, 10. März 2026 09:00\nAn: Blau\nBetreff: Zug 4",
        "*From:* OrderQueue <turns@example.org>\n\n*Sent:* Tuesday\n\n*Subject:* turn 4",
        "Saatja: OrderQueue <turns@example.org>\nSaadetud: 10.03.2026 09:00\nTeema: turn 4",
        "-------- Original message --------",
        "Begin forwarded message:",
        "The referee wrote:",
        "W dniu 10.03.2026 o 09:00, OrderQueue pisze:",
        "De : OrderQueue\nEnvoyé : mardi\nÀ : Bleu\nObjet : tour",
        "प्रेषक: OrderQueue <turns@example.org>\nभेजा गया: 10 मार्च 2026 09:00\nविषय: turn 4",
    ],
)
def test_an_unmarked_quote_is_never_an_order(introduction):
    assert reading(f"{SCRIPT}\n{introduction}\n\nTurn 4.\n{QUOTED}\n").orders == THREE_ORDERS


@pytest.mark.parametrize(
    "heading",
    [
        "--- second wave ---",
        "This is what I wrote:",
        "My orders for 10/03/2026, as promised:",
        "Plan: north\nWhy: fog\nRisk: low",
        "___",
    ],
)
def test_a_players_own_heading_cuts_nothing_off(heading):
    assert reading(f"{THREE_ORDERS[0]}\n\n{heading}\n{THREE_ORDERS[1]}\npass").orders == THREE_ORDERS


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("Move ½ via 1738.", "move 1/2 via 1738"),
        ("1) MOVE 1/11\u00a0via\u200b 17\u00ad38", "move 1/11 via 1738"),
        ("• *move* 1–11 via ١٧٣٨!", "move 1-11 via 1738"),
        ("“ｐａｓｓ”。", "pass"),
        ("- move 1/11 via 1738 1838 <tel:17381838>", "move 1/11 via 1738 1838"),
        ("**done**", "done"),
        ("Done 👍", "done"),
        ("Accept except 3, 7.", "accept except 3, 7"),
        ("Say: Well played, Anna — ½ a point!", "say Well played, Anna — ½ a point!"),
        ("Declare Tanks roll West.", "declare Tanks roll West."),
        ("if attacked then pass\nelse done", "if attacked then pass else done"),
        ("if attacked then\nmove 1/11 to 1738", "if attacked then move 1/11 to 1738"),
        ("move 1/11 via 1738\n\n1838 1938", "move 1/11 via 1738 1838 1938"),
        ("attack 2038 with 1/11\nhasty", "attack 2038 with 1/11 hasty"),
        (f"{LONG_ATTACK}\nsupport 4/11", f"{LONG_ATTACK} support 4/11"),
        (f"{LONG_ATTACK}\nThanks", LONG_ATTACK),
        ("attack 2038 with 1/11\nMarta", "attack 2038 with 1/11"),
    ],
)
def test_what_the_client_did_is_undone(typed, order):
    assert reading(typed).orders == [order]


@pytest.mark.parametrize(
    "line",
    [
        "mvoe 1/11 via 1738",
        "move 1/11 via 173",
        "move the tanks to Fulda",
        "Please move 1/11 to 1738",
        "go 1/11 to 1738",
        "1/11 to 1738",
        "attack",
        "dnoe",
        "Dnoe",
        "atk 2038 with 1/11",
        "mv 1/11 1738",
        "sail Nimitz to 1738",
        "acept",
        "accept without 3",
        "try mvoe 1/11 to 1738",
        "if atacked then pass",
        "next phaze",
        "standing skiped go-on",
        "[3] move 1/11 via 1738",
        "[4] done",
    ],
)
def test_a_mistyped_order_refuses_the_submission(line):
    found = reading(f"Hello,\n\nmove 3/11 to 0101\n\n{line}\n\npass")
    assert (found.kind, found.orders) == ("refused", [])
    assert [(fault.line, fault.text) for fault in found.faults] == [(2, line)]


@pytest.mark.parametrize(
    "line",
    [
        "Don",
        "If you received this in error, call 020 7946 0138.",
        "Next time I will do better",
        "Try not to laugh",
        "Nice attack on 2038 last turn!",
        "Pass my regards to your wife, please",
        "More tomorrow",
        "Love, Anna",
        "Suite 4B, 1200 Main Street",
        "Founded in 1985",
        "Looking forward to 2027",
        "Move made, see above.",
        "Support: help@example.org",
    ],
)
def test_chat_is_skipped_and_listed(line):
    found = reading(f"{SCRIPT}\n\n{line}")
    assert (found.orders, found.skipped) == (THREE_ORDERS, [line])


def test_an_order_below_a_wrapped_remark_is_not_sent_to_the_opponent():
    remark = "say That was a fine move, and I have had to think about it for a whole"
    assert reading(f"{remark}\nweek now.\npass").orders == [f"{remark} week now.", "pass"]
    assert reading(f"{remark}\nmvoe 1/11 to 1738").kind == "refused"


def test_a_long_order_shows_that_nothing_was_wrapped():
    script = [f"{LONG_ATTACK} 3/14 4/14 5/14", LONG_ATTACK, "support 4/11"]
    assert reading("\n".join(script)).orders == script


def test_a_wrapped_receipt_is_whole_again():
    receipt = f"pbem1 {'a1' * 32} 7 {'b2' * 32} {'c3' * 64}"
    assert reading(f"say {receipt}".replace(" b2", "\nb2").replace(" c3", "\nc3")).orders == [f"say {receipt}"]


def test_orders_may_follow_a_marked_quote_that_has_a_header_block():
    assert reading(f"From: OrderQueue <turns@example.org>\nSent: 10.03.2026\n> {QUOTED}\n\npass").orders == ["pass"]


def test_a_star_inside_a_word_is_not_emphasis():
    assert tidy.as_order("*deck* of 3*lull") == "deck of 3*lull"


def test_a_signature_is_skipped_but_orders_below_its_divider_are_not_lost():
    assert reading("pass\n-- \nMove fast\nSupport Engineer\nStatus").orders == ["pass"]
    assert reading("pass\n-- \nMarta\nmove 1/11 to 1738").kind == "refused"
    assert reading("pass\n--\nmove 1/11 to 1738").kind == "refused"


def test_the_tail_of_a_wrapped_quote_is_not_an_order():
    quote = "> To bring the battalion up to the river before it gets dark, write\n{}\n> and send it."
    assert reading(f"pass\n\n{quote.format('attack when ready')}").orders == ["pass"]
    assert reading(f"pass\n\n{quote.format(QUOTED)}").kind == "refused"


def test_a_typed_space_at_the_end_of_a_flowed_line_joins_no_orders():
    assert reading(mail(SCRIPT.replace("\n", " \n"), params={"format": "flowed"})).orders == THREE_ORDERS


def test_struck_out_and_hidden_html_is_not_read():
    html = (
        f"<p><s>{QUOTED}</s></p><!-- <p>{QUOTED}</p> --><p style='display:none'>{QUOTED}</p><p title=\"a>b\">pass</p>"
    )
    assert reading(mail(html, "html")).orders == ["pass"]


def test_html_is_read_where_the_plain_part_is_a_stub():
    message = mail("This mail needs HTML.")
    message.add_alternative("<p>pass</p>", subtype="html")
    assert reading(message).orders == ["pass"]


def test_plain_text_decides_what_is_quoted_where_the_html_does_not_show_it():
    message = mail(f"pass\n\n> {QUOTED}")
    message.add_alternative(f"<p>pass</p><div class='unheard-of'>{QUOTED}</div>", subtype="html")
    assert reading(message).orders == ["pass"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_attached_file_as_notepad_saves_it(encoding):
    message = mail("standing skipped go-on")
    message.add_attachment(SCRIPT.encode(encoding), "application", "octet-stream", filename="Turn 4.TXT")
    assert reading(message).orders == ["standing skipped go-on", *THREE_ORDERS]


def test_orders_in_two_places_count_once_or_are_refused():
    same, different = mail(SCRIPT), mail("done")
    for message in (same, different):
        message.add_attachment(SCRIPT, filename="orders.txt")
    assert reading(same).orders == THREE_ORDERS
    assert "two places" in str(reading(different).faults[0])


def test_forwarded_mails_and_documents_are_not_read():
    message = mail("See these.")
    message.add_attachment(mail(SCRIPT))
    message.add_attachment(b"PK", "application", "octet-stream", filename="turn.docx")
    found = reading(message)
    assert found.kind == "empty"
    assert "turn.docx" in found.skipped[-1]


@pytest.mark.parametrize(
    ("labels", "body"),
    [
        ("text/plain; charset=us-ascii", "move ½ to 1738".encode()),
        ("text/plain; charset=utf-8", "move ½ to 1738".encode("cp1252")),
        ("text/plain; charset=utf-16", b"move 1/2 to 1738"),
        ("text/plain; charset=punycode", "move ½ to 1738".encode("cp1252")),
        ("text/plain; charset=gb2312", "move 1/2 to １７３８".encode("gbk")),
        ("text/plain; charset=x-sjis", "move 1/2 to １７３８".encode("cp932")),
        ("text/plain; charset=iso-2022-jp", "move 1/2 to １７３８".encode("iso2022_jp")),
        ("text/plain", b"<div>move 1/2 to 1738</div>"),
        ("multipart/mixed; boundary=absent", b"move 1/2 to 1738"),
        ("text/plain\nContent-Transfer-Encoding: base64", b"move 1/2 to 1738"),
        ("text/plain\nContent-Transfer-Encoding: Base-64", base64.b64encode(b"move 1/2 to 1738") + b"\n\n-- a footer"),
        ("text/plain\nContent-Transfer-Encoding: 7bit", b"move 1/2 to 17=\n38=20\n"),
    ],
)
def test_text_is_decoded_despite_a_wrong_or_damaged_label(labels, body):
    assert reading(f"Content-Type: {labels}\n\n".encode() + body).orders == ["move 1/2 to 1738"]


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("From: MAILER-DAEMON@example.org", "bounce"),
        ("X-Failed-Recipients: player@example.org", "bounce"),
        ("Subject: Unzustellbar: turn 4", "bounce"),
        ("Subject: =?utf-8?q?R=C3=A9ponse_automatique_=3A?= turn 4", "auto-reply"),
        ("Return-Path: <>", "auto-reply"),
        ("X-Autoreply: yes", "auto-reply"),
        ("X-PBEM-Status: refused", "auto-reply"),
        ("Precedence: bulk", "list"),
        ("Auto-Submitted: no", "orders"),
        ("X-Auto-Response-Suppress: All", "orders"),
        ("Subject: Re: Out of office soon", "orders"),
    ],
)
def test_kinds(header, kind):
    assert reading(f"{header}\n\npass\n".encode()).kind == kind


@pytest.mark.parametrize(
    ("raw", "verdict"),
    [
        (sample("21-dsn-bounce.eml"), ("failed", "5.1.1")),
        (b"Subject: failure notice\n\nSorry, no mailbox here by that name. (#5.1.1)", ("failed", "5.1.1")),
        (b"Subject: Delivery Status Notification (Delay)\n\nWe will retry for 47 hours.", ("news", "")),
        (b"Subject: Re: turn 4\n\nYou have reached a limit for sending mail.", ("our-quota", "")),
    ],
)
def test_what_a_bounce_means(raw, verdict):
    assert read_bounce(mime.parse(raw)) == verdict


def nested(levels):
    message = mail("pass")
    for _ in range(levels - 1):
        outer = EmailMessage()
        outer.make_mixed()
        outer.attach(message)
        message = outer
    return message


def test_limits_are_exact_and_named():
    assert reading(nested(20)).orders == ["pass"]
    assert "20 levels" in str(reading(nested(21)).faults[0])
    assert len(reading("pass\n" * 2000).orders) == 2000
    assert "2,000 orders" in str(reading("pass\n" * 2001).faults[0])
    assert "10 MB" in str(reading(b"\n" + b"x" * mime.MOST_BYTES).faults[0])
