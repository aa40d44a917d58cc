"""Lets one piece of work at a time hold much memory, and gives that memory back to the system afterwards."""

import ctypes
import gc
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from games.kit.pack_cache import forget_large_packs

_M_MMAP_THRESHOLD, _LARGE_BYTES = -3, 256 << 10
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_lock = threading.Lock()


@contextmanager
def much_memory() -> Iterator[None]:
    """Wait for any other such work of this process, such as reading an upload or decoding a scan."""
    with _lock:
        if _glibc:
            # Left to itself, glibc keeps large freed blocks in a pool for each thread, and the pools add up.
            _glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        _give_back()
        try:
            yield
        finally:
            _give_back()


def _give_back() -> None:
    if forget_large_packs():
        # A game's components may refer to each other, and may have been frozen along with a map.
        was_frozen = gc.get_freeze_count()
        gc.unfreeze()
        gc.collect()
        if was_frozen:
            gc.freeze()
    if _glibc:
        _glibc.malloc_trim(0)
