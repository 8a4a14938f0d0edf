"""The scan of finished files: what it stops, and what it must let through."""

import pytest

from agentsite.build.library import Scope
from agentsite.build.reporter import Reporter
from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.model import Thinking
from agentsite.output.chunks import write_chunk
from agentsite.publish.contents import Contents
from agentsite.publish.scan import scan_folder
from agentsite.publish.scratch import ScratchWriter
from agentsite.publish.source import open_shared
from agentsite.redact.shared import SharedRedactor
from agentsite.search.document import index_text
from agentsite.search.full_text import text_blocks
from agentsite.search.shards import update_index
from agentsite.search.state import Document
from tests.support.logs import ClaudeLog, session_id
from tests.support.publishing import TOKEN, run
from tests.support.sessions import make_session
from tests.support.site_text import find_text

SHAPELESS = "k7Rw2pLq9XvB4mNt"
KEY = f"claude-{session_id('one')}"


@pytest.fixture
def source(home, library):
    ClaudeLog().prompt("Look").shell("cat .env", f"DB_PASSWORD={SHAPELESS}").write(home)
    with open_shared(Scope(Settings(), jobs=1), Contents(), Reporter()) as shared:
        yield shared


@pytest.fixture
def writer(tmp_path):
    return ScratchWriter(tmp_path / "site")


def alarm(tmp_path, source):
    with pytest.raises(AgentsiteError) as caught:
        scan_folder(tmp_path / "site", source)
    assert SHAPELESS not in str(caught.value) and TOKEN not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "command",
    [
        ["publish", "dir", "--all", "--yes", "-o", "out"],
        ["publish", "zip", "--all", "--yes", "--encrypt", "-o", "out"],
        ["publish", "gist", "--all", "--dry-run"],
        ["export", "--format", "json", "-o", "out"],
    ],
)
def test_a_fault_in_masking_stops_everything(home, monkeypatch, command):
    ClaudeLog().turn("Hello").shell("cat key", TOKEN).write(home)
    monkeypatch.setattr(SharedRedactor, "redact", lambda *_: set())
    said = run(home, *command, fails=True, env={"AGENTSITE_PASSWORD": "a long enough password"})
    assert f"session {KEY}, step 2: github-token" in said
    assert TOKEN not in said
    assert not (home.work / "out").exists()


def test_a_secret_that_rendering_puts_together_is_caught(home):
    ClaudeLog().turn("Hello", f"Use {TOKEN[:3]}\\{TOKEN[3:]}").write(home)
    said = run(home, "publish", "dir", "--all", "--yes", fails=True)
    assert f"session {KEY}, step 1: github-token" in said


def test_a_secret_in_the_settings_is_caught(home):
    ClaudeLog().turn("Hello").write(home)
    home.configure(f'title = "{TOKEN}"')
    said = run(home, "publish", "dir", "--all", "--yes", fails=True)
    assert "index.html: github-token" in said and TOKEN not in said


@pytest.mark.parametrize(
    ("name", "content", "where"),
    [
        (f"{KEY}-p0", {"steps": [[7, "reply", None, f"it is {SHAPELESS}"]]}, f"{KEY}, step 7"),
        (f"{KEY}-t3", {"folded": [[9, [{"text": "DB_PASSWORD=opensesame"}]]]}, f"{KEY}, step 9"),
        (f"{KEY}-h0", {"segments": [f"<div id=s4><p>{SHAPELESS}</p></div>"]}, f"{KEY}, step 4"),
        ("catalog", {"title": [SHAPELESS]}, "chunks/catalog.js"),
        (
            f"sessions/{KEY}.html",
            f"<div id=s5><pre><span class=a>{SHAPELESS[:6]}</span>{SHAPELESS[6:]}</pre>",
            f"{KEY}, step 5",
        ),
        ("files.html", f'<a title="{SHAPELESS}">', "files.html"),
        (f"{KEY}.md", f"## Turn 1\n\nfine\n\n## Turn 2\n\n> {SHAPELESS}", f"{KEY}, turn 2"),
        ("assets/custom.js", f"const key = '{SHAPELESS}';", "assets/custom.js"),
        ("media/1.pdf", f"%PDF \0 ({SHAPELESS})", "media/1.pdf"),
        (f"projects/{SHAPELESS}.html", "", "the name of a file"),
    ],
)
def test_every_kind_of_file_is_read(tmp_path, source, writer, name, content, where):
    if isinstance(content, str):
        writer.write(name, content.encode())
    else:
        write_chunk(writer, name, content)
    assert f"{where}: password" in alarm(tmp_path, source)


def test_the_index_is_read(tmp_path, source, writer):
    text = index_text(text_blocks(make_session([Thinking(text=SHAPELESS)])))
    documents = [Document(KEY, 1, len(text), 0)]
    update_index(documents, None, lambda _: writer, lambda _: text, lambda _: False)
    assert "the search index: password" in alarm(tmp_path, source)


def test_a_secret_found_in_one_session_is_masked_in_the_others(home):
    ClaudeLog("a").prompt("Look").shell("cat .env", f"DB_PASSWORD={SHAPELESS}").write(home)
    ClaudeLog("b", cwd="/work/other").turn(f"Log in with {SHAPELESS} please").write(home)
    run(home, "publish", "dir", "--all", "--yes")
    assert find_text(home.work / "published", [SHAPELESS]) == {}


def test_what_only_looks_like_a_secret_passes(home):
    log = ClaudeLog()
    lines = [
        # Words of the theme's pages, styles and libraries.
        *(f"DB_PASSWORD={word}" for word in ("Transcript", "background", "completed", "prototype")),
        "DB_PASSWORD='None,'",
        f"SESSION_TOKEN={log.id}",
        # The index cannot tell the alphabet below from the start of this.
        "API_SECRET=0123456789abcdef9a41c07e55d3b2f8",
    ]
    log.prompt("self.password = config['password']")
    log.shell("cat .env", "\n".join(lines)).reply("Digits: 0123456789abcdef")
    log.reply("If it is `None`, stop.")
    for width in range(70, 110, 3):
        log.shell(f"echo {'x' * width} PASSWORD=$THE_DATABASE_PASSWORD_2", "ok")
        log.shell(f"echo {'x' * width} GH_TOKEN={TOKEN}", "ok")
    log.write(home)
    home.configure("redact.patterns = ['(?i)redacted|overview']")
    run(home, "publish", "dir", "--all", "--yes")
    for ending in ("md", "json", "html"):
        run(home, "export", "latest", "-o", f"one.{ending}")
