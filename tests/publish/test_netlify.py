"""`publish netlify`, against a stand-in for Netlify's CLI."""

import os

import pytest

from agentsite.publish.targets import netlify
from tests.support.publishing import posix_only, run, stand_in_program, write_two_projects
from tests.support.site_text import find_text

pytestmark = posix_only

PUBLISH = ("publish", "netlify", "--yes", "--project", "shop")
TOKEN = "a-token-with-no-known-shape"
NETLIFY = f"""
import argparse, json, os, shutil, sys
assert not any("{TOKEN}" in argument for argument in sys.argv)
parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("command", choices=["deploy", "sites:list"])
for flag in ("--json", "--prod", "--no-build"):
    parser.add_argument(flag, action="store_true")
parser.add_argument("--dir")
parser.add_argument("--site")
given, token = parser.parse_args(), os.environ.get("NETLIFY_AUTH_TOKEN")
if token != "{TOKEN}":
    sys.exit("Error: Authentication required. NETLIFY_AUTH_TOKEN is not set")
site = dict(id="3970e0fe", name="notes", ssl_url="https://notes.netlify.app")
if given.command == "sites:list":
    print(json.dumps([site], indent=2))
elif os.environ.get("LOCKED"):
    sys.exit(f'\\x1b[31mError:\\x1b[0m Deployments are "locked" (token {{token}})')
else:
    assert given.json and given.prod and given.no_build and given.site in (site["id"], site["name"])
    assert not os.path.exists("netlify/functions"), "it would deploy those too"
    shutil.copytree(given.dir, os.path.expanduser("~/deployed"), dirs_exist_ok=True)
    print(json.dumps(dict(site_id=site["id"], url=site["ssl_url"]), indent=2))
"""


@pytest.fixture
def env(home, tmp_path):
    write_two_projects(home)
    (home.work / "netlify" / "functions").mkdir(parents=True)
    program = stand_in_program(tmp_path / "bin", "netlify", NETLIFY)
    return program | {"NETLIFY_AUTH_TOKEN": TOKEN, "NETLIFY_SITE_ID": "notes"}


def test_it_deploys_with_headers(home, env):
    said = run(home, *PUBLISH, env=env)
    assert "notes, at https://notes.netlify.app" in said
    assert "Deployed to https://notes.netlify.app" in said
    assert find_text(home / "deployed", ["zeppelin", "quokkas"]).keys() == {"zeppelin"}
    headers = home / "deployed" / "_headers"
    assert (
        headers.read_text().startswith("/*\n  ") and "X-Robots-Tag: noindex" in headers.read_text()
    )
    assert os.listdir(home.work) == ["netlify"]
    home.configure("publish.indexable = true")
    run(home, *PUBLISH, env=env)
    assert "noindex" not in headers.read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"NETLIFY_SITE_ID": None}, "Give the name or ID"),
        ({"NETLIFY_SITE_ID": "x & y"}, "Give the name or ID"),
        ({"NETLIFY_SITE_ID": "other"}, "has no site other"),
        ({"NETLIFY_AUTH_TOKEN": None}, "Authentication required"),
        ({"LOCKED": "1"}, 'Error: Deployments are "locked"'),
        ({"PATH": "/nowhere"}, "npm install -g netlify-cli"),
    ],
)
def test_errors_are_explained(home, env, change, message):
    said = run(home, *PUBLISH, env=env | change, fails=True)
    assert message in said and TOKEN not in said
    assert not (home / "deployed").exists()


@pytest.mark.parametrize(("limit", "value"), [("FILE_LIMIT", 50_000), ("FOLDER_LIMIT", 3)])
def test_limits_are_checked_first(home, env, monkeypatch, limit, value):
    monkeypatch.setattr(netlify, limit, value)
    assert "Netlify takes" in run(home, *PUBLISH, env=env, fails=True)
    assert not (home / "deployed").exists()
