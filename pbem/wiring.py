"""Lists every background job, every channel, and everything that the referee calls in the layers above it."""

from django.db.models import CharField, Expression, Model
from django.db.models.functions import Coalesce

from pbem.clocks import downtime, reminders, running, timeouts, vacations
from pbem.clocks import presenters as clock_presenters
from pbem.clubs import member_lists, scheduler
from pbem.clubs import presenters as club_presenters
from pbem.hosting import alerts
from pbem.learning import lessons
from pbem.lobby import invitations
from pbem.mail import door, inbox, sending
from pbem.mail.commands import keys
from pbem.mailbox.models import Mail
from pbem.matches import outbox, signals
from pbem.matches.hooks import Hooks, Job, Owners
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.referee import resolving
from pbem.notices import account_closure, agenda, push, short_notices, webhook
from pbem.packs import facts_picture, report_notes, scans, turn_files


def _owned_by(model: type[Model], field: str | Expression) -> Owners:
    """Make a job's `owners` from the field that leads from its rows to their match."""
    return lambda keys: dict(model._default_manager.filter(pk__in=keys).values_list("pk", field))


_MATCH_OR_SENDER = Coalesce("token__seat__match", "sender", output_field=CharField())

HOOKS = Hooks(
    jobs={
        "resolve": Job(resolving.due_matches, resolving.take_turn, _owned_by(Match, "id"), in_turns=True),
        "inspect": Job(tuple, resolving.inspect, _owned_by(Match, "id")),
        "deliver": Job(outbox.due_notices, outbox.deliver, _owned_by(Notice, "seat__match")),
        "read": Job(inbox.due_mail, door.read, _owned_by(Mail, _MATCH_OR_SENDER)),
        "pulse": Job(downtime.due_pulses, downtime.pulse),
        "clock": Job(timeouts.due_clocks, timeouts.run_due, _owned_by(Seat, "match")),
        "digest": Job(agenda.due_digests, agenda.send_digest),
        "closing": Job(account_closure.due_closings, account_closure.close),
        "member-list": Job(member_lists.lapsed, member_lists.discard),
        "event": Job(scheduler.due_events, scheduler.run_due),
    },
    channels={"mail": sending.send, "push": push.send, "webhook": webhook.send},
    report_notes=[
        report_notes.notes,
        keys.signing_reminder,
        clock_presenters.notes,
        club_presenters.notes,
        invitations.notes,
    ],
    deadline_note=clock_presenters.deadline_note,
    report_files=[facts_picture.for_report, turn_files.for_report, report_notes.packs_for_replay],
    map_scan=scans.scan_for,
    why_no_substitute=club_presenters.why_no_substitute,
    declining_forfeits=club_presenters.declining_forfeits,
    staff_idles=lessons.staff_idles,
    receivers=[
        (signals.match_created, report_notes.on_match_created),
        (signals.match_created, scans.on_match_created),
        (signals.match_started, vacations.on_started),
        (signals.match_halted, alerts.match_halted),
        (signals.match_finished, running.on_finished),
        (signals.seat_asked, running.on_asked),
        (signals.seat_answered, running.on_answered),
        (signals.seat_replaced, running.on_replaced),
        (signals.seat_replaced, vacations.on_replaced),
        (signals.time_zone_changed, reminders.on_time_zone_changed),
        (signals.time_zone_changed, agenda.on_time_zone_changed),
        (signals.notice_queued, short_notices.on_queued),
        (signals.notice_sent, running.on_notice_sent),
        (signals.address_bounced, running.on_bounced),
        (signals.club_event_news, short_notices.on_event_news),
    ],
)
