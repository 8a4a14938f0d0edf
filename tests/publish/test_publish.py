"""What a published site holds, the question before it, and the targets `dir` and `zip`."""

import base64
import os
import zipfile

import pytest
from playwright.sync_api import expect

from agentsite.output.chunks import read_chunk
from tests.support.browser import file_url, visit
from tests.support.logs import ClaudeLog
from tests.support.publishing import PASSWORD, TOKEN, posix_only, run, write_two_projects
from tests.support.site_text import find_text


@pytest.fixture
def keys(home):
    return write_two_projects(home)


@pytest.fixture
def out(home):
    return home.work / "published"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Say what to publish"),
        (["--exclude-project", "vault"], "Say what to publish"),
        (["--project", ""], "cannot be empty"),
        (["--project", "nothing"], "No session matches"),
        (["--all", "--exclude-project", "valt"], "valt matches no project"),
        (["--all", "--encrypt"], "needs a password"),
    ],
)
def test_it_needs_a_selection_that_holds_something(home, keys, out, options, message):
    assert message in run(home, "publish", "dir", "--yes", *options, fails=True)
    assert not out.exists()


def test_nothing_of_other_sessions_or_of_the_local_site_is_in_it(home, keys, out):
    fork = ClaudeLog("vault", cwd="/work/vault").turn("Count the quokkas").fork("fork")
    fork.turn("Now the marmosets").write(home)
    run(home, "build")
    run(home, "publish", "dir", "--session", keys[0], "--session", fork.id, "--yes")
    assert len(find_text(out, ["zeppelin", "marmosets"])) == 2
    absent = ["quokkas", keys[1], keys[1][7:], str(home.path), ".jsonl"]
    assert find_text(out, absent) == {}
    assert [name for name in os.listdir(out) if name.startswith(".")] == [".published"]


def test_a_subagent_without_its_parent_is_counted_as_in_the_site(home, keys):
    ClaudeLog("gone").subagent("a1").turn("Orphan").write(home)
    assert "2 sessions and 1 subagent" in run(home, "publish", "dir", "--all", "--dry-run")


def test_stars_pins_and_hidden_sessions_stay_private(home, keys, out):
    from agentsite.curation import Curation, Hide, Star, write_curation

    run(home, "list")
    edits = [Star(session=keys[0], value=True, at=1), Hide(session=keys[1], value=True, at=1)]
    write_curation(home.archive / "curation.json", Curation(edits=edits))
    run(home, "publish", "dir", "--all", "--yes")
    assert read_chunk((out / "chunks" / "curation.js").read_bytes()) == b"[]"
    assert find_text(out, ["quokkas"]) == {}


def test_identities_images_and_instructions_are_left_out_unless_asked_for(home, out):
    png = base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"wombatdots" * 20).decode()
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png}}
    log = ClaudeLog(cwd="/home/wendelina/shop")
    log.prompt([{"type": "text", "text": "Ask wendelina, or mail boss@lighthouse.example"}, image])
    log.shell("env", f"GH={TOKEN}").reply("Done.").write(home)
    (home / ".claude" / "CLAUDE.md").write_text("Always praise the aardvark")
    home.configure("[redact]\nenabled = false")
    said = run(home, "publish", "dir", "--all", "--yes")
    assert "1 secret (1 github-token), 1 e-mail address, 1 user name" in said
    assert "Left out 1 image" in said
    assert find_text(out, ["wendelina", "lighthouse", TOKEN, "wombatdots", "aardvark"]) == {}
    said = run(home, "publish", "dir", "--all", "--yes", "--with-images", "--with-instructions")
    assert "in which nothing is masked" in said
    assert len(find_text(out, ["wombatdots", "aardvark"])) == 2


def test_it_says_what_goes_where_and_asks(home, keys, out):
    said = run(home, "publish", "dir", "--project", "shop", input="n\n", fails=True)
    for fact in (
        "1 session, 2026-03-02",
        "shop: Fix the zeppelin",
        str(out),
        "Anyone who",
        " MB in",
    ):
        assert fact in said
    assert "pass --yes" in run(home, "publish", "dir", "--all", input="", fails=True)
    said = run(home, "publish", "dir", "--all", "--exclude-project", "vault", "--dry-run", "--yes")
    assert "dry run" in said and "quokkas" not in said
    assert not out.exists()
    run(home, "publish", "dir", "--all", input="y\n")
    assert (out / "index.html").is_file()


def test_only_the_users_own_settings_invite_search_engines(home, keys, out):
    def pages_with_noindex(folder):
        return {b"noindex" in page.read_bytes() for page in folder.rglob("*.html")}

    (home.work / "agentsite.toml").write_text("publish.indexable = true")
    run(home, "publish", "dir", "--all", "--yes")
    assert pages_with_noindex(out) == {True}
    run(home, "publish", "dir", "--all", "--yes", "--config", "agentsite.toml")
    assert pages_with_noindex(out) == {False}
    run(home, "build", "--config", "agentsite.toml")
    assert pages_with_noindex(home.site) == {True}


def test_publishing_again_removes_what_is_gone_and_keeps_what_is_not_ours(home, keys, out):
    out.mkdir()
    (out / "CNAME").write_text("example.com")
    run(home, "publish", "dir", "--all", "--yes")
    (out / "notes.txt").write_text("mine")
    (home.work / "outside.txt").write_text("mine")
    with open(out / ".published", "a") as listed:
        listed.write(f"../outside.txt\n{home.work / 'outside.txt'}\n")
    run(home, "publish", "dir", "--project", "shop", "--yes")
    assert find_text(out, ["quokkas", keys[1], "vault"]) == {}
    run(home, "publish", "dir", "--all", "--yes", "--encrypt", env={"AGENTSITE_PASSWORD": PASSWORD})
    assert find_text(out, ["zeppelin", "quokkas", *keys]) == {}
    assert not (out / "sessions").exists()
    assert all(
        path.is_file() for path in (out / "CNAME", out / "notes.txt", home.work / "outside.txt")
    )


def test_other_folders_and_files_are_refused(home, keys):
    run(home, "build")
    assert "your own site" in run(home, "publish", "dir", "--all", "-o", "site", fails=True)
    assert "not empty" in run(home, "publish", "dir", "--all", "-o", home.path, fails=True)
    with zipfile.ZipFile(home.work / "taxes.zip", "w") as archive:
        archive.writestr("2025.txt", "owed")
    assert "was not published" in run(
        home, "publish", "zip", "--all", "-o", "taxes.zip", fails=True
    )


@posix_only
def test_it_does_not_write_through_a_link(home, keys, out, tmp_path):
    run(home, "publish", "dir", "--all", "--yes")
    (out / "sessions").rename(tmp_path / "elsewhere")
    (out / "sessions").symlink_to(tmp_path / "elsewhere")
    assert "is a link" in run(home, "publish", "dir", "--project", "shop", "--yes", fails=True)
    assert len(os.listdir(tmp_path / "elsewhere")) == 2


@pytest.mark.parametrize("encrypt", [False, True])
def test_a_zip_is_searched_offline_once_unpacked(home, keys, page, tmp_path, encrypt):
    (home.work / "sessions.zip").touch()
    options = ["--all", "--yes", *["--encrypt"] * encrypt]
    run(home, "publish", "zip", *options, env={"AGENTSITE_PASSWORD": PASSWORD})
    assert "dry run" in run(home, "publish", "zip", "--all", "--dry-run")
    with zipfile.ZipFile(home.work / "sessions.zip") as archive:
        archive.extractall(site := tmp_path / "unpacked")
    assert bool(find_text(site, ["quokkas"])) != encrypt
    if encrypt:
        page.goto(file_url(site) + "index.html")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Unlock").click()
        page.get_by_role("link", name="Sessions", exact=True).first.click()
    else:
        visit(page, file_url(site) + "search.html?q=quokkas")
    page.get_by_role("link", name="Count the quokkas").first.click()
    expect(page.locator("#s0")).to_contain_text("Count the quokkas")


def test_the_corpus_raises_no_false_alarm(corpus_home):
    options = ("--all", "--with-images", "--with-instructions", "--dry-run")
    assert "found no secret" in corpus_home.run("publish", "dir", *options).stdout
