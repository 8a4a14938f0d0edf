"""The package works away from its checkout. These need the package index, so CI asks for them."""

import json
import os
import subprocess
import sys

import pytest

from tests.conftest import OUTER_ENVIRONMENT
from tests.support.cli import ROOT
from tests.support.logs import ClaudeLog, CodexLog

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="downloads packages; set CI=true")
BIN = "Scripts" if sys.platform == "win32" else "bin"


def run(*command, env=OUTER_ENVIRONMENT, **options):
    result = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    """`build` makes the source distribution, and then the wheel from that."""
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_does_the_main_job(home, tmp_path, package):
    uv, environment = [sys.executable, "-m", "uv"], tmp_path / "venv"
    run(*uv, "venv", "--python", sys.executable, environment)
    run(*uv, "pip", "install", "--python", environment, package(tmp_path / "dist"))

    def agentsite(*arguments):
        return run(
            environment / BIN / "agentsite", *arguments, env=home.environment(), cwd=home.work
        )

    assert "demo" in agentsite("build", "--strict")
    ClaudeLog().turn("Go").write(home), CodexLog().turn("Go").write(home)
    agentsite("build", "--strict")
    rows = json.loads(agentsite("list", "--json"))
    assert [(home.site / row["page"]).is_file() for row in rows] == [True, True]
    assert (home.site / "assets" / "pagefind.js").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="the README's command is for a POSIX shell")
def test_the_readmes_first_command_builds_a_site(home):
    """Its second command is what .ci/run runs."""
    run("git", "clone", "-q", ROOT, clone := home.work / "clone")
    command = (clone / "README.md").read_text(encoding="utf-8").split("```sh\n")[1].split("\n")[0]
    installer = {
        name: value for name, value in OUTER_ENVIRONMENT.items() if name.startswith("PIP_")
    }
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = home.environment() | installer | {"BROWSER": "true", "PATH": path}
    assert "demo" in run("sh", "-c", command, env=environment, cwd=clone)
    assert (clone / "site" / "index.html").is_file()
