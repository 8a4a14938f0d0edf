"""`publish netlify`: a production deploy through Netlify's own CLI, which holds the token."""

import json
import posixpath
import re
from collections import Counter
from pathlib import Path
from typing import Any

from agentsite.errors import AgentsiteError
from agentsite.publish.programs import failure, find_program, run
from agentsite.publish.source import SharedSource
from agentsite.publish.targets.target import SMALLER, Staged, Target

FILE_LIMIT = 10**7
FOLDER_LIMIT = 54_000

_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
# Each page states its own Content Security Policy. Only a header can forbid framing.
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def check_limits(staged: Staged) -> None:
    staged.check_files(FILE_LIMIT, "Netlify")
    ((folder, count),) = Counter(map(posixpath.dirname, staged.sizes)).most_common(1)
    if count > FOLDER_LIMIT:
        raise AgentsiteError(
            f"{folder}/ has {count:,} files, and Netlify takes up to {FOLDER_LIMIT:,} in a folder. "
            f"{SMALLER}"
        )


class Netlify(Target):
    audience = "anyone on the internet, unless the site is protected in Netlify's settings"
    caution = "It replaces all that the site shows now. Earlier deploys stay online until deleted."

    def __init__(self, site: str | None) -> None:
        # The working folder's linked site may be the user's own product, so it is no default.
        if not (site and _NAME.fullmatch(site)):
            raise AgentsiteError(
                "Give the name or ID of a Netlify site, with --site or NETLIFY_SITE_ID. "
                "`netlify sites:create --disable-linking` makes one."
            )
        self._site = site
        self.place = f"the Netlify site {site}"

    def connect(self, scratch: Path) -> None:
        """Also learns the address, so that the user sees what will be replaced."""
        sites = self._ask(scratch, list, "Netlify did not list your sites.", "sites:list")
        for site in sites:
            if isinstance(site, dict) and self._site in (site.get("id"), site.get("name")):
                # When one of its side requests fails, the CLI finds a site by name only.
                self._site = str(site.get("name") or self._site)
                self.place = f"the Netlify site {self._site}, at {site.get('ssl_url')}"
                return
        raise AgentsiteError(
            f"Your Netlify account has no site {self._site}. `netlify sites:list` shows them, and "
            "`netlify sites:create --disable-linking` makes one."
        )

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        staged = super().stage(source, scratch, password)
        is_indexable = source.settings.publish.indexable and password is None
        headers = _HEADERS | ({} if is_indexable else {"X-Robots-Tag": "noindex, nofollow"})
        rules = "/*\n" + "".join(f"  {name}: {value}\n" for name, value in headers.items())
        (staged.folder / "_headers").write_bytes(rules.encode())
        check_limits(staged)
        return staged

    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        options = ("--prod", "--no-build", "--dir", str(staged.folder), "--site", self._site)
        deploy = self._ask(scratch, dict, "The deploy to Netlify failed.", "deploy", *options)
        return [f"Deployed to {deploy.get('url') or deploy.get('deploy_url') or self.place}"]

    def _ask(self, scratch: Path, shape: type, summary: str, *arguments: str) -> Any:
        program = find_program(
            "netlify", "Install it with `npm install -g netlify-cli`, then run `netlify login`."
        )
        # The CLI also deploys the functions and settings that it finds in or above its folder.
        (folder := scratch / "netlify").mkdir(exist_ok=True)
        (folder / "netlify.toml").touch()
        finished = run([program, *arguments, "--json"], cwd=folder)
        said = finished.stdout.decode(errors="replace")
        for start in re.finditer(r"(?m)^[\[{]", said) if finished.returncode == 0 else ():
            try:
                answer = json.JSONDecoder().raw_decode(said, start.start())[0]
            except ValueError:
                continue
            if isinstance(answer, shape):
                return answer
        raise failure(summary, finished)
