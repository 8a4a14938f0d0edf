"""A daily job as files for systemd, launchd or Task Scheduler. Nothing here enables one."""

import os
import plistlib
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from agentsite.config import user_file
from agentsite.errors import AgentsiteError
from agentsite.readers import all_readers

_OWN_VARIABLES = ("PATH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_NOTE = "Written by agentsite init."


@dataclass(frozen=True)
class Job:
    # Such as "agentsite-build".
    name: str
    command: list[str]
    folder: Path
    environment: dict[str, str]
    at: time


class Schedule(NamedTuple):
    files: dict[Path, bytes]
    # Commands for the user to run.
    enable: str
    run_now: str
    disable: str

    def steps(self) -> list[tuple[str, str]]:
        return [
            ("Enable the daily job", self.enable),
            ("Run it once now", self.run_now),
            ("To stop it later", self.disable),
        ]


def daily_schedule(
    name: str, arguments: list[str], at: time, scheduler: str | None, config: Path | None
) -> Schedule:
    """It runs this installation, and finds the logs and the archive that this shell does."""
    # With -P, a folder named agentsite in the home folder is not taken for the package.
    command = [sys.executable, "-P", "-m", "agentsite", *arguments]
    command += [f"--config={config.absolute()}"] if config else []
    names = sorted({*_OWN_VARIABLES, *_variables_of_readers()})
    environment = {name: os.environ[name] for name in names if os.environ.get(name)}
    job = Job(f"agentsite-{name}", command, Path.home(), environment, at)
    for text in (*command, str(job.folder), *environment.values()):
        if not text.isprintable():
            raise AgentsiteError(f"A schedule cannot hold {text!r}, which has a control character.")
    usual = {"darwin": "launchd", "win32": "windows"}.get(sys.platform, "systemd")
    writers = {"systemd": systemd, "launchd": launchd, "windows": task_scheduler}
    return writers[scheduler or usual](job)


class _Watched(Mapping[str, str]):
    """The environment, noting which variables are asked for."""

    def __init__(self) -> None:
        self.asked: set[str] = set()

    def __getitem__(self, name: str) -> str:
        self.asked.add(name)
        return os.environ[name]

    def __iter__(self) -> Iterator[str]:
        return iter(os.environ)

    def __len__(self) -> int:
        return len(os.environ)


def _variables_of_readers() -> set[str]:
    environment = _Watched()
    for reader in all_readers().values():
        list(reader.roots(Path.home(), environment))
    return environment.asked


def systemd(job: Job) -> Schedule:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'(["\\])', r"\\\1", text).replace("%", "%%") + '"'

    # systemd expands variables in arguments, and refuses quotes in the program's own path.
    words = [quoted(word).replace("$", "$$") for word in job.command]
    service = [
        f"# {_NOTE}",
        "[Unit]",
        f"Description={job.name}",
        "StartLimitIntervalSec=6h",
        "StartLimitBurst=4",
        "",
        "[Service]",
        "Type=oneshot",
        "WorkingDirectory=~",
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in job.environment.items()),
        f"ExecStart=/usr/bin/env {' '.join(words)}",
        "Nice=10",
        "# After sleep, the network may not be up yet.",
        "Restart=on-failure",
        "RestartSec=15min",
    ]
    timer = [
        f"# {_NOTE}",
        "[Unit]",
        f"Description={job.name}, daily",
        "",
        "[Timer]",
        f"OnCalendar=*-*-* {job.at:%H:%M}:00",
        "# Make up for a run that was missed while the machine was off.",
        "Persistent=true",
        "",
        "[Install]",
        "WantedBy=timers.target",
    ]
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")
    units = {f"{job.name}.service": service, f"{job.name}.timer": timer}
    return Schedule(
        {folder / name: "\n".join([*lines, ""]).encode() for name, lines in units.items()},
        f"systemctl --user daemon-reload && systemctl --user enable --now {job.name}.timer",
        f"systemctl --user start {job.name}.service; journalctl --user -e -u {job.name}.service",
        f"systemctl --user disable --now {job.name}.timer",
    )


def launchd(job: Job) -> Schedule:
    label = f"local.{job.name}"
    log = str(Path.home() / "Library" / "Logs" / f"{job.name}.log")
    agent = {
        "Label": label,
        "ProgramArguments": job.command,
        "WorkingDirectory": str(job.folder),
        "EnvironmentVariables": job.environment,
        "StartCalendarInterval": {"Hour": job.at.hour, "Minute": job.at.minute},
        "StandardOutPath": log,
        "StandardErrorPath": log,
        "ProcessType": "Background",
    }
    # launchd loads all of ~/Library/LaunchAgents at login, so a file there is already enabled.
    path = user_file().with_name(f"{label}.plist")
    agents = Path.home() / "Library" / "LaunchAgents"
    written, folder, installed = (shlex.quote(str(p)) for p in (path, agents, agents / path.name))
    return Schedule(
        {path: plistlib.dumps(agent)},
        f"mkdir -p {folder} && cp {written} {folder} && "
        f"launchctl bootstrap gui/$(id -u) {installed}",
        f"launchctl kickstart gui/$(id -u)/{label}; tail -f {shlex.quote(log)}",
        f"launchctl bootout gui/$(id -u)/{label}; rm {installed}",
    )


_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{note}</Description></RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2020-01-01T{at:%H:%M}:00</StartBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
      <WorkingDirectory>{folder}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"""


def task_scheduler(job: Job) -> Schedule:
    """A task has no environment of its own. It gets the user's, as set in Windows."""
    program, arguments = f'"{job.command[0]}"', subprocess.list2cmdline(job.command[1:])
    for text in (program, arguments, str(job.folder)):
        if variable := re.search("%[^%]+%", text):
            raise AgentsiteError(f"Task Scheduler would read {variable[0]} as a variable.")
    task = _TASK.format(
        note=_NOTE,
        at=job.at,
        program=escape(program),
        arguments=escape(arguments),
        folder=escape(str(job.folder)),
    )
    path = user_file().with_name(f"{job.name}.xml")
    return Schedule(
        {path: task.replace("\n", "\r\n").encode("utf-16")},
        f'schtasks /Create /F /TN {job.name} /XML "{path}"',
        f"schtasks /Run /TN {job.name}",
        f"schtasks /Delete /TN {job.name}",
    )
