"""The check alone: no name is looked up, and no connection made."""

import socket

import pytest

from games.kit.errors import Refused
from pbem.notices.safe_http import Target, check_addresses, check_url

PRIVATE = ["127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"]
PRIVATE += [
    "::1",
    "::",
    "fd00::1",
    "fe80::1",
    "fec0::1",
    "ff0e::1",
    "::ffff:10.0.0.1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
]
PUBLIC = ["93.184.215.14", "2606:2800:21f:cb07::1"]


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    for name in ("getaddrinfo", "create_connection"):
        monkeypatch.delattr(socket, name)


@pytest.mark.parametrize("address", PRIVATE)
def test_one_private_address_among_public_ones_is_enough_to_refuse(address):
    check_addresses(PUBLIC)
    with pytest.raises(Refused, match="private"):
        check_addresses([*PUBLIC, address])


@pytest.mark.parametrize(
    "host", ["10.0.0.1", "[::1]", "127.1", "2130706433", "0x7f.0.0.1", "localhost.", "a.localhost"]
)
def test_a_private_host_is_refused_in_any_spelling_unless_the_host_allows_it(host, monkeypatch):
    with pytest.raises(Refused, match="private"):
        check_url(f"https://{host}/hook")
    monkeypatch.setenv("PBEM_PRIVATE_WEBHOOKS", "yes")
    assert check_url(f"http://{host}/hook").port == 80


@pytest.mark.parametrize(
    "url",
    [
        "",
        "hook",
        "http://example.org/",
        "ftp://example.org/",
        "https://me@example.org/",
        "https://example.org:x/",
        "https://example.org/a\r\nb",
        "https://[",
        "https://a..b/",
    ],
)
def test_only_a_plain_https_url_is_taken(url):
    assert check_url("https://Example.org/a?b=C") == Target(True, "example.org", 443, "/a?b=C")
    with pytest.raises(Refused):
        check_url(url)
