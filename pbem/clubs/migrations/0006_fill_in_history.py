from collections import Counter
from datetime import timedelta

from django.db import migrations


def fill_in_events(apps, schema_editor):
    for event in apps.get_model("clubs", "Competition").objects.all():
        boards, last_round = Counter(), {}
        for pairing in event.pairings.order_by("pk"):
            games = pairing.club_matches
            if pairing.round:
                pairing.board = boards[pairing.round]
                boards[pairing.round] += 1
            elif pairing.settled and pairing.settled - pairing.created < timedelta(seconds=2):
                pairing.unchallenged = games.filter(how="elsewhere").exists()
            pairing.save()
            if pairing.settled:
                (games.filter(how="") | games.filter(ended__gt=pairing.settled)).update(late=True)
            for player, points in (
                (pairing.first_id, pairing.first_points),
                (pairing.second_id, pairing.second_points),
            ):
                if points or games.exists():
                    last_round[player] = pairing.round
        for entrant in event.entrants.filter(withdrawn=True):
            entrant.left_in = last_round.get(entrant.player_id, 0)
            entrant.save()
        if event.status == "finished":
            event.ended_early, event.byes_break_ties = not 0 < event.rounds <= event.round, False
            event.save()


def name_winners_by_forfeit(apps, schema_editor):
    for game in apps.get_model("clubs", "ClubMatch").objects.filter(match__decided=False, how__in=["", "forfeit"]):
        match = game.match
        declined = [seat.side for seat in match.seats.all() if match.verdict == f"called off by {seat.side_name}"]
        match.winner = game.winner or ({"a": "b", "b": "a"}[declined[0]] if declined else "")
        match.save(update_fields=["winner"])


def appoint_missing_secretaries(apps, schema_editor):
    for club in apps.get_model("clubs", "Club").objects.exclude(members__secretary=True):
        if heir := club.members.exclude(since=None).order_by("since", "pk").first():
            heir.secretary = True
            heir.save()
        else:
            club.members.all().delete()


class Migration(migrations.Migration):
    """Gives older events what corrections need, older forfeits their winner, and each club a secretary."""

    dependencies = [("clubs", "0005_corrections")]

    operations = [
        migrations.RunPython(fill_in_events, migrations.RunPython.noop),
        migrations.RunPython(name_winners_by_forfeit, migrations.RunPython.noop),
        migrations.RunPython(appoint_missing_secretaries, migrations.RunPython.noop),
    ]
