"""The product's settings in a scratch home. PBEM_TEST_DATABASE_URL runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from pbem.environment import generated_key

_database = os.environ.get("PBEM_TEST_DATABASE_URL", "")
for _name in [name for name in os.environ if name.startswith("PBEM_") and not name.startswith("PBEM_TEST_")]:
    del os.environ[_name]
_home = tempfile.mkdtemp(prefix="pbem-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ |= {"PBEM_HOME": _home, "PBEM_ADDRESS": "referee@example.org", "PBEM_DATABASE_URL": _database}
# Made now, since the site would first ask the database, which not every test may do.
generated_key(Path(_home, "keys", "site.key"))

from pbem.settings import *  # noqa: E402, F403

PBEM_CHAIN_LENGTH = 2048
if not _database:
    # A file, since tests with threads need the locking that an in-memory database lacks.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_home, "test.sqlite3")}  # noqa: F405
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"  # noqa: F405
