"""Runs the `pbem` command, which is also `manage.py`."""

import io
import os
import sys
from importlib.metadata import version

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pbem.settings")
    django.setup()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names such as Bodø must not crash a pipe on Windows.
        sys.stdout.reconfigure(errors="backslashreplace")
    name = "".join(sys.argv[1:2])
    if name in get_commands() or (name == "help" and sys.argv[2:]):
        execute_from_command_line(["pbem", *sys.argv[1:]])
    elif name == "--version":
        print(version("pbem"))
    elif name in ("help", "-h", "--help"):
        print(_overview())
    else:
        print(f'pbem: there is no command "{name}"\n\n{_overview()}' if name else _overview(), file=sys.stderr)
        sys.exit(2)


def _overview() -> str:
    ours = sorted((name, app) for name, app in get_commands().items() if app.startswith("pbem."))
    lines = (f"  {name:<12}{load_command_class(app, name).help}" for name, app in ours)
    return "\n".join(["usage: pbem COMMAND [--help]", "", *lines])
