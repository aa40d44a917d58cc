"""Writes the file that starts the site with the computer, on Linux, macOS and Windows."""

import plistlib
from pathlib import Path

from pbem.environment import write_private

_UNIT = """\
[Unit]
Description=pbem referee

[Service]
Environment="PBEM_HOME={home}"
ExecStart="{program}" serve
Restart=always
RestartSec=10
UMask=0077

[Install]
WantedBy=default.target
"""


def write_startup_file(platform: str, home: Path, program: Path) -> list[str]:
    """Write the start-up file into the home folder, and give the commands that install it."""
    if platform == "win32":
        script = home / "pbem-serve.cmd"
        write_private(script, f'@chcp 65001 >nul\r\n@set "PBEM_HOME={home}"\r\n"{program}" serve\r\n'.encode())
        return [f'copy "{script}" "%APPDATA%\\Microsoft\\Windows\\Start Menu\\Programs\\Startup"']
    if platform == "darwin":
        agent = home / "pbem.plist"
        job = {"Label": "pbem", "ProgramArguments": [str(program), "serve"], "KeepAlive": True, "Umask": 0o077}
        write_private(agent, plistlib.dumps(job | {"EnvironmentVariables": {"PBEM_HOME": str(home)}}))
        return [f'cp "{agent}" ~/Library/LaunchAgents/', "launchctl load ~/Library/LaunchAgents/pbem.plist"]
    unit = home / "pbem.service"
    write_private(unit, _UNIT.format(home=home, program=program).replace("%", "%%").encode())
    return [f'systemctl --user enable --now "{unit}"', "loginctl enable-linger"]
