"""`publish gist`, against stand-ins for GitHub's API, `gh` and a gist viewer."""

import base64
import json
import random

import pytest
from playwright.sync_api import expect

from agentsite.publish.targets import gist
from tests.support.logs import ClaudeLog
from tests.support.publishing import (
    PASSWORD,
    TOKEN,
    posix_only,
    run,
    stand_in_program,
    stand_in_server,
    write_two_projects,
)

PUBLISH = ("publish", "gist", "--yes", "--project", "shop")
ID = "aa5a315d61ae9438b18d"
ADDRESS = f"https://gist.github.com/octo/{ID}"
MEGABYTE = 2**20
VIEWER = b"""<!doctype html><link rel=icon href=data:,><p>Loading</p><script>
(async () => {
  const [id, name] = location.search.slice(1).split("/");
  const file = (await (await fetch(`/gists/${id}`)).json()).files[name];
  document.write(file.truncated ? await (await fetch(file.raw_url)).text() : file.content);
})();
</script>"""
GH = """
import json, os, sys
if not os.path.exists(os.path.expanduser("~/logged-in")):
    print("To get started with GitHub CLI, please run:  gh auth login", file=sys.stderr)
    sys.exit(4)
record = {"arguments": sys.argv[1:], "file": open(sys.argv[-1]).read(), "env": dict(os.environ)}
json.dump(record, open(os.path.expanduser("~/gh.json"), "w"))
print("- Creating gist index.html", file=sys.stderr)
print("%s")
"""


class GitHub:
    def __init__(self):
        self.gists, self.refusal, self.paths = [], None, []

    def __call__(self, request, body):
        self.paths.append(request.path)
        if request.command == "POST":
            status, answer = self.refusal or self._create(request, json.loads(body))
            return status, {"Location": "/elsewhere"}, json.dumps(answer).encode()
        if request.path.startswith("/?"):
            return 200, {"Content-Type": "text/html"}, VIEWER
        whole = self.gists[-1]["files"]["index.html"]["content"]
        if request.path == "/raw":
            return 200, {"Content-Type": "text/plain; charset=utf-8"}, whole.encode()
        file = {"content": whole[:MEGABYTE], "truncated": len(whole) > MEGABYTE, "raw_url": "/raw"}
        return 200, {}, json.dumps({"files": {"index.html": file}}).encode()

    def _create(self, request, given):
        if not request.headers["User-Agent"] or request.path != "/gists":
            return 403, {"message": "Forbidden"}
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        self.gists.append(given)
        return 201, {"id": ID, "html_url": ADDRESS}


@pytest.fixture
def github(home):
    write_two_projects(home)
    with stand_in_server(service := GitHub()) as service.address:
        service.env = {"GITHUB_API_URL": service.address, "GH_TOKEN": TOKEN}
        yield service


def test_a_secret_gist_is_made_with_a_token(home, github):
    run(home, *PUBLISH, "--dry-run", env=github.env)
    assert github.paths == []
    said = run(home, *PUBLISH, env=github.env)
    assert f"Gist: {ADDRESS}\nView: https://gisthost.github.io/?{ID}/index.html\n" in said
    assert "unlisted and not private" in said and TOKEN not in said
    run(home, *PUBLISH, "--public", env=github.env)
    assert [(each["public"], each["description"]) for each in github.gists] == [
        (False, "Fix the zeppelin checkout"),
        (True, "Fix the zeppelin checkout"),
    ]


@pytest.mark.parametrize("encrypt", [False, True])
def test_a_file_over_a_megabyte_works_in_a_viewer(home, github, page, encrypt):
    noise = base64.encodebytes(random.Random(1).randbytes(800_000)).decode()
    log = ClaudeLog("big", cwd="/work/big").turn("Fix the zeppelin").shell("make", "é was built")
    log.shell("cat noise", noise).write(home)
    options = ["--project", "big", "--yes", *["--encrypt"] * encrypt]
    run(home, "publish", "gist", *options, env=github.env | {"AGENTSITE_PASSWORD": PASSWORD})
    assert ("zeppelin" in json.dumps(github.gists)) != encrypt
    page.goto(f"{github.address}/?{ID}/index.html#s2", wait_until="commit")
    if encrypt:
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Unlock").click()
    expect(page.locator("#s2")).to_contain_text("é was built")
    expect(page.locator("#s2")).to_have_attribute("open", "")
    assert "/raw" in github.paths


@pytest.mark.parametrize(
    ("status", "message", "advice"),
    [
        (401, f"Bad credentials: {TOKEN}", "wrong or has expired"),
        (403, "API rate limit exceeded", "Try again later"),
        (404, "Not Found", "`gist` scope"),
        (422, "Validation Failed", "Validation Failed"),
        (302, "Found", "HTTP 302"),
    ],
)
def test_refusals_are_explained(home, github, status, message, advice):
    github.refusal = status, {"message": message}
    said = run(home, *PUBLISH, env=github.env, fails=True)
    assert advice in said and TOKEN not in said
    assert github.paths == ["/gists"]


def test_a_server_that_is_gone_is_reported(home, github):
    with stand_in_server(github) as address:
        pass
    assert "Got no answer" in run(
        home, *PUBLISH, env=github.env | {"GITHUB_API_URL": address}, fails=True
    )


def test_a_token_is_sent_only_when_it_is_safe(home, github):
    unsafe = {"GITHUB_API_URL": github.address.replace("http", "ftp")}
    assert "must start with https" in run(home, *PUBLISH, env=github.env | unsafe, fails=True)
    said = run(home, *PUBLISH, env=github.env | {"GH_TOKEN": f"{TOKEN}\nx"}, fails=True)
    assert "no token has" in said and TOKEN not in said


def test_a_file_over_the_limit_is_refused_with_advice(home, github, monkeypatch):
    monkeypatch.setattr(gist, "FILE_LIMIT", 50_000)
    said = run(home, *PUBLISH, env=github.env, fails=True)
    assert "up to 50 kB" in said and "--turns" in said and github.paths == []


@posix_only
def test_without_a_token_it_goes_through_gh(home, tmp_path):
    write_two_projects(home)
    assert "`gh` is not installed" in run(home, *PUBLISH, env={"PATH": str(tmp_path)}, fails=True)
    env = stand_in_program(tmp_path / "bin", "gh", GH % ADDRESS) | {"AGENTSITE_PASSWORD": PASSWORD}
    assert "gh auth login" in run(home, *PUBLISH, env=env, fails=True)
    (home / "logged-in").touch()
    assert f"?{ID}/index.html" in run(home, *PUBLISH, env=env)
    record = json.loads((home / "gh.json").read_text())
    assert record["arguments"][:-1] == ["gist", "create", "--desc=Fix the zeppelin checkout"]
    assert "zeppelin" in record["file"] and PASSWORD not in str(record)
