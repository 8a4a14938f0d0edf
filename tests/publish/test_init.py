"""The files that `init` writes."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
import tomllib
from datetime import time
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest

from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.publish.nightly import installation, schedules
from agentsite.publish.nightly.installation import Installation, find_installation
from agentsite.publish.nightly.workflow import render_workflow
from tests.support.cli import ROOT
from tests.support.publishing import posix_only, run

AWKWARD = """it's "a" $HOME `x` 100% <b> & c\\ ; é\\"""
JOB = schedules.Job(
    "agentsite-x", ["/my tools/python", AWKWARD], Path("/h"), {"A": AWKWARD}, time(4, 5)
)


def test_the_settings_file_changes_nothing_and_explains_every_setting(home):
    run(home, "init", "-o", "agentsite.toml")
    text = (home.work / "agentsite.toml").read_text()
    assert tomllib.loads(text) == {}
    examples = tomllib.loads(re.sub(r"(?m)^# ", "", text))
    msgspec.convert(examples, Settings)
    assert set(examples) == set(Settings.__struct_fields__)


def test_the_users_settings_are_not_replaced_unasked(home):
    home.configure('title = "Mine"')
    assert "--force replaces it" in run(home, "init", fails=True)
    assert "agentsite.toml" in run(home, "init", "--force")


@posix_only
def test_a_schedule_finds_the_same_logs_and_holds_no_secret(home):
    env = {
        "CODEX_HOME": str(home / "codex"),
        "GH_TOKEN": "private",
        "AGENTSITE_PASSWORD": "private",
    }
    said = run(home, "init", "schedule", "--scheduler", "systemd", "--at", "23:45", env=env)
    assert "systemctl --user enable --now agentsite-build.timer" in said
    units = home / ".config/systemd/user"
    assert sorted(os.listdir(units)) == ["agentsite-build.service", "agentsite-build.timer"]
    service = (units / "agentsite-build.service").read_text()
    assert f'"CODEX_HOME={home / "codex"}"' in service and "private" not in service
    assert f'"{sys.executable}" "-P" "-m" "agentsite" "build" "--output={home.site}"' in service
    assert "OnCalendar=*-*-* 23:45:00" in (units / "agentsite-build.timer").read_text()
    assert "control character" in run(home, "init", "schedule", "-o", "a\nb", fails=True)


def test_systemd_units_are_quoted(tmp_path):
    for path, data in schedules.systemd(JOB).files.items():
        (tmp_path / path.name).write_bytes(data)
    service = (tmp_path / "agentsite-x.service").read_text(encoding="utf-8")
    assert r'''"/my tools/python" "it's \"a\" $$HOME `x` 100%% <b> & c\\ ; é\\"''' in service
    assert r'''Environment="A=it's \"a\" $HOME `x` 100%% <b> & c\\ ; é\\"''' in service
    if shutil.which("systemd-analyze"):
        command = ["systemd-analyze", "verify", *tmp_path.iterdir()]
        checked = subprocess.run(command, capture_output=True, text=True)
        assert "agentsite-x" not in checked.stderr + checked.stdout


def test_a_launchd_agent_is_quoted_and_not_yet_where_launchd_loads_it():
    ((path, data),) = schedules.launchd(JOB).files.items()
    agent = plistlib.loads(data)
    assert (agent["ProgramArguments"], agent["EnvironmentVariables"]) == (
        JOB.command,
        {"A": AWKWARD},
    )
    assert agent["StartCalendarInterval"] == {"Hour": 4, "Minute": 5}
    assert "LaunchAgents" not in path.parts


def test_a_windows_task_is_quoted():
    (data,) = schedules.task_scheduler(JOB).files.values()
    task = ElementTree.fromstring(data)
    assert task.findtext(".//{*}Command") == '"/my tools/python"'
    assert task.findtext(".//{*}Arguments") == r'''"it's \"a\" $HOME `x` 100% <b> & c\ ; é\\"'''
    assert task.findtext(".//{*}StartBoundary").endswith("T04:05:00")
    with pytest.raises(AgentsiteError, match="%TEMP% as a variable"):
        schedules.task_scheduler(schedules.Job("x", ["python", "%TEMP%"], Path(), {}, time()))


@pytest.mark.parametrize("public", [False, True])
def test_the_workflow_passes_actionlint(tmp_path, public):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    workflow = render_workflow(Installation(f"./{AWKWARD}", {}), "main", "Asia/Tokyo", public)
    (path := tmp_path / "agentsite.yml").write_bytes(workflow)
    checked = subprocess.run(["actionlint", path], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


def test_the_workflow_has_least_permissions_and_pinned_actions():
    workflow = render_workflow(Installation("./x", {}), "main", "UTC", public=False).decode()
    assert "\npermissions: {}\n" in workflow and "persist-credentials: false" in workflow
    granted = re.findall(r"([\w-]+): (read|write)", workflow)
    assert granted == [("contents", "read"), ("pages", "write"), ("id-token", "write")]
    assert all(re.search(r"@[0-9a-f]{40} ", use) for use in re.findall("uses: .*", workflow))
    with pytest.raises(AgentsiteError):
        render_workflow(Installation("./${{ secrets.X }}", {}), "main", "UTC", public=False)


@pytest.mark.parametrize(
    ("given", "requirement"),
    [
        ("https://example.com/o/agentsite", "git+https://example.com/o/agentsite"),
        ("git+https://example.com/o/agentsite@v1", "git+https://example.com/o/agentsite@v1"),
        ("https://example.com/agentsite-1.whl", "https://example.com/agentsite-1.whl"),
        ("agentsite", None),
        ("agentsite==1.0", None),
        ("git@example.com:o/agentsite", None),
        ("http://example.com/o/agentsite", None),
        ("https://me:hunter22@example.com/o/agentsite", None),
    ],
)
def test_agentsite_is_never_installed_by_name(tmp_path, monkeypatch, given, requirement):
    monkeypatch.chdir(tmp_path)
    if requirement:
        assert find_installation(given, tmp_path) == (requirement, {})
    else:
        with pytest.raises(AgentsiteError, match="--install-from") as caught:
            find_installation(given, tmp_path)
        assert "hunter22" not in str(caught.value)


def test_the_installations_own_origin_is_used(tmp_path, monkeypatch):
    found = installation.metadata.PathDistribution(tmp_path)
    monkeypatch.setattr(installation.metadata, "distribution", lambda name: found)
    with pytest.raises(AgentsiteError, match="does not say where it came from"):
        find_installation(None, tmp_path)
    record = tmp_path / "direct_url.json"
    record.write_text('{"url": "https://example.com/a.git", "vcs_info": {"commit_id": "c0ffee"}}')
    assert find_installation(None, tmp_path).requirement == "git+https://example.com/a.git@c0ffee"
    record.write_text(f'{{"url": "{ROOT.as_uri()}", "dir_info": {{}}}}')
    requirement, copies = find_installation(None, tmp_path)
    assert requirement == "./.github/agentsite"
    assert copies[Path(".github/agentsite/pyproject.toml")] == ROOT / "pyproject.toml"
    assert not any("__pycache__" in path.parts or "tests" in path.parts for path in copies)
