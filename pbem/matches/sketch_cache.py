"""Keep the last few previews of drafts in memory, so that choosing a unit does not run the whole draft again."""

import gc
import threading
from collections import OrderedDict
from functools import lru_cache

from pbem.matches.draft_preview import DraftPreview
from pbem.matches.window import Window

_SKETCHES_KEPT = 16
_sketches: OrderedDict[tuple[str, str, str, str], DraftPreview] = OrderedDict()
_lock = threading.Lock()


@lru_cache(maxsize=64)
def freeze_map(pack: str, scenario: str) -> None:
    """Take a newly loaded map out of the garbage collector's rounds, once. A round over it would hold up a tap."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def sketch_of(window: Window, text: str) -> DraftPreview:
    """Return the position that the window's side would have after these orders."""
    which = (window.match.id, window.match.receipt, window.viewer, text)
    with _lock:
        sketch = _sketches.pop(which, None)
    sketch = sketch or window.sketch(text)
    freeze_map(window.match.pack_id, window.match.scenario)
    with _lock:
        _sketches[which] = sketch
        while len(_sketches) > _SKETCHES_KEPT:
            _sketches.popitem(last=False)
    return sketch
