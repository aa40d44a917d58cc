"""How lines are judged by a real game's orders and names, and how mended lines find their places."""

from functools import cache

import pytest

from games.kit.catalogue import find_game
from pbem.mail.commands import vocabulary
from pbem.mail.reader.mending import mended
from pbem.mail.reader.names import MatchNames
from pbem.mail.reader.reading import read_content
from pbem.mail.reader.sent import SentText, fingerprint
from tests.mail.words import mail

ORDERS = {
    "fifth-corps": "move 29/20G to 2038",
    "second-fleet": "move Kiev to 2417",
    "sacred-oil": "move 5GMRD to Tabriz",
    "light-division": "move 1/325 to 3723",
    "open-table": "roll 2d6 for the weather",
    "ambush": "move R1 to 0303",
}
MOVE = ORDERS["fifth-corps"]
LAMENT = "That is the third six in a row for you, and one more would tempt me to"


@cache
def known(game):
    return vocabulary(find_game(game), MatchNames.in_any_scenario(find_game(game)))


def read(message, game="fifth-corps", **options):
    return read_content((mail(message) if isinstance(message, str) else message).as_bytes(), known(game), **options)


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("fifth-corps", "la 39G fonce sur Giessen"),
        ("fifth-corps", "Alle übrigen nach Hünfeld"),
        ("fifth-corps", "kaikki muut Giesseniin"),
        ("fifth-corps", "Атакуй 2039"),
        ("fifth-corps", "用1/11攻击2039"),
        ("fifth-corps", "Angriff auf 2026"),
        ("fifth-corps", "Thanks, and everyone to Fulda"),
        ("fifth-corps", "I accept most of the draft"),
        ("fifth-corps", "Accept, but not 3"),
        ("second-fleet", "torpedo Kiev with whatever is near"),
        ("second-fleet", "F16/1 and F16/2 might fly CAP"),
        ("second-fleet", "Versenke Kiev"),
        ("second-fleet", "Frunze goes north"),
        ("second-fleet", "Oops, scratch that last one."),
        ("second-fleet", "kiev nach norden"),
        ("second-fleet", "Activate sumbarine"),
        ("sacred-oil", "la 201MRD marche sur Téhéran"),
        ("sacred-oil", "everything else to Bandar Khomeini"),
        ("light-division", "Take Bandar Abbas next"),
        ("light-division", "2/325 hält die Stellung"),
        ("open-table", "roll 2d6"),
        ("ambush", "R2 bleibt stehen"),
    ],
)
@pytest.mark.parametrize("layout", ["{line}\n{order}\ndone", "{order}\n\n{line}\n\ndone", "{order}\ndone\n\n{line}"])
def test_a_line_about_the_game_holds_the_mail(game, line, layout):
    found = read(layout.format(line=line, order=ORDERS[game]), game)
    assert ([doubt.text for doubt in found.doubts], found.understood) == ([line], [ORDERS[game].lower(), "done"])


@pytest.mark.parametrize(
    "line",
    [
        "your 1/325 attacked 2627",
        "1/325: good luck",
        "(2/325 stays behind, I think)",
        "1/325's job is to hold the line",
        "Pass on my regards to Anna.",
    ],
)
def test_a_remark_that_asks_for_nothing_is_skipped_and_listed(line):
    found = read(f"{ORDERS['light-division']}\n{line}", "light-division")
    assert (found.orders, found.skipped) == ([ORDERS["light-division"]], [line])


@pytest.mark.parametrize("game", ORDERS)
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("Hi James,", "Cheers,\nCharlie"),
        ("Hola", "Mary"),
        ("Rest assured, I have not forgotten.", "Ann Lee\nSupport Engineer\nGroup Manager\nClub Secretary"),
        ("Don't laugh.", "Viele Grüße aus Mainz\nJörg"),
        ("Sorry, I was away until 12 March 2026.", "Regards\nJames Knox\n1234 Main Street, New York\nTel 555 2038"),
        ("Happy New Year 2027!", "Example Ltd\n+49 69 1234 2038\n© 2026 Example Ltd\n\nUnsubscribe"),
        ("Accept my apologies", "Take care\nPlay well!\nGive my regards to Ann"),
        ("Help!", "Kay Dunn\nExample Ltd\nMap\nCalendar\nJoin us on the web"),
        ("As you wrote:", f"{LAMENT}\nresign."),
        (f"{LAMENT}\ndraw.", "Show time!"),
        ("Hold on to your hat.", "Ann Lee\nExample GmbH\nHauptstr. 5, 55116 Mainz"),
        ("Done at last, sorry for the wait.", "Ann Lee\nExample Ltd\n2038 Oak Lane\nYork"),
        ("Good luck!", "Ask your brother whether he wants a game."),
    ],
)
def test_harmless_lines_change_nothing(game, opening, closing):
    found = read(f"{opening}\n\n{ORDERS[game]}\ndone\n\n{closing}", game)
    assert found.orders == [ORDERS[game].lower(), "done"]


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("resign", ["resign"]),
        ("Hello,\nresign\nAnn", ["resign"]),
        ("Well played.\n\nResign.\n\nSent from my iPhone", ["resign"]),
        ("say Well played\nresign", ["say Well played", "resign"]),
        (f"{MOVE}\ndone\ndraw", [MOVE.lower(), "done", "draw"]),
        ("Hi,\n\nUnsubscribe\n\nThanks", ["unsubscribe"]),
        ("Hi,\n\nConfirm\n\nThanks,\nAnn", ["confirm"]),
        ("Hi,\nSorry for the wait, it has been a very busy week at work here\npass\nAnn", ["pass"]),
        (f"say {LAMENT[5:]}\nresign.", [f"say {LAMENT[5:]} resign."]),
    ],
)
def test_a_command_that_plainly_stands_as_one_acts_at_once(text, orders):
    assert read(text).orders == orders


@pytest.mark.parametrize(
    "text",
    [
        f"{LAMENT}\nresign",
        f"{LAMENT}\n\nresign.",
        f"{LAMENT}\ndone.",
        f"{MOVE}\ndone\n\nresign",
        "I might\nresign",
        "accept\nmais pas la 3",
        f"I was going to write\n{MOVE}\nbut thought better of it.",
        f"{MOVE}\n\nunsubscribe",
        "Noch so ein Wurf und ich schreibe nur noch\nresign",
        "There is one thing that I will never do:\nResign!",
        "My choices:\n- resign\n- fight on",
        "resign\nis what you would like me to write",
        "Done!\n\nThe orders follow tomorrow.",
        "Nice game.\nMore tomorrow.\n\nExample Ltd\n\nUnsubscribe",
        "Thanks!\n\nUnsubscribe <https://example.org/news>",
        "I am away this week.\n\nAnn Lee\nExample Ltd\nunsubscribe",
    ],
)
def test_what_cannot_be_undone_needs_clear_intent(text):
    assert read(text).orders == []


def test_a_link_in_html_is_no_command():
    assert read(mail('<p>pass</p><br><p><a href="https://example.org">Resign</a></p>', "html")).orders == ["pass"]


def test_html_decides_where_the_plain_part_has_run_its_lines_together():
    message = mail(f"Hi Bob{MOVE}doneAnn")
    message.add_alternative(f"<div>Hi Bob</div><div>{MOVE}</div><div>done</div><div>Ann</div>", subtype="html")
    assert read(message).orders == [MOVE.lower(), "done"]


def test_an_order_that_is_struck_out_in_the_html_alone_holds_the_mail():
    message = mail(f"{MOVE}\ndone")
    message.add_alternative(f"<div><s>{MOVE}</s></div><div>done</div>", subtype="html")
    assert [doubt.text for doubt in read(message).doubts] == [MOVE.lower()]


REPORT = f"Your move. Turn 1 of 5.\n[chat] Why not just resign\n[1] {MOVE}\n[2] attack 2039 with 29/20G support 20/8GA"


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("pass\n\n> [chat] Why not just\nresign\n> [1]\n" + MOVE, ["pass"]),
        ("pass\n\n> [2] attack 2039 with 29/20G\nsupport 20/8GA", ["pass"]),
        (f"> Your move. Turn 1 of 5.\n> [1] {MOVE}\n{MOVE}\ndone", [MOVE.lower(), "done"]),
        (f"1. {MOVE}\n2. done\n\n{REPORT}", [MOVE.lower(), "done"]),
        (f"[1] {MOVE}\ndone", []),
        (f"done\n\n> Your move. Turn 1 of 5.\n> [1] {MOVE}\n> move 29/20G to 2039", []),
        (f"done\n\n> Your move. Turn 1 of 5.\n> [chat] Why not just resign\n> [1] {MOVE} no, 2039", []),
    ],
)
def test_what_we_sent_is_a_quote_and_the_rest_is_the_players(text, orders):
    assert read(text, sent=SentText(map(fingerprint, REPORT.splitlines()))).orders == orders


HELD = "move 29/20G to 2038\nla 39G fonce sur Giessen\nflip 67/20G\nattaque 2039\ndone"
A, B, C, D = "move 29/20g to 2038", "march 39g to 2248", "flip 67/20g", "attack 2039 with 29/20g"


@pytest.mark.parametrize(
    ("held", "reply", "lines"),
    [
        (HELD, f"{B}\n{D}", [A, B, C, D, "done"]),
        (HELD, f"{D}\n{B}\ndone", [A, B, C, D, "done"]),
        (HELD, B, [A, B, C, "? attaque 2039", "done"]),
        (HELD, f"{A}\n{B}\n{C}\n{D}\ndone", None),
        (HELD, f"{A}\ndone", None),
        (HELD, "accept", None),
        (HELD, "pass", None),
        (HELD, "status", None),
        (HELD, "resign", None),
        (f"{A}\ntout le monde sur Giessen\ndone", f"{B}\n{C}", [A, B, C, "done"]),
        (
            f"{A}\n2039 or bust!\ndone",
            "say 2039 or bust!",
            [A, "say 2039 or bust!", "done"],
        ),
        (f"Done!\n\n{A}", "done", [A, "done"]),
        (f"Done!\n\n{A}\ndone", "done", [A, "done"]),
        (f"{A}\ndnoe", "done", [A, "done"]),
        (f"Prevew\n{A}", "preview", ["preview", A]),
        (f"{A}\nmvoe 67/20G to 2039\ndone", "move 67/20G to 2039", [A, "move 67/20g to 2039", "done"]),
        (f"{A}\nvers Giessen\ndone", "move 29/20G to 2039", [A, "? vers Giessen", "done", "? move 29/20g to 2039"]),
        ("accept\nla 39G fonce sur Giessen", f"accept\n{B}", None),
        ("accept\nla 39G fonce sur Giessen", B, ["accept", B]),
        ("stop if loss\nla 39G fonce sur Giessen\n" + C, f"{B}\ndone", ["stop if loss", B, C, "done"]),
    ],
)
def test_mended_lines_take_their_places_unless_the_reply_stands_by_itself(held, reply, lines):
    merged = mended(read(held).entries, read(reply).entries, known("fifth-corps"), answers_hold=True)
    assert (merged and [f"? {entry.text}" if entry.doubt else entry.text for entry in merged]) == lines


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Hello! join purple kettle under the stairs", ["join purple kettle under the stairs"]),
        (f"{MOVE}\nDone. Thanks for the game!", [MOVE.lower(), "done"]),
        ("I pass for the rest of this cycle. Cheers, Ann", ["pass"]),
        (f"Why did 29/20G go round by 2039? It was only six hexes.\n\n{MOVE}", [MOVE.lower()]),
        (f"{MOVE}\n\nOn Thursday, the referee wrote:\n> done", [MOVE.lower()]),
        ("say hello to Ann", ["say hello to Ann"]),
    ],
)
def test_courtesies_and_questions_may_stand_beside_orders(text, orders):
    assert read(text).orders == orders
