import io
import re

from django.core.management import call_command


def test_no_name_runs_into_its_description():
    call_command("games", stdout=(out := io.StringIO()))
    listed = [line for line in out.getvalue().splitlines() if line.startswith("  ")]
    assert listed
    assert [line for line in listed if not re.match(r"  (--option )?\S+  +\S", line)] == []
