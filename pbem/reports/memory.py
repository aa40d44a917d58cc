"""Lets one piece of work at a time hold much memory, and gives that memory back to the system afterwards."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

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
        try:
            yield
        finally:
            if _glibc:
                _glibc.malloc_trim(0)
