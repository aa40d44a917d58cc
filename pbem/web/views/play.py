"""Serve the match page, and take what a player sends from it."""

import contextlib
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render

from games.kit.engine.briefing import Usage
from games.kit.errors import Refused
from games.kit.orders import Done, Pass
from games.kit.questions import Action
from games.kit.sides import Side, other
from pbem.actions import perform
from pbem.lobby.seat_actions import SaveNotes, Say, notes_digest
from pbem.matches import chat, drafts, referee
from pbem.matches.models import Match
from pbem.matches.store import stored_pack
from pbem.matches.window import Window
from pbem.reports.geometry import geometry_of
from pbem.reports.order_forms import form_of
from pbem.reports.sizes import size_of
from pbem.trust.signing import Signature
from pbem.web import map_key, news, positions
from pbem.web.access import Viewing, complain, match_view, player_of
from pbem.web.actions import act, read_action
from pbem.web.forms import Orders, read
from pbem.web.views.drafts import REPLACED, box_context, save_posted

_MOST_EVENTS = 600
_CALLS = ("match", "sketch", "inspect", "describe", "overlays", "staff", "news", "draft")


def terms_of(match: Match) -> dict[str, Any]:
    game, pack = match.rules, stored_pack(match.pack_id)
    return {
        "scenario": game.scenario(game.components(pack), match.scenario),
        "size": match.status == Match.Status.INVITING and size_of(game, match.scenario, pack),
        "options": {name: game.options.get(name, "") for name in match.options},
        "provenance": positions.provenance(pack),
    }


def page_data(viewing: Viewing) -> dict[str, Any]:
    return {
        "viewer": viewing.viewer,
        "sides": {seat.side: seat.side_name for seat in viewing.seats},
        "urls": {name: viewing.url(name) for name in _CALLS},
        "storage": viewing.seat and f"pbem {viewing.seat.player_id} {viewing.match.id} {viewing.viewer}",
        "when": viewing.match.when,
        "labels": dict(viewing.match.rules.label_key),
        "stamp": news.stamp(viewing),
        "live": viewing.match.status != Match.Status.FINISHED,
    }


def map_context(window: Window) -> dict[str, Any]:
    board = window.board
    briefing = window.briefing
    key = map_key.sections(geometry_of(board), briefing.scene, briefing.sides) if board.grid else {}
    return {"has_map": bool(board.grid), "key": key, "credit": board.sheet.credit}


def _objectives(window: Window) -> list[dict[str, Any]]:
    """List the objectives by who holds them, each with the name of its place."""
    briefing, hexes = window.briefing, window.board.hexes
    holders = dict[Side | None, str]([*briefing.sides.items(), (None, "")])
    groups = ((side, [each for each in briefing.scene.objectives if each.holder == side]) for side in holders)
    return [
        {"side": side, "holder": holders[side], "places": [(each, hexes[each.hex].name) for each in held]}
        for side, held in groups
        if held
    ]


@match_view("GET", "HEAD")
def match(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    if not viewing.match.steps or viewing.match.status == Match.Status.HALTED:
        challenger = not viewing.own and viewing.is_challenge and request.user.is_authenticated
        invited = viewing.seat and not viewing.seat.joined and viewing.match.status == Match.Status.INVITING
        context = viewing.context(page=page_data(viewing), may_join=challenger or invited, **terms_of(viewing.match))
        return render(request, "web/invitation.html", context)
    return _table_page(request, viewing)


def _table_page(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    window, seat, page = viewing.window, viewing.seat, page_data(viewing)
    briefing, question = window.briefing, window.question
    ordering = seat is not None and viewing.match.status == Match.Status.RUNNING
    after = news.news_begins(viewing, looking=True)
    told = [each for each in window.events(after) if seat is None or each.audience != other(seat.side)]
    lines = [news.line_of(each, viewing) for each in told]
    said, notes = (chat.conversation(viewing.match), window.notes()) if seat else ([], "")
    context = viewing.context(
        page=page | {"tab": "orders" if seat and seat.awaited else "report"},
        briefing=briefing,
        prompt=question and question.click_prompt(window.view),
        brief=news.in_brief(viewing, told, after) if window.board.grid else [],
        ordering=ordering,
        may_end=isinstance(question, Action) and not {Done, Pass}.isdisjoint(question.accepts),
        news=lines[-_MOST_EVENTS:],
        news_after=after,
        rolls=[window.as_read(roll) for roll in window.rolls(after)[-_MOST_EVENTS:]],
        objectives=_objectives(window),
        **map_context(window),
        chat=said,
        last_said=next((line.text for line in reversed(said) if line.side == viewing.viewer), ""),
        notes=notes,
        notes_seen=notes_digest(notes),
        **(box_context(viewing) if ordering else {}),
    )
    return render(request, "web/match.html", context)


@match_view("POST")
def orders(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    """Send the order box, or the one line of a form that names where to go `back` to.

    The box is saved as the draft first, so that orders which are refused come back in it.
    """
    seat, form = viewing.held, read(Orders, request.POST)
    text, step, back = form.text, form.step, form.back
    signature = Signature(form.salt, form.seen, form.link or None, form.sig) if form.sig else None
    try:
        if not back and save_posted(request, viewing):
            messages.info(request, REPLACED)
        whole = "\n".join(filter(None, [text, form.ending]))
        sent = referee.submit(seat, whole, door="web", question=step, signature=signature)
    except Refused as refusal:
        complain(request, refusal, "" if back else "refusal")
        # The page's script may have saved this text already, and another device have written since.
        with contextlib.suppress(Refused):
            if not back and text.strip() and drafts.save(seat, text, min(step, viewing.match.steps)):
                messages.info(request, REPLACED)
        return HttpResponseRedirect(viewing.url("standing" if back == "standing" else "match"))
    if sent.held:
        check = "Nothing has been sent yet. Check the orders as they now stand in the box, and send them again."
        messages.warning(request, " ".join([*map(str, sent.guesses), check]))
        return HttpResponseRedirect(viewing.url("match"))
    if sent.replaced:
        lines = "; ".join(sent.replaced)
        lines = lines if len(lines) < 200 else f"{len(sent.replaced)} lines"
        messages.info(request, f"No longer among your orders: {lines}. The old ones are under “Earlier drafts”.")
    if back == "standing":
        messages.success(request, "Your standing orders are changed.")
    return HttpResponseRedirect(viewing.url("standing") if back == "standing" else f"/matches/{viewing.match.id}/")


@match_view("POST")
def say(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    # The chat itself shows the line, so no message repeats it.
    perform(read_action(request, Say), viewing.held, player_of(request), "web")
    return HttpResponseRedirect(viewing.url() + "#chat")


@match_view("POST")
def notes(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    return act(request, {"": SaveNotes}, viewing.held, viewing.url() + "#notes")


@match_view("GET")
def latest(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    kept = drafts.read(viewing.match, viewing.seat.side) if viewing.seat else drafts.Draft()
    return JsonResponse({"stamp": news.stamp(viewing), "draft": {"revision": kept.revision, "page": kept.page}})


@match_view("GET")
def standing(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    window = viewing.begun()
    if viewing.seat is None:
        raise Http404
    briefing = window.briefing
    given = [line.split() for line in briefing.standing]
    policies = {
        kind: policy
        for kind, policy in viewing.match.rules.language.policies.items()
        if policy.applies(window.view) or any(words[1] == kind for words in given)
    }
    kinds = [
        {
            "kind": kind,
            "usage": Usage.of(policy, "standing "),
            "default": next((line for line in briefing.defaults if line.split()[1] == kind), ""),
            "given": [_given(words) for words in given if words[1] == kind],
        }
        for kind, policy in policies.items()
    ]
    page = {
        "forms": {kind: form_of(policy) for kind, policy in policies.items()},
        "names": positions.names_for(window, window.view, policies.values(), "unit", "formation"),
    }
    everything = [_given(words) for words in given if words[1] == "all"]
    return render(request, "web/standing.html", viewing.context(kinds=kinds, everything=everything, page=page))


def _given(words: list[str]) -> dict[str, str]:
    """Return a standing order, and the line that withdraws it."""
    subject = words[-2:] if words[-2] == "for" else []
    return {"text": " ".join(words), "withdrawal": " ".join([*words[:2], "default", *subject])}


@match_view("GET")
def about(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    has_map = viewing.match.steps and viewing.match.status != Match.Status.HALTED and viewing.window.board.grid
    return render(request, "web/about.html", viewing.context(has_map=has_map, **terms_of(viewing.match)))
