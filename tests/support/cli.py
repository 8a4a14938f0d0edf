"""Runs the real command, with a scratch home folder and a cleared environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINDOWS = sys.platform == "win32"
KEPT_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP", "TMPDIR")


class Home:
    """A user's home. Commands run in its `work` folder, so the site is `work/site`."""

    def __init__(self, path):
        self.path = Path(path)
        self.work = self.path / "work"
        self.site = self.work / "site"
        self.data = self.path / "data" / "agentsite"
        self.archive = self.data / "archive"
        self.cache = self.data / "Cache" if WINDOWS else self.path / "cache" / "agentsite"
        self.temporary = self.path / "tmp"
        for folder in (self.work, self.temporary):
            folder.mkdir(parents=True, exist_ok=True)

    def __fspath__(self):
        return str(self.path)

    def __truediv__(self, name):
        return self.path / name

    def environment(self):
        kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        folders = {"XDG_DATA_HOME": "data", "XDG_CACHE_HOME": "cache", "XDG_CONFIG_HOME": ".config"}
        folders |= {"APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}
        folders |= {"WIN_PD_OVERRIDE_LOCAL_APPDATA": "data", "HOME": "", "USERPROFILE": ""}
        return kept | {name: str(self.path / sub) for name, sub in folders.items()} | {"TZ": "UTC"}

    def configure(self, toml):
        """Write the user's settings file."""
        folder = self.data if WINDOWS else self.path / ".config" / "agentsite"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "agentsite.toml").write_text(toml, encoding="utf-8")

    def start(self, *arguments, env=None, **options):
        options = {
            "cwd": self.work,
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
        } | options
        command = [sys.executable, "-X", "utf8", "-m", "agentsite", *map(str, arguments)]
        own_temporary = {"TMPDIR": str(self.temporary)}
        return subprocess.Popen(
            command, env=self.environment() | own_temporary | (env or {}), **options
        )

    def run(self, *arguments, fails=False, input="", **options):
        """Fails the test on a traceback, or if the command's success is not as expected."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(input, timeout=300)
            finally:
                process.kill()
        assert "Traceback" not in stderr, stderr
        assert (process.returncode != 0) == fails, stdout + stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def sessions(self, *arguments, **options):
        return json.loads(self.run("list", "--json", *arguments, **options).stdout)
