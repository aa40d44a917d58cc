"""The players of a fault run. Like real clients, they try again until the site acknowledges them."""

import contextlib
import gzip
import http.client
import json
import random
import urllib.request
from collections import defaultdict

from games.kit.staff import without_purposes
from tests.mail.correspondence import attachments, opened, reply, status_of, text_of

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Players:
    """Red plays each match by mail. Blue plays through the API, or is the general, who has no token.

    An address is `red-N` or `blue-N`, for match N. Red resigns once a match has had `orders_a_match` submissions.
    """

    def __init__(self, stack, matches, orders_a_match, seed):
        self.stack, self.matches, self.chance = stack, matches, random.Random(seed)
        self.orders_a_match = orders_a_match
        self.acknowledged, self.receipts = defaultdict(list), defaultdict(set)
        self.records, self.delivered, self.refusals, self.other_mail = {}, set(), [], []
        self.unsent, self.unanswered, self.sent_mail, self.answered = [], {}, [], set()
        self._read = self.pictures = 0

    @property
    def orders(self):
        return sum(map(len, self.acknowledged.values()))

    @property
    def finished(self):
        return len(self.records) == sum(2 if token else 1 for _, token in self.matches)

    def act(self, most):
        """Read the mail, and have up to that many more orders acknowledged."""
        self._read_mail()
        goal = self.orders + most
        turns = [(self._post, each) for each in self.unsent] + [(self._call, n) for n in range(len(self.matches))]
        self.chance.shuffle(turns)
        failures = 0
        for act, argument in turns:
            try:
                if self.orders < goal and failures < 4:
                    act(argument)
            except (OSError, http.client.HTTPException):
                failures += 1

    def _read_mail(self):
        for _, raw in self.stack.postbox.mails[self._read :]:
            self._read += 1
            report = opened(raw)
            name, _, number = report["To"].partition("@")[0].partition("-")
            key, status = report["Message-ID"].split(".")[1].partition("@")[0], status_of(report)
            repeated = key in self.delivered
            self.delivered.add(key)
            if not number.isdigit():
                self.other_mail.append(report)
                continue
            self.receipts[int(number)].add(str(report["X-PBEM-Receipt"]))
            if status == "refused":
                self.refusals.append(text_of(report))
            elif status == "finished":
                self.records[name, int(number)] = gzip.decompress(attachments(report)["record.json.gz"])
            elif status == "your-move" and name == "red" and not repeated:
                text = "\n".join(without_purposes(attachments(report)["orders.txt"].decode().lower().splitlines()))
                self.pictures += "map.png" in attachments(report)
                if sum(len(self.acknowledged[int(number), side]) for side in "ab") + 1 >= self.orders_a_match:
                    text = "resign"
                self.unsent.append((int(number), text, reply(report, text)))

    def _post(self, waiting):
        number, text, message = waiting
        if text == "resign" and number in self.unanswered:
            return  # Blue has yet to learn whether its last orders arrived
        self.stack.mail(message)
        self.unsent.remove(waiting)
        self.sent_mail.append(message)
        self.acknowledged[number, "a"].append(text)

    def _request(self, number, path, body=None):
        code, token = self.matches[number]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        headers |= {"Idempotency-Key": f"question-{body['question']}"} if body else {}
        url = f"http://127.0.0.1:{self.stack.web_port}/api/v1/matches/{code}/{path}"
        with _DIRECT.open(
            urllib.request.Request(url, body and json.dumps(body).encode(), headers), timeout=60
        ) as answer:
            return json.load(answer)

    def _call(self, number):
        if number not in self.unanswered:
            red_is_asked = any(waiting[0] == number for waiting in self.unsent)
            if not self.matches[number][1] or red_is_asked or self.acknowledged[number, "a"][-1:] == ["resign"]:
                return
            match = self._request(number, "")
            if not match["your_move"] or (number, match["question"]) in self.answered:
                return
            self.unanswered[number] = self._request(number, "staff-draft/")
        body = self.unanswered[number]
        self.receipts[number].add(self._request(number, "orders/", body)["receipt"])
        self.answered.add((number, self.unanswered.pop(number)["question"]))
        self.acknowledged[number, "b"].append(body["text"].strip().lower())

    def repeat_a_delivery(self):
        with contextlib.suppress(OSError):
            for message in self.chance.sample(self.sent_mail, min(3, len(self.sent_mail))):
                self.stack.mail(message)
