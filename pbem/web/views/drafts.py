"""Saves what is in the order box, and gives back the drafts that were set aside."""

import secrets
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string

from games.kit.errors import Refused
from pbem.matches import drafts
from pbem.matches.models import Match
from pbem.web.access import Viewing, match_view, typed, whole_number

REPLACED = "Your draft had been changed on another page or by mail. That text is kept under “Earlier drafts”."


def box_context(viewing: Viewing) -> dict[str, Any]:
    """Fill the order box with the draft or, if there is none, with the lines that new orders would replace."""
    kept, match = viewing.window.kept_draft(), viewing.match
    waiting = match.status == Match.Status.RUNNING and not viewing.held.your_move and not match.due_since
    held = "\n".join(viewing.window.replaceable_lines()) if waiting else ""
    written = bool(kept.text.strip())
    return {
        "kept": kept,
        "draft": kept.text if written else held,
        "held": held,
        "draft_is_earlier": written and not kept.answers(match.steps),
        "page_name": secrets.token_hex(8),
    }


def save_posted(request: HttpRequest, viewing: Viewing) -> str:
    """Save the posted box as the draft, and return the text that this set aside."""
    page, number, seen = typed(request, "page")[:40], typed(request, "edit"), typed(request, "seen")
    return drafts.save(
        viewing.held,
        typed(request, "text"),
        min(whole_number(typed(request, "step"), 0), viewing.match.steps),
        edit=drafts.Edit(page, whole_number(number, 0), whole_number(seen, -1)) if page else None,
        keep_old="keep_old" in request.POST,
    )


@match_view("POST")
def save(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    """Answer the page's script with the draft as it now stands."""
    try:
        replaced = save_posted(request, viewing)
    except Refused as refusal:
        return JsonResponse({"refused": str(refusal)})
    context = viewing.context(**box_context(viewing))
    return JsonResponse(
        {
            "text": context["draft"],
            "revision": context["kept"].revision,
            "earlier": context["draft_is_earlier"],
            "replaced": bool(replaced),
            "set_aside": render_to_string("web/parts/set_aside.html", context, request),
        }
    )


@match_view("POST")
def set_aside(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    """Put an earlier draft back in the box, or delete it."""
    id = whole_number(typed(request, "id"), 0)
    if "discard" in request.POST:
        drafts.discard(viewing.held, id)
    elif drafts.restore(viewing.held, id):
        messages.info(request, "The text that was in the box is now under “Earlier drafts”.")
    return HttpResponseRedirect(viewing.url() + "#orders")
