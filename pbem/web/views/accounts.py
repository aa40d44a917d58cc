"""Sign players in and out, and show their settings."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from games.kit.errors import Refused
from pbem.accounts import admission, links
from pbem.accounts.models import Player
from pbem.accounts.profile import ProfileForm, time_zones
from pbem.lobby.link_mails import mail_link
from pbem.mailbox.delays import delay_warning
from pbem.matches.models import Notice
from pbem.web.access import complain, player_of, typed
from pbem.web.forms import SignIn, read


def _local(url: str) -> str:
    return url if url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else ""


@require_http_methods(["GET", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    form = read(SignIn, request.POST)
    context = {"next": _local(form.next or read(SignIn, request.GET).next), "email": form.email}
    if request.method == "POST":
        try:
            outlook = {"is_open": admission.signup_is_open(), "delay": delay_warning(Notice.Priority.URGENT)}
            email = mail_link(context["email"], context["next"])
            return render(request, "web/link_sent.html", {"email": email, **outlook})
        except Refused as refusal:
            complain(request, refusal)
    return render(request, "web/sign_in.html", context, status=400 if request.method == "POST" else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    """Show a button that uses the link. Opening the link does nothing, since mail scanners open links too."""
    link = links.find(token)
    if link is None:
        return render(request, "web/link.html", status=410)
    if link.adds_to and link.adds_to != request.user:
        # Or a stranger could have the reader of an address add it to the stranger's account.
        messages.info(request, "To add that address, first sign in as the player who asked for it.")
        return redirect_to_login(request.path)
    if request.method != "POST":
        return render(request, "web/link.html", {"link": link})
    try:
        player = links.redeem(link)
    except Refused as refusal:
        complain(request, refusal)
        return redirect("web:account" if link.adds_to else "web:sign-in")
    if link.adds_to:
        messages.success(request, f"You can now send orders from {link.email}.")
        return redirect("web:account")
    zone = read(SignIn, request.POST).time_zone
    if not player.last_login and player.time_zone == "UTC" and zone in time_zones():
        player.time_zone = zone
        player.save(update_fields=["time_zone"])
    auth.login(request, player)
    return HttpResponseRedirect(link.next or "/")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("web:home")


@login_required
@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    player = Player.objects.get(pk=player_of(request).pk)
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=player)
    if form.is_valid():
        form.save()
        messages.success(request, "Your settings are saved.")
        return redirect("web:account")
    return render(request, "web/account.html", {"form": form, "addresses": player.addresses.order_by("email")})


@login_required
@require_POST
def addresses(request: HttpRequest) -> HttpResponse:
    player, email, action = player_of(request), typed(request, "email"), typed(request, "action")
    others = player.addresses.filter(email=email).exclude(email=player.email)
    if action == "add":
        try:
            delay, email = delay_warning(Notice.Priority.URGENT), mail_link(email, adds_to=player)
            where = f"is waiting to go to {email}. {delay}" if delay else f"is on its way to {email}."
            messages.success(request, f"Open the link that {where}")
        except Refused as refusal:
            complain(request, refusal)
    elif not others.exists():
        raise Http404
    elif action == "prefer":
        try:
            links.require_proven(player, email)
        except Refused as refusal:
            complain(request, refusal)
        else:
            Player.objects.filter(pk=player.pk).update(email=email)
            messages.success(request, f"Reports now go to {email}.")
    elif action == "remove":
        others.delete()
        messages.success(request, f"{email} is removed.")
    return redirect("web:account")
