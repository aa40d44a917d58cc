"""Runs the benchmarks: python -m benchmarks [PART ...]"""

import os
import sys
import tempfile
from importlib import import_module

import django

from benchmarks.measuring import apart

PARTS = ("options", "rules", "browser", "growth", "campaigns", "stacks", "load", "fairness", "reports", "terrain")


def run_part(part: str) -> list[bool]:
    """Run a part on an empty site, print its results, and return whether each target holds."""
    targets = []
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"PBEM_HOME": home, "DJANGO_SETTINGS_MODULE": "pbem.settings"}
        django.setup()
        for result in import_module(f"benchmarks.{part}").run():
            print(result, flush=True)
            targets += [result.holds] * result.has_target
    return targets


def main() -> int:
    if set(sys.argv[1:]) - set(PARTS):
        print(f"The parts are {', '.join(PARTS)}.", file=sys.stderr)
        return 2
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        del os.environ[name]
    targets = [holds for part in sys.argv[1:] or PARTS for holds in apart(run_part, part)]
    print(f"{sum(targets)} of {len(targets)} targets hold")
    return 0 if all(targets) else 1


sys.exit(main())
