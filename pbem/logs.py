"""Logs hold identifiers only. An exception's message may quote a secret, so it is left out."""

import logging
import traceback
from typing import Any

from pbem.environment import setting


def without_message(error: BaseException) -> str:
    """Return an exception's traceback and type, without its message."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}{type(error).__name__}"


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        if ei[1] is None or setting("PBEM_LOG_LEVEL").upper() == "DEBUG":
            return super().formatException(ei)
        return without_message(ei[1])
