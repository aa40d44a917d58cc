import base64
import hmac
import json

import pytest

from tests.mail.correspondence import RED, reply, reply_address, sent, status_of

SECRET = {"Authorization": f"Basic {base64.b64encode(b'club:secret').decode()}"}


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


@pytest.mark.parametrize(("key", "status", "answers"), [("signing key", 200, ["waiting"]), ("another", 400, [])])
def test_mailgun_posts_raw_mime_to_a_url_that_ends_in_mime(laying, client, settings, key, status, answers):
    settings.ANYMAIL = {"WEBHOOK_SECRET": "club:secret", "MAILGUN_WEBHOOK_SIGNING_KEY": "signing key"}
    fields = {"timestamp": "1", "token": "t", "signature": hmac.new(key.encode(), b"1t", "sha256").hexdigest()}
    fields |= {"sender": RED, "recipient": reply_address(laying[RED])}
    fields["body-mime"] = reply(laying[RED], "lay 0701").as_string()
    assert client.post("/mail/inbound/mailgun/mime", fields, headers=SECRET).status_code == status
    assert [status_of(each) for each in sent()] == answers


def test_mandrill_has_one_webhook_for_everything(laying, client, settings):
    url = "/mail/inbound/mandrill/"
    settings.ANYMAIL = {"WEBHOOK_SECRET": "club:secret", "MANDRILL_WEBHOOK_KEY": "key", "MANDRILL_WEBHOOK_URL": url}
    mail = {"raw_msg": reply(laying[RED], "lay 0701").as_string(), "email": reply_address(laying[RED])}
    events = json.dumps([{"event": "inbound", "ts": 1, "msg": mail}])
    signature = base64.b64encode(hmac.digest(b"key", f"{url}mandrill_events{events}".encode(), "sha1")).decode()
    posted = client.post(url, {"mandrill_events": events}, headers={**SECRET, "X-Mandrill-Signature": signature})
    assert (posted.status_code, [status_of(each) for each in sent()]) == (200, ["waiting"])
