"""Held mails of real games, each of which one reply must be enough to mend."""

import pytest

from games.kit.errors import Fault
from pbem.mail.blame import blame
from pbem.mail.reader.corrections import corrected, offers_for
from pbem.mail.reader.mending import mended
from pbem.mail.reader.sorting import Entry
from tests.mail.correspondence import answer, by_recipient, post, reply, sent, text_of
from tests.mail.test_holds import LOOSE, recorded, why
from tests.mail.test_judging import A, D, known, read
from tests.mail.test_mending import OTHER, after
from tests.matches import playing

GASSED = f"{D} prepared support rag/20g dag/20g chemicals from rag/20g"
ZERO = "If I roll a zero, tire out the cooks first."


def offering(text, offer):
    return Entry(text, Fault(1, text, "no", hint=f'Nearest to it is "{offer}".'))


@pytest.mark.parametrize(
    ("words", "order"),
    [
        ("Fine, same attack without the chemicals.", f"{D} prepared support rag/20g dag/20g"),
        ("OK, no gas then.", f"{D} prepared support rag/20g dag/20g"),
        ("Forget the chemicals.", f"{D} prepared support rag/20g dag/20g"),
        ("Don't use chemicals. Go ahead.", f"{D} prepared support rag/20g dag/20g"),
        ("Leave DAG/20G out.", f"{D} prepared support rag/20g chemicals from rag/20g"),
        ("Same again, but without support or gas", f"{D} prepared"),
        ("Same attack but hasty.", GASSED.replace("prepared", "hasty")),
    ],
)
def test_a_refused_order_is_mended_by_naming_what_changes(words, order):
    assert after(f"{GASSED}\n{OTHER}\ndone", words, refused=[GASSED]) == [order, OTHER, "done"]


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("Forget the bit about rolling a zero.", [OTHER, "done"]),
        (f"{A}\nForget the bit about rolling a zero.", [OTHER, A, "done"]),
        ("29/20G moves to 2038. Ignore what I said about the cooks.", [OTHER, A, "done"]),
        (f"{A}\nDrop that line.", [OTHER, A, "done"]),
        ("Forget the bit about the weather.", [OTHER, f"? {ZERO}", "done"]),
    ],
)
def test_a_held_line_is_dropped_by_describing_it(words, lines):
    assert after(f"{OTHER}\n{ZERO}\ndone", words) == lines


def test_a_units_order_is_not_dropped_for_a_word_of_it():
    line = "29/20G fonce sur 2039 avec les pontons et beaucoup de courage"
    assert after(f"{line}\n{OTHER}", "Forget the bit about pontons.") == [f"? {line}", OTHER]


def test_instead_changes_the_units_own_move_although_a_refused_one_has_that_hex():
    lines = after(f"{A}\n{OTHER}\ndone", "OK, 29/20G to 2138 then.\n67/20G to 2038 instead.", refused=[A])
    assert lines == ["move 29/20g to 2138", "move 67/20g to 2038", "done"]


@pytest.mark.parametrize(("typed", "times"), [("29/20G fonce sur 2039", 1), ("29/20G fonce again", 2)])
def test_yes_repeats_an_order_only_where_the_line_said_to(typed, times):
    taken = offers_for([Entry(D), offering(typed, D)], known("fifth-corps"))
    assert [each.text for each in taken] == [D] * times


@pytest.mark.parametrize(
    ("offer", "reason"), [("attach 20/8GA at 1448", "20/8GA would be lost"), (D, "the enemy is in 2039")]
)
def test_a_line_waits_for_what_a_held_line_may_have_meant(offer, reason):
    fault = Fault(1, "move 67/20g to 2039", reason)
    assert blame([offering("allez", offer), Entry(fault.text)], [fault], known("fifth-corps")).waiting == [fault]


def test_a_question_about_a_held_lines_unit_leaves_the_mail_held(match, moving):
    told = answer(answer(moving, f"{LOOSE}\nR2 goes to 0304\ndone"), "reach R1")
    assert "The reach of R1" in text_of(told)
    assert recorded(post(reply(told, "yes"))) == ["move R1 to 0303", "move R2 to 0304", "done"]


def test_an_offer_that_is_sent_back_replaces_its_line():
    held = [offering("39G whatever", OTHER), Entry(A), offering("67/20G whatever", D)]
    merged = mended(held, [Entry(D), Entry(OTHER)], known("fifth-corps"), answers_hold=True)
    assert merged == [Entry(OTHER), Entry(A), Entry(D)]


@pytest.mark.parametrize("words", ["Cancel the move. Done.", "Fair enough. Forget that line. I pass."])
def test_a_lone_refused_order_gives_way_to_an_ending(moving, words):
    assert recorded(post(reply(answer(moving, "R1 goes to 0805."), words))) in (["done"], ["pass"])


@pytest.mark.parametrize(
    ("words", "hexes"),
    [
        ("OK, go as far as they can.", ["1938", "2038"]),
        ("67/20G goes as far as possible.", ["2038", "2038"]),
        ("Nobody goes as far as possible.", ["2038", "2138"]),
    ],
)
def test_a_move_that_is_too_long_can_end_where_its_refusal_said(words, hexes):
    ends = {A: "1938", OTHER: "2038"}
    held = [Entry(line, Fault(1, line, "too far", hint=f"It can get as far as {end}.")) for line, end in ends.items()]
    held, _, _ = corrected(held, read(words).entries, read(words).skipped, known("fifth-corps"))
    assert [each.text[-4:] for each in held] == hexes


def test_a_guess_that_a_preview_has_shown_is_not_asked_about_again(moving):
    told = answer(moving, "preview\nR1 sashays to 0303")
    assert "passes over" in text_of(told)
    assert recorded(post(reply(told, "R1 sashays to 0303\ndone"))) == ["move R1 to 0303", "done"]


@pytest.mark.slow
def test_one_reply_mends_a_line_that_named_no_unit_properly(db):
    playing.started("fifth-corps", "rhein-main-raid", door="mail")
    report = next(each for each in by_recipient(sent()).values() if "assign FORMATION" in text_of(each))
    orders = "assign 20G to 2648\nassign 39G to 1448\nAttach the whirlies to 39G at 1448.\nMarch 20G to Giessen."
    held = answer(report, orders)
    assert len(why(held)) == 1
    text = text_of(by_recipient(post(reply(held, "attach 20/8GA at 1448")))[report["To"]])
    assert text.count("[read] attach 20/8GA at 1448") == 1


def test_yes_does_not_take_an_offer_that_leaves_out_half_of_the_line():
    held = read("29/20G moves to 1415 and then blows the bridge to 1315.").entries
    assert "leaves out" in held[0].doubt.hint
    assert offers_for(held, known("fifth-corps")) is None


@pytest.mark.parametrize(
    "words", ["OK, H/2/11C stops at 2623 instead.", "H/2/11C can stop at 2623.", "H/2/11C to 2623"]
)
def test_a_shortened_move_keeps_its_entry_hex(words):
    line, found = "enter h/2/11c at 3919 to 2524", read(words)
    held = [Entry(line, Fault(1, line, "that costs too much", hint="It can get as far as 2623."))]
    held, reply, _ = corrected(held, found.entries, found.skipped, known("fifth-corps"))
    assert ([each.text for each in held], reply) == (["enter h/2/11c at 3919 to 2623"], [])


def test_the_orders_of_a_mended_sentence_stay_together():
    held = "29/20G et 67/20G et 242/20G foncent.\nflip 87/39G\n67/20G fonce sur 2039"
    reply = "29/20G to 2038, 67/20G to 2138, 242/20G to 2238.\n67/20G attacks 2039."
    first, second, third, _, last = after(held, reply)
    assert (first, second, third, last) == (A, OTHER, "move 242/20g to 2238", "attack 2039 with 67/20g")


def test_a_line_that_is_put_off_stands_below_next_phase():
    assert after(f"{D}\n{OTHER}", f"next phase\n{D}", refused=[D]) == [OTHER, "next phase", D]


def test_a_correction_may_say_which_unit_was_meant():
    words = "I meant 29/20G, not 67/20G: 29/20G moves to 2138."
    assert after(f"{OTHER}\nflip 242/20g", words, refused=[OTHER]) == ["move 29/20g to 2138", "flip 242/20g"]


def test_a_move_is_dropped_by_naming_one_of_its_units_and_its_hex():
    line = "move 29/20g 67/20g to 2138"
    assert after(f"{line}\n{D}", "Drop the 29/20G move to 2138.", refused=[line]) == [D]


def test_new_orders_replace_the_held_ones_where_those_are_scrapped(moving):
    held = answer(moving, f"{LOOSE}\nR2 goes to 0403\nstanding defence stand")
    told = post(reply(held, "Scrap that, here are my new orders.\nR1 goes to 0303"))
    assert recorded(told) == ["move R1 to 0303"]


def test_confirm_sends_a_previewed_mail_as_it_was_mended(moving):
    held = answer(moving, f"preview\n{LOOSE}\nstanding defence stand\ndone")
    shown = answer(held, "move R1 to 0303")
    assert "only saved as your draft" in " ".join(text_of(shown).split())
    assert recorded(post(reply(shown, "confirm"))) == ["move R1 to 0303", "standing defence stand", "done"]


def test_a_held_question_does_not_keep_confirm_from_sending_the_draft(moving):
    saved = answer(moving, "draft\nmove R1 to 0303")
    held = answer(saved, f"units\n{LOOSE}")
    assert any("[read] move R1 to 0303" in text_of(each) for each in post(reply(held, "confirm")))


def test_a_previews_fault_is_told_once(moving):
    assert why(answer(moving, f"preview\n{LOOSE}\nR2 goes to 0403")) == [LOOSE, "R2 goes to 0403"]
