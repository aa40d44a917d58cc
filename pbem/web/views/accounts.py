"""Sign players in and out, and show their settings."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from games.kit.errors import Refused
from pbem.accounts import admission, links
from pbem.accounts.time_zones import time_zones
from pbem.actions import perform
from pbem.lobby.account_actions import AddAddress, ChangeProfile, RemoveAddress
from pbem.lobby.link_mails import mail_link
from pbem.mailbox.delays import delay_warning
from pbem.matches.models import Notice
from pbem.web.access import complain, player_of
from pbem.web.actions import Buttons, act, read_action
from pbem.web.forms import AddressChange, MailSettings, SignIn, read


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
    player = player_of(request)
    if request.method == "POST":
        try:
            change = read_action(request, ChangeProfile, **vars(read(MailSettings, request.POST)))
            messages.success(request, perform(change, player, player, "web").said)
            return redirect("web:account")
        except Refused as refusal:
            complain(request, refusal)
    return render(request, "web/account.html", {"zones": time_zones(), "addresses": player.addresses.order_by("email")})


@login_required
@require_POST
def addresses(request: HttpRequest) -> HttpResponse:
    player, form = player_of(request), read(AddressChange, request.POST)
    if form.action != "add":
        get_object_or_404(player.addresses.exclude(email=player.email), email=form.email)
    buttons: Buttons = {"add": AddAddress, "prefer": ChangeProfile, "remove": RemoveAddress}
    return act(request, buttons, player, reverse("web:account"))
