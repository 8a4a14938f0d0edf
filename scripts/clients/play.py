"""Plays the story with one client, in a home folder of its own."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template
from typing import Any

from agentsite.model import Session
from agentsite.readers import all_readers
from scripts.clients.clients import Client
from scripts.clients.server import ModelServer
from scripts.clients.story import APP, TURNS, answers
from tests.support.sessions import read_sessions

_TIMEOUT_SECONDS = 180


class PlayError(Exception):
    pass


class Play:
    def __init__(self, client: Client, scratch: Path, server: ModelServer) -> None:
        self.client = client
        self.home = scratch / "homes" / client.agent
        self.project = self.home / "demo"
        self.exports = self.home / "exports"
        self.installed = scratch / "clients" / client.agent
        self.server = server
        self._program = min(self.installed.glob(client.program), default=None)
        self._values = {"URL": server.url, "PROJECT": str(self.project)}

    def prepare(self) -> str:
        """Make the home folder and the project, and return the client's version."""
        if not self._program:
            raise PlayError("its program is not installed")
        shutil.rmtree(self.home, ignore_errors=True)
        for name, content in {**self.client.settings, "demo/app.py": APP, "tmp/.keep": ""}.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(self._fill(content))
        author = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
        for arguments in ("init -b main", "add app.py", "commit -m Start"):
            self._execute(["git", *author, *arguments.split()])
        return self._start("--version").strip()

    def run(self) -> None:
        turns = [turn for turn in TURNS if turn.start in self.client.starts]
        tools = json.loads(self._fill(json.dumps(self.client.tools)))
        for turn, given in zip(turns, answers(turns, tools), strict=True):
            self.server.queue.extend(given)
            self._start(self.client.starts[turn.start], turn.prompt)
            if self.server.queue:
                raise PlayError(f"{len(self.server.queue)} answers to {turn.prompt!r} are left")
            if turn.start == "new":
                if not (sessions := self.sessions()):
                    raise PlayError("agentsite finds no session in its logs")
                first = sessions[0]
                self._values |= {"ID": first.id, "RESUME": shlex.join(first.resume[1:])}
        if self.client.export:
            self.exports.mkdir()
            (self.exports / "export.json").write_text(self._start(self.client.export))

    def sessions(self) -> list[Session]:
        """As a build in this home would find them."""
        reader = all_readers()[self.client.agent]
        return read_sessions(*filter(os.path.exists, reader.roots(self.home, {})), self.project)

    def logs(self) -> list[Path]:
        return sorted(path for pattern in self.client.logs for path in self.home.glob(pattern))

    def _fill(self, template: str, **more: Any) -> str:
        return Template(template).safe_substitute(self._values, **more)

    def _start(self, arguments: str, prompt: str = "") -> str:
        words = shlex.split(self._fill(arguments, PROMPT=shlex.quote(prompt)))
        return self._execute([str(self._program), *words])

    def _execute(self, command: list[str]) -> str:
        environment = {
            "PATH": os.pathsep.join([os.environ["PATH"], os.path.dirname(sys.executable)]),
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "TZ": "UTC",
            "BROWSER": "true",
            "DO_NOT_TRACK": "1",
            # Cloud libraries would otherwise look for their provider's metadata service.
            "METADATA_SERVER_DETECTION": "none",
            "AWS_EC2_METADATA_DISABLED": "true",
            "npm_config_offline": "true",
            "HTTPS_PROXY": self.server.url,
            "HTTP_PROXY": self.server.url,
            "NO_PROXY": "127.0.0.1",
        } | {name: self._fill(value) for name, value in self.client.environment.items()}
        try:
            done = subprocess.run(
                command,
                cwd=self.project,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise PlayError(str(error)) from None
        if done.returncode:
            said = (done.stdout + done.stderr)[-2000:]
            raise PlayError(f"{shlex.join(command)} ended with {done.returncode}:\n{said}")
        return done.stdout
