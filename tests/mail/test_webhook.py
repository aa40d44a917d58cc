import base64

import pytest

from tests.mail.correspondence import RED, reply, reply_address, sent, status_of


def deliver(client, report, secret, provider="postmark"):
    message = reply(report, "lay 0701", to="undisclosed@example.org")
    payload = {"RawEmail": message.as_string(), "OriginalRecipient": reply_address(report), "From": RED, "Headers": []}
    headers = {"Authorization": f"Basic {base64.b64encode(secret.encode()).decode()}"}
    return client.post(f"/mail/inbound/{provider}/", payload, "application/json", headers=headers).status_code


def test_a_providers_webhook_is_a_way_in(match, laying, client, settings):
    settings.ANYMAIL = {"WEBHOOK_SECRET": "club:secret"}
    assert deliver(client, laying[RED], "club:secret") == 200
    assert [status_of(each) for each in sent()] == ["waiting"]
    assert match.seat("a").sealed


@pytest.mark.parametrize(
    ("configured", "provider", "status"),
    [("club:secret", "postmark", 400), ("", "postmark", 404), ("a:b", "none", 404)],
)
def test_it_needs_the_secret(laying, client, settings, configured, provider, status):
    settings.ANYMAIL = {"WEBHOOK_SECRET": configured}
    assert (deliver(client, laying[RED], "club:wrong", provider), sent()) == (status, [])
