import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import Celery

from tests.hosting.fault_run import fault_run
from tests.hosting.stack import Stack
from tests.mail.correspondence import opened, reply, status_of, text_of
from tests.servers import wait_for

pytestmark = pytest.mark.system


@pytest.mark.parametrize(("size", "kinds"), [("small", 4), ("large", 9)])
def test_a_fault_run_loses_nothing(size, kinds, tmp_path):
    """A short one, unless `make faults` asks for the whole."""
    matches, orders, faults, seed = map(int, os.environ.get("PBEM_TEST_FAULTS", "4 5 9 1").split())
    found = fault_run(size, matches, orders, faults, seed, tmp_path)
    print(size, found)
    assert (len(found["faults"]), sum(found["faults"].values())) == (kinds, faults)
    assert min(found["backups"], found["pictures"], found["rolls"]) > 0


MATCHES = 3
AT_THE_ALLOCATION = f"""
made = {{}}
for number in range({MATCHES}):
    match = started("second-fleet", "into-the-norwegian-sea", (f"red-{{number}}", f"blue-{{number}}"), door="mail")
    while len(asked := [seat.side for seat in match.seats.all() if seat.your_move]) < 2:
        send(match, asked[0], "accept", door="mail") if asked else resolved(match)
    made[match.id] = match.entries.count()
print(json.dumps(made))
"""
ENTRIES = """
print(json.dumps({m.id: [json.loads(row.body)["type"] for row in m.entries.all()] for m in Match.objects.all()}))
"""


def test_two_sealed_allocations_that_arrive_together_resolve_once(tmp_path):
    def reports():
        mails = (opened(raw) for _, raw in list(stack.postbox.mails))
        asking = {m["To"]: m for m in mails if status_of(m) == "your-move" and "allocation" in text_of(m)[:200]}
        return list(asking.values()) if len(asking) == 2 * MATCHES else None

    def send(report):
        together.wait()
        stack.mail(reply(report, "accept"), copies=2)

    def since_then():
        """Also hands every match to the workers three times more."""
        for code in [*before] * 3:
            broker.send_task("pbem.run_job", ("resolve", code))
        added = [kinds[before[code] :] for code, kinds in stack.site.python(ENTRIES).items()]
        return all("step" in kinds for kinds in added) and added

    with Stack("large", tmp_path) as stack, Celery(broker=stack.parts["redis"].url, set_as_current=False) as broker:
        before, together = stack.site.python(AT_THE_ALLOCATION), threading.Barrier(2 * MATCHES)
        asked = wait_for(reports, "the reports", 300)
        with ThreadPoolExecutor(2 * MATCHES) as senders:
            list(senders.map(send, asked))
        wait_for(since_then, "the steps", 300)
        assert since_then() == [["order", "order", "step"]] * MATCHES
