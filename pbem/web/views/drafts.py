"""Save what is in the order box, and give back the drafts that were set aside."""

import secrets
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string

from games.kit.errors import Refused
from pbem.matches import drafts
from pbem.matches.models import Match
from pbem.web.access import Viewing, match_view
from pbem.web.forms import EarlierDraft, OrderBox, read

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
    box = read(OrderBox, request.POST)
    edit = drafts.Edit(box.page, box.edit, box.seen) if box.page else None
    return drafts.save(viewing.held, box.text, min(box.step, viewing.match.steps), edit=edit, keep_old=box.keep_old)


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
    chosen = read(EarlierDraft, request.POST)
    if chosen.discard:
        drafts.discard(viewing.held, chosen.id)
    elif drafts.restore(viewing.held, chosen.id):
        messages.info(request, "The text that was in the box is now under “Earlier drafts”.")
    return HttpResponseRedirect(viewing.url() + "#orders")
