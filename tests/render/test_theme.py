import subprocess
import sys
from pathlib import Path

import pytest
from markupsafe import Markup

from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.render.strings import Strings
from agentsite.render.theme import Theme
from agentsite.render.theme_files import ThemeFiles, theme_fingerprint
from tests.support.summaries import Files, lists_of, summarise, talk

LIBRARY = 'name = "{0}"\nversion = "1"\nsource = "https://example.org"\nlicense = "MIT"\n'


def folder_of(folder, files):
    return str(Files({name: text.encode() for name, text in files.items()}).save(folder))


def bundles(site, suffix):
    return b"".join(data for path, data in site.items() if path.endswith(suffix)).decode()


def test_every_template_style_and_script_can_be_overridden(tmp_path):
    names = ThemeFiles(Settings()).matching(["templates/*", "css/*", "js/*.js"])
    mine = {name: f"/* my {name} */" for name in names}
    theme = Theme(Settings(overrides=folder_of(tmp_path, mine)))
    site = Files()
    theme.assets.write(site)
    assets = bundles(site, ".css") + bundles(site, ".js")
    assets += theme.assets.text("css", "packed") + theme.assets.text("js", "packed")
    assets += Path(ThemeFiles(theme.settings).paths["js/live.js"]).read_text()  # `serve` adds it
    assert len(names) > 50 and "--panel" not in assets
    for name, text in mine.items():
        if name.startswith("templates/"):
            assert theme.environment.get_template(name.split("/", 1)[1]).render() == text
        else:
            assert text in assets, f"{name} is in no bundle"


def test_an_override_can_extend_the_template_that_it_replaces(tmp_path):
    base = '{% extends "default/base.html" %}{% block footer %}<p>Ours</p>{% endblock %}'
    site = lists_of([], Settings(overrides=folder_of(tmp_path, {"templates/base.html": base})))
    assert b"<p>Ours</p>" in site["files.html"] and b"top-bar" in site["files.html"]


def test_custom_styles_come_last_and_static_files_ship(tmp_path):
    files = {"css/custom.css": "\ufeffh1{color:red}", "static/logo.svg": "<svg/>"}
    site = lists_of([], Settings(overrides=folder_of(tmp_path, files)))
    last = site["sessions.html"].decode().split('stylesheet" href="')[-1].split('"')[0]
    assert site[last] == b"h1{color:red}"
    assert site["assets/static/logo.svg"] == b"<svg/>"


def test_overrides_win_over_a_theme_which_wins_over_its_parents(tmp_path):
    tokens, base, layout = (f"css/{name}.css" for name in ("tokens", "base", "layout"))
    folder_of(tmp_path / "old", {"theme.toml": "", tokens: "old1", base: "old2", layout: "old3"})
    manifest = 'parent = "../old"\n[pages.base]\ncss = ["css/extra.css"]'
    new = {"theme.toml": manifest, tokens: "new1", base: "new2", "css/extra.css": "extra"}
    theme = folder_of(tmp_path / "new", new)
    site = lists_of([], Settings(theme=theme, overrides=folder_of(tmp_path / "me", {tokens: "me"})))
    (styles,) = (data for path, data in site.items() if path[:11] + path[-4:] == "assets/base.css")
    assert styles.startswith(b"me\nnew2\nold3\n") and styles.endswith(b"extra")
    assert b".button" in styles


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"readme": ""}, r"no theme .* built-in one \(default"),
        ({"theme.toml": 'parent = "."'}, "its own parent"),
        ({"theme.toml": "parent = "}, "theme.toml is not valid TOML"),
        ({"theme.toml": 'parnet = "x"'}, "theme.toml: .*parnet"),
        ({"templates/browser/files.html": "\n{% if %}"}, r"files.html, line 2: Expected"),
        ({"templates/partials/top_bar.html": "\n\n{{ oops }}"}, "top_bar.html, line 3: 'oops'"),
        ({"templates/browser/files.html": '{% extends "gone" %}'}, "line 1: .*no template gone"),
    ],
)
def test_a_mistake_in_a_theme_is_explained(tmp_path, files, message):
    manifest = {} if "readme" in files else {"theme.toml": ""}
    with pytest.raises(AgentsiteError, match=message):
        lists_of([], Settings(theme=folder_of(tmp_path, manifest | files)))


def test_a_missing_overrides_folder_is_an_error(tmp_path):
    with pytest.raises(AgentsiteError, match="does not exist"):
        theme_fingerprint(Settings(overrides=str(tmp_path / "gone")))


def test_the_fingerprint_follows_theme_files_only(tmp_path):
    def after(files):
        return theme_fingerprint(Settings(overrides=folder_of(tmp_path, files)))

    first = after({"css/custom.css": "a"})
    assert after({"css/custom.css": "a", "notes.txt": "x", "css/.custom.css.swp": "x"}) == first
    assert len({first, after({"css/custom.css": "b"}), after({"templates/new.html": ""})}) == 3


def test_the_fingerprint_needs_no_template_engine():
    code = "import sys, agentsite.render.theme_files; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_damaged_template_cache_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(Settings, "cache_folder", tmp_path)
    expected = Theme(Settings()).render_page("browser/files", "files.html")
    cached = list((tmp_path / "templates").iterdir())
    assert cached
    for path in cached:
        path.write_bytes(path.read_bytes()[:20])
    assert Theme(Settings()).render_page("browser/files", "files.html") == expected


def test_a_library_ships_only_when_asked_for_and_brings_what_it_needs(tmp_path):
    files = {
        "vendor/top/vendor.toml": LIBRARY.format("Top") + 'needs = ["low"]\nfiles."t.js" = ""',
        "vendor/low/vendor.toml": LIBRARY.format("Low") + 'files."l.js" = ""',
        "vendor/top/t.js": "top",
        "vendor/low/l.js": "low",
        "vendor/low/LICENSE": "Low's licence",
    }
    assets = Theme(Settings(overrides=folder_of(tmp_path, files))).assets
    site, asked = Files(), Files()
    assets.write(site)
    assets.write_library("top", asked)
    assert list(asked) == ["assets/vendor/low-1/l.js", "assets/vendor/top-1/t.js"]
    assert not site.keys() & asked.keys()
    assert any(path.startswith("assets/vendor/highlight-") for path in site)
    assert b"Low's licence" in site["THIRD_PARTY_NOTICES.txt"]


@pytest.mark.parametrize("demo", [False, True])
def test_every_page_has_the_policy_and_only_a_demo_has_the_banner(demo):
    site = lists_of(summarise([talk("One")]), demo=demo)
    pages = [data for path, data in site.items() if path.endswith(".html")]
    assert len(pages) > 5
    for html in pages:
        assert b"default-src 'none'" in html and b"noindex" in html
        assert (b"demo-banner" in html) == demo


def test_values_in_interface_text_stay_what_they_were():
    t, tn = Strings().t, Strings().tn
    assert tn("{n} file", "{n} files", 1200) == "1,200 files"
    assert t("{a} {b}", a="{b}", b="<i>") == "{b} <i>"
    assert t("<{a} {b}", a=Markup("<b>"), b="<i>") == Markup("&lt;<b> &lt;i&gt;")
