"""Turns a finished site into one shell page and a folder of sealed files."""

from pathlib import Path

from agentsite.config import Settings
from agentsite.output.writer import Writer
from agentsite.publish.encryption import Vault
from agentsite.publish.packing import SiteFiles
from agentsite.publish.shell import render_shell
from agentsite.render.assets import NOTICES
from agentsite.render.theme import Theme

_FOLDER = "data"


def encrypt_site(plain: Path, writer: Writer, password: str, settings: Settings) -> None:
    """Hidden files are passed over. Add what a host must read, such as `_headers`, afterwards."""
    vault, files = Vault(password), SiteFiles(plain)
    for name, encoded in files.packed(vault):
        # Some hosts limit the number of files in a folder.
        script = b'PackedFiles.receive("%b");\n' % encoded
        writer.write(f"{_FOLDER}/{name[:2]}/{name[2:]}.js", script)
    if NOTICES in files.paths:
        writer.write(NOTICES, files.read(NOTICES))
    shell = render_shell(Theme(settings), files, vault=vault, folder=_FOLDER)
    writer.write("index.html", shell.start + shell.end)
