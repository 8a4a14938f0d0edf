"""Keeps every test away from this machine's own logs, and provides the shared sites."""

import os
import subprocess
import sys
import tempfile
import time

import pytest
from hypothesis import settings

from tests.support.cli import KEPT_VARIABLES, ROOT, Home
from tests.support.sites import InProcess

pytest_plugins = ["tests.support.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = ROOT.parent / "shared"
# For installers only, which need their settings. agentsite itself never runs with it.
OUTER_ENVIRONMENT = dict(os.environ)
_scratch_home = tempfile.TemporaryDirectory(prefix="agentsite-tests-")


def pytest_collection():
    """Before any test is loaded, clear the environment and move home to an empty folder."""
    kept = {*KEPT_VARIABLES, "CI", "TERM", "COLUMNS", "NO_COLOR"}
    for name in list(os.environ):
        if name.upper() not in kept and not name.startswith(("PYTEST_", "PLAYWRIGHT_")):
            del os.environ[name]
    os.environ.update(Home(_scratch_home.name).environment())
    if hasattr(time, "tzset"):
        time.tzset()  # some logs hold local times


@pytest.fixture(scope="session", autouse=True)
def _isolated():
    assert os.path.samefile(os.path.expanduser("~"), _scratch_home.name)


def pytest_collection_modifyitems(items):
    """A browser on a busy machine can miss a deadline. Each retry is listed in the summary."""
    for item in items:
        if "browser" in item.fixturenames or "firefox" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


def pytest_unconfigure():
    _scratch_home.cleanup()


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def agentsite(home):
    """Runs the real command in `home`."""
    return home.run


@pytest.fixture
def library(home, monkeypatch):
    """Measures and builds `home` in this process, which is quicker than the command."""
    for name, value in home.environment().items():
        monkeypatch.setenv(name, value)
    return InProcess(home)


@pytest.fixture(scope="session")
def corpus_home(tmp_path_factory):
    """A home that holds the public corpus of logs."""
    tool = SHARED / "tools" / "corpus.py"
    if not tool.is_file():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no corpus in ../shared")
    folder = tmp_path_factory.mktemp("corpus") / "home"
    subprocess.run([sys.executable, tool, folder], check=True, capture_output=True)
    return Home(folder)


@pytest.fixture(scope="session")
def corpus_site(corpus_home):
    corpus_home.run("build", "-o", corpus_home.site)
    return corpus_home.site


@pytest.fixture(scope="session")
def demo_site(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("demo"))
    home.run("build", "--demo", "--strict", "-o", home.site)
    return home.site
