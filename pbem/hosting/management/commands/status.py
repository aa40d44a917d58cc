from typing import Any

from django.core.management import CommandError

from pbem.commands import PbemCommand
from pbem.hosting.health import gauges
from pbem.hosting.problems import problems
from pbem.matches.models import Match, Notice


class Command(PbemCommand):
    help = "Show whether any player is being kept waiting, or data is at risk. Exits 1 if something needs the host."

    def handle(self, **options: Any) -> None:
        found = gauges()
        for gauge in found:
            self.stdout.write(f"{'!' if gauge.worrying else ' '} {gauge.meaning}: {gauge.value:,}")
        for problem in problems():
            self.stdout.write(f"\n{'!' if problem.fails_status else ' '} {problem.title}. {problem.words}")
        for match in Match.objects.filter(status=Match.Status.HALTED):
            self.stdout.write(f"\nMatch {match.id} ({match.title}) is halted:\n{match.problem}")
        errors = Notice.objects.filter(state=Notice.State.DUE).exclude(error="").values_list("error", flat=True)
        for error in errors.distinct()[:10]:
            self.stdout.write(f"Mail is waiting: {error}")
        if any(gauge.worrying for gauge in found):
            raise CommandError("the lines marked ! need attention")
