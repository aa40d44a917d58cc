from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from pbem.environment import setting
from pbem.hosting.health import as_metrics, gauges
from pbem.hosting.problems import problems
from pbem.hosting.site_keys import check_keys
from pbem.matches.keys import MissingKey


def _require_host(request: HttpRequest) -> None:
    """Refuse anyone but the signed-in host, or a scraper that has PBEM_METRICS_TOKEN."""
    token, host = setting("PBEM_METRICS_TOKEN"), setting("PBEM_HOST_ADDRESS").lower()
    if token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return
    if not (request.user.is_authenticated and request.user.addresses.filter(email=host).exists()):
        raise PermissionDenied


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        check_keys()
    except MissingKey:
        return HttpResponse("A key is missing or wrong. Run: pbem status\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
@never_cache
def status(request: HttpRequest) -> HttpResponse:
    _require_host(request)
    found = gauges()
    shown = {"gauges": found, "problems": problems(), "well": not any(each.worrying for each in found)}
    return render(request, "hosting/status.html", shown)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    _require_host(request)
    return HttpResponse(as_metrics(gauges()), content_type="text/plain; version=0.0.4")
