"""Minifying changes nothing that runs. tests/browser/test_appearance.py checks the styles."""

import json
import shutil
import subprocess

from agentsite.config import Settings
from agentsite.render.minify import minify_script
from agentsite.render.theme import Theme
from scripts.translations import ROOT, THEME
from tests.support.browser import unavailable

NAME_THOSE_THAT_DIFFER = """
const tree = (source) => JSON.stringify(
  require("acorn").parse(source, { ecmaVersion: "latest" }),
  (key, value) =>
    key === "start" || key === "end" || typeof value === "bigint" ? undefined : value,
);
for (const [name, before, after] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  if (tree(before) !== tree(after)) console.log(name);
}
"""


def test_each_script_keeps_its_syntax_tree():
    if not (shutil.which("node") and (ROOT / "node_modules" / "acorn").is_dir()):
        unavailable("acorn is not installed: run `npm ci`")
    sources = {str(path): path.read_text(encoding="utf-8") for path in THEME.glob("js/**/*.js")}
    pairs = [(name, source, minify_script(source)) for name, source in sources.items()]
    command = ["node", "-e", NAME_THOSE_THAT_DIFFER]
    differing = subprocess.check_output(command, input=json.dumps(pairs), text=True, cwd=ROOT)
    assert pairs and not differing, "is there a space in a template literal inside another?"


def test_the_files_of_other_people_are_left_as_they_are(tmp_path):
    script = "// Mine.\nconsole.log(`${`a ${1} b`}`);\n"
    (tmp_path / "js").mkdir()
    (tmp_path / "js" / "custom.js").write_text(script)
    assets = Theme(Settings(overrides=str(tmp_path))).assets
    assert assets.text("js", "custom") == script
    assert "@param" not in assets.text("js", "base")
