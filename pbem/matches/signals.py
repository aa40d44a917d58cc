"""Defines the signals that announce changes. `pbem/wiring.py` lists their receivers.

Each is sent inside the transaction that makes the change, with the match locked.
"""

from django.dispatch import Signal

match_created = Signal()
"""`match`."""
match_started = Signal()
"""`match`: both sides have joined."""
match_stepped = Signal()
"""`match`: a step is in the record."""
seat_asked = Signal()
"""`seat`: a question now waits for this side's player."""
seat_answered = Signal()
"""`seat`, `at`: the side's answer is in. `at` is when it reached us."""
seat_replaced = Signal()
"""`seat`: another player holds it."""
match_halted = Signal()
"""`match`: its rules raised an error."""
match_finished = Signal()
"""`match`."""
notice_queued = Signal()
"""`notice`."""
notice_sent = Signal()
"""`notice`: its channel has taken it. The match is not locked."""
address_bounced = Signal()
"""`player`, `until`: the address of the player's reports has begun to bounce, so their clocks are held."""
club_event_news = Signal()
"""`player`, `event`: a club's event has news for the player, whether or not they take mail."""
time_zone_changed = Signal()
"""`player`."""
