"""A host's own folder, used through the `pbem` command as a host would."""

import json
import subprocess

from tests.servers import PBEM, host_environment


class Site:
    def __init__(self, home, pbem=PBEM, **settings):
        self.home, self.pbem, self.env = home, pbem, host_environment(home, **settings)

    def run(self, *words, status=0):
        done = subprocess.run([self.pbem, *map(str, words)], env=self.env, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    def python(self, code):
        """Runs code in the site, with the tests' helpers, and gives the JSON that it prints."""
        helpers = "import json\nfrom tests.matches.playing import *\n"
        return json.loads(self.run("shell", "-v", "0", "-c", f"import sys; sys.path.insert(0, '')\n{helpers}{code}"))
