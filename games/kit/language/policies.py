"""Reads a standing order as people say it: "my standing posture is entrenched"."""

import re

from games.kit.errors import is_allowed
from games.kit.language import english
from games.kit.language.context import Context
from games.kit.syntax import grammar

STANDING = re.compile(
    r"\bstanding (?:orders?|instructions?)\b|^(?:my|our) (?:standing|default) \w+ is\b|^(?:by default|from now on)\b|"
    r"\b(?:if|when|whenever) (?:(?:they are|i am|we are|i'm) )?attacked\b"
)
"""A sentence with this is meant for every time that the question comes up."""
_IDLE = english.FILLERS | {
    "standing", "order", "orders", "instruction", "instructions", "default", "by", "from", "on", "if", "when",
    "whenever", "attacked", "use", "uses", "adopt", "adopts", "units", "everyone", "always", "to", "set", "in",
    "defense", "defence", "defend", "defends", "with",
}  # fmt: skip


def policy_in(text: str, context: Context) -> str | None:
    """Return the one standing order whose kind and choice are all that the sentence says."""
    if not STANDING.search(text):
        return None
    words = [word for word in re.findall(r"[\w'/-]+", text) if word not in _IDLE]
    lines = {
        f"standing {kind} {' '.join(word for word in words if word != kind)}"
        for kind, policy in context.language.policies.items()
        if grammar(policy).keywords.intersection(words) - {kind}
    }
    fits = [
        line
        for line in lines
        if set(words) <= _keywords(line, context) and is_allowed(context.language.statement, line)
    ]
    return fits[0] if len(fits) == 1 else None


def _keywords(line: str, context: Context) -> frozenset[str]:
    return grammar(context.language.policies[line.split()[1]]).keywords
