"""A draft or sealed orders that a mail replaces are named in the answer, and can be had back."""

from pbem.matches import drafts, referee
from tests.mail.correspondence import RED, answer, status_of, text_of
from tests.matches.playing import window


def test_a_replaced_draft_is_shown_and_restored(match, laying):
    referee.save_draft(match.seat("a"), "lay 0701")
    assert "[was] lay 0701" in text_of(answer(laying[RED], "draft\nlay 0702"))
    assert '"draft restore 1"' in text_of(answer(laying[RED], "draft"))
    assert status_of(answer(laying[RED], "draft restore 2")) == "refused"
    assert "[saved] lay 0701" in text_of(answer(laying[RED], "Draft restore."))
    answer(laying[RED], "confirm")
    assert window(match, "a").briefing.queued == ["lay 0701"]


def test_a_draft_for_an_earlier_question_is_confirmed_only_once_restored(match, moving):
    drafts.save(match.seat("a"), "move R1 to 0203", 1)
    assert "earlier question" in text_of(answer(moving, "confirm"))
    assert "[was] move R1 to 0203" in text_of(answer(moving, "draft"))
    answer(moving, "draft restore")
    answer(moving, "confirm")
    assert window(match, "a").view.squads["R1"].hex == "0203"


def test_the_receipt_names_the_sealed_lines_that_no_longer_stand(laying):
    answer(laying[RED], "lay 0701")
    assert "[was] lay 0701" in text_of(answer(laying[RED], "lay 0702"))
