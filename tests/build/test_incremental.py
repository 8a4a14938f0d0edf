"""A rebuild does only what is stale, and ends where a clean build would."""

import random
import shutil

import pytest
from msgspec.structs import replace

from agentsite.build import library as library_module
from agentsite.config import Exclusions, PriceOverride, RedactSettings
from tests.search.pages import QUERY, listed, settled
from tests.support.browser import file_url, visit
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.site_text import find_text
from tests.support.sites import site_files

WORDS = ["alder", "birch", "cedar", "damson", "elder"]


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def built(library):
    ClaudeLog("a").turn("About the walnut").write(library.home)
    CodexLog("b", cwd="/work/blog").turn("About the hazel").write(library.home)
    library.build()
    return library


def test_nothing_changed_writes_nothing(built):
    before = times(built.home.path)
    assert built.build().rebuilt == 0
    assert times(built.home.path) == before


def test_only_a_changed_family_is_redone(built):
    before = times(built.home.site)
    ClaudeLog("a").turn("About the walnut").turn("More").write(built.home)
    assert built.build().rebuilt == 1
    after = times(built.home.site)
    untouched = [path for path in before if "codex-" in path.name or "assets" in path.parts]
    assert untouched
    assert all(after[path] == before[path] for path in untouched)


@pytest.mark.parametrize(
    ("change", "rebuilt", "shows", "gone"),
    [
        ({"redact": RedactSettings(patterns=("walnut",))}, 2, "REDACTED", "walnut"),
        ({"exclude": Exclusions(projects=("blog",))}, 0, "walnut", "hazel"),
        ({"aliases": {"blog": "journal"}}, 1, "journal", None),
        ({"title": "Logbook"}, 2, "Logbook", None),
        ({"timezone": "Asia/Tokyo"}, 2, "Asia/Tokyo", None),
        ({"machine": "laptop"}, 2, "laptop", None),
        ({"prices": {"gpt-5.4": PriceOverride(0, 7_770_000)}}, 2, "$77.70", None),
    ],
)
def test_a_setting_invalidates_what_it_affects(built, change, rebuilt, shows, gone):
    built.settings = replace(built.settings, **change)
    assert built.build().rebuilt == rebuilt
    assert find_text(built.home.site, [shows])
    for folder in (built.home.site, built.home.cache) if gone else ():
        assert not find_text(folder, [gone])


def test_a_changed_theme_file_is_used(built):
    style = built.home / "look" / "css" / "tokens.css"
    style.parent.mkdir(parents=True)
    built.settings = replace(built.settings, overrides=str(built.home / "look"))
    for name in ("--firstlook", "--secondlook"):
        style.write_text(f":root {{ {name}: 1 }}")
        built.build()
        assert find_text(built.home.site, ["--firstlook", "--secondlook"]).keys() == {name}


@pytest.mark.parametrize(
    "name", ["build.library.code_fingerprint", "build.plan.prices_fingerprint"]
)
def test_a_new_version_or_price_catalogue_redoes_everything(built, monkeypatch, name):
    monkeypatch.setattr(f"agentsite.{name}", lambda: 1)
    assert built.build().rebuilt == 2


def test_deleted_and_edited_output_is_restored(built):
    before = site_files(built.home.site)
    shutil.rmtree(built.home.site / "chunks")
    next(built.home.site.glob("sessions/*")).write_text("edited")
    built.build()
    after = site_files(built.home.site)
    assert after.keys() == before.keys()
    assert all(after[name] == before[name] for name in before if name.startswith("sessions/"))


class Edits:
    """Random things that happen to a user's logs and settings."""

    def __init__(self, library, seed):
        self.library, self.home = library, library.home
        self.chance = random.Random(seed)
        self.logs = []
        self.add(), self.add()

    def any(self):
        edits = [self.add, self.grow, self.grow, self.fork, self.spawn, self.cut, self.delete]
        self.chance.choice([*edits, self.redact, self.exclude, self.library.summaries])()

    def add(self):
        kind, cwd = self.chance.choice([ClaudeLog, CodexLog]), self.chance.choice(["/a", "/b"])
        self.logs.append(kind(len(self.logs), cwd if self.logs else "/always"))
        self.grow(self.logs[-1])

    def grow(self, log=None):
        log = log or self.chance.choice(self.logs)
        log.prompt(" ".join(self.chance.sample(WORDS, 2))).shell("ls", self.chance.choice(WORDS))
        log.reply("Done").write(self.home)

    def fork(self):
        source, name = self.chance.choice(self.logs), len(self.logs)
        if isinstance(source, CodexLog):
            self.logs.append(
                CodexLog(name, source.cwd, forked_from_id=source.id).copy_history(source)
            )
        else:
            self.logs.append(source.fork(name))
        self.grow(self.logs[-1])

    def spawn(self):
        parent = self.chance.choice(self.logs)
        if isinstance(parent, ClaudeLog):
            self.grow(parent.subagent(f"a{self.chance.randrange(3)}"))

    def cut(self):
        path = self.chance.choice(self.logs).write(self.home)
        path.write_bytes(path.read_bytes()[: self.chance.randrange(path.stat().st_size)])

    def delete(self):
        self.chance.choice(self.logs).write(self.home).unlink()

    def redact(self):
        redact = RedactSettings(patterns=tuple(self.chance.sample(WORDS, self.chance.randrange(2))))
        self.library.settings = replace(self.library.settings, redact=redact)

    def exclude(self):
        exclude = Exclusions(
            projects=tuple(self.chance.sample(["a", "b"], self.chance.randrange(2)))
        )
        self.library.settings = replace(self.library.settings, exclude=exclude)


def edit_and_build(library, monkeypatch, seed, clean):
    """After each edit, rebuild. Then build into `clean` from the archive alone, with no state."""
    monkeypatch.setattr(library_module.time, "time", lambda: 1_800_000_000.0)
    edits = Edits(library, seed)
    for _ in range(14):
        library.build()
        edits.any()
    rebuilt = library.build()
    shutil.rmtree(library.home.cache)
    (library.home.archive / "index").unlink()
    return rebuilt, library.build(clean)


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_give_the_pages_and_totals_of_a_clean_build(library, monkeypatch, tmp_path, seed):
    rebuilt, clean = edit_and_build(library, monkeypatch, seed, tmp_path / "clean")
    assert rebuilt.summaries == clean.summaries

    def without_index(folder):
        sharded = ("chunks/search/", "chunks/messages/")
        return {k: data for k, data in site_files(folder).items() if not k.startswith(sharded)}

    assert without_index(library.home.site) == without_index(tmp_path / "clean")


@pytest.mark.parametrize("seed", range(6, 9))
def test_any_edits_give_the_search_hits_of_a_clean_build(
    library, monkeypatch, tmp_path, page, seed
):
    edit_and_build(library, monkeypatch, seed, tmp_path / "clean")

    def hits(folder):
        visit(page, f"{file_url(folder)}search.html")
        for word in WORDS:
            page.fill(QUERY, word)
            page.wait_for_url(f"**{word}*")
            settled(page)
            yield listed(page)

    expected = list(hits(tmp_path / "clean"))
    assert any(expected)
    assert list(hits(library.home.site)) == expected
