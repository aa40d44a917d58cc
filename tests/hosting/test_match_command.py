import pytest
from django.core.management import CommandError, call_command

from pbem.matches.models import Match

pytestmark = pytest.mark.django_db
NEW = ("match", "new", "ambush", "village", "--players", "red@example.org", "staff")
USUAL = {"grace_hours": 12, "vacation_days": 14}


@pytest.mark.parametrize(
    ("terms", "clock"),
    [
        ((), {}),
        (("--clock", "hours=72", "time_out=staff"), USUAL | {"kind": "fixed", "hours": 72, "time_out": "staff"}),
        (("--clock", "kind=bank", "hours=240"), USUAL | {"kind": "bank", "hours": 240}),
    ],
)
def test_a_host_can_set_a_clock(terms, clock):
    call_command(*NEW, *terms)
    assert Match.objects.get().clock == clock


@pytest.mark.parametrize(("term", "cause"), [("days=3", "days"), ("hours=soon", "hours"), ("72", "72")])
def test_a_bad_clock_is_refused_by_name(term, cause):
    with pytest.raises(CommandError, match=cause):
        call_command(*NEW, "--clock", term)
    assert not Match.objects.exists()
