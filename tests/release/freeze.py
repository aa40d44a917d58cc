"""Stores what a release must be held to from then on: python -m tests.release.freeze VERSION

A stored folder is never changed. Its keys and tokens were made for it, and open nothing else.
"""

import gzip
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django

STORED = Path(__file__).with_name("stored")

if __name__ == "__main__":
    folder = STORED / sys.argv[1]
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("PBEM_")]:
            del os.environ[name]
        os.environ |= {"PBEM_HOME": home, "PBEM_ADDRESS": "referee@example.org"}
        os.environ["DJANGO_SETTINGS_MODULE"] = "pbem.settings"
        django.setup()

        from django.core.management import call_command

        from pbem.commands import prepare_database
        from pbem.hosting.backups import back_up
        from pbem.hosting.recovery_kit import current_kit
        from tests.release import interface, stored_site

        prepare_database()
        (folder / "site.json").write_text(json.dumps(stored_site.fill(folder), indent=1) + "\n")
        back_up(Path(home, "copy"))
        (folder / "site.sqlite3.gz").write_bytes(gzip.compress(Path(home, "copy").read_bytes(), mtime=0))
        (folder / "kit.txt").write_text(current_kit().text())
        (folder / "interface.txt").write_text("".join(f"{line}\n" for line in sorted(interface.promises())))
        (folder / "examples.json").write_text(json.dumps(interface.examples(), indent=0) + "\n")
        (folder / "snippets.json").write_text(json.dumps(interface.snippets(), indent=0) + "\n")
        example = interface.ROOT / "examples" / "ambush" / "ambush"
        shutil.copytree(example, folder / "stored_ambush", ignore=shutil.ignore_patterns("__pycache__"))
        call_command("spectacular", format="openapi-json", file=folder / "openapi.json")
