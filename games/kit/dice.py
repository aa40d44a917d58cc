"""Dice that are read otherwise than from 1 up, and drawing lots."""

from games.kit.flow import Flow, roll
from games.kit.sides import ALL, Audience


def d10(why: str, audience: Audience = ALL) -> Flow[int]:
    """Roll a ten-sided die that reads from 0 to 9. The record has a 0 as face 10."""
    return (yield from roll(10, why, audience)) % 10


def pick(count: int, why: str, audience: Audience = ALL) -> Flow[int]:
    """Draw an index below `count`, rolling only if there is a choice. The die's faces tell its audience the count."""
    return 0 if count == 1 else (yield from roll(count, why, audience)) - 1
