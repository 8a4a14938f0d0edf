"""The one document that shows a packed site's pages. js/packed/ is its script."""

import posixpath
import re
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from agentsite.errors import AgentsiteError
from agentsite.publish.packing import SiteFiles, script_hash
from agentsite.render.theme import Theme

if TYPE_CHECKING:
    from agentsite.publish.encryption import Vault

_FILES_GO_HERE = "<!-- files -->"

# These read pages that the theme wrote, in which log text has no bare `<`.
_PAGE = re.compile(r"(?s)(.*?<title>(.*?)</title>.*?)(<body\b.*)</body>")
_STYLE = re.compile(r'<link rel="stylesheet" href="([^"]+)"')
_SCRIPT = re.compile(r'<script defer src="([^"]+)"')
_RELATIVE_ADDRESS = re.compile(
    r'(<(?:a|img)\b[^<>"]*(?:"[^"<>]*"[^<>"]*)*? )(?=(?:href|src)="(?![a-zA-Z][a-zA-Z0-9+.-]*:|#))'
)


class HomePage(NamedTuple):
    """A page that the shell holds as it is, so that it reads without JavaScript."""

    title: Markup
    body: Markup
    styles: list[str]
    scripts: list[str]


class Shell(NamedTuple):
    """The document, before and after the place for its files."""

    start: bytes
    end: bytes


def take_apart(files: SiteFiles, path: str) -> HomePage:
    page = _PAGE.match(files.read(path).decode())
    if not page:
        raise AgentsiteError("The theme's base.html needs a <title> and a <body> to be exported.")

    def assets(pattern: re.Pattern[str]) -> list[str]:
        folder = posixpath.dirname(path)
        return [posixpath.normpath(posixpath.join(folder, a)) for a in pattern.findall(page[1])]

    # Until js/packed/links.js has made them work, these would be dead links.
    body = _RELATIVE_ADDRESS.sub(r"\1data-", page[3])
    return HomePage(Markup(page[2]), Markup(body), assets(_STYLE), assets(_SCRIPT))


def render_shell(
    theme: Theme,
    files: SiteFiles,
    *,
    home_path: str = "index.html",
    vault: "Vault | None" = None,
    home: HomePage | None = None,
    folder: str | None = None,
    notices: str = "",
) -> Shell:
    """It has a `vault` or a `home`. Its files are in `folder`, or else in the document."""
    boot = _raw_text(theme.assets.text("js", "boot"))
    script = _raw_text(theme.assets.text("js", "packed"))
    allowed = [script_hash(boot.encode()), script_hash(script.encode()), *files.script_hashes()]
    if folder:
        allowed += ["'self'", "'wasm-unsafe-eval'"]  # Pagefind is WebAssembly
    if home:
        styles = [(path, _raw_text(files.read(path).decode())) for path in home.styles]
    else:
        styles = [("", _raw_text(theme.assets.text("css", "packed")))]
    policy = (
        f"default-src 'none';script-src {' '.join(sorted(set(allowed)))};style-src 'unsafe-inline';"
        "img-src data: blob:;font-src data:;form-action 'none';base-uri 'none'"
    )
    settings = {
        # An export's first page is named after its session, so a lock keeps that too.
        "home": "" if vault else home_path,
        "scripts": home.scripts if home else [],
        "folder": folder,
        "lock": vault.lock(home_path) if vault else None,
    }
    with theme.reporting_template_errors():
        document = theme.environment.get_template("packed/shell.html").render(
            policy=Markup(policy),
            boot=boot,
            script=script,
            styles=styles,
            settings=settings,
            home=home,
            notices=_raw_text(notices),
            files=Markup(_FILES_GO_HERE),
        )
    start, _, end = document.rpartition(_FILES_GO_HERE)
    return Shell(start.encode(), end.encode())


def _raw_text(text: str) -> Markup:
    """A theme's script or style sheet, made unable to end its element."""
    return Markup(re.sub(r"(?i)<(?=/script|/style|!--)", r"<\\", text))
