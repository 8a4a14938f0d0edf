"""`publish gist`: one HTML file, sent with a token from the environment or through `gh`."""

import http.client
import os
import re
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from agentsite import __version__
from agentsite.errors import AgentsiteError
from agentsite.publish.programs import failure, find_program, quoted, run
from agentsite.publish.source import SharedSource
from agentsite.publish.targets.target import SMALLER, Staged, Target
from agentsite.render.formats import size
from agentsite.selection import outermost

# GitHub serves a larger file only to git, so no viewer could show it.
FILE_LIMIT = 10**7
FILE_NAME = "index.html"
# It fetches the whole file when the API gives only the first megabyte, as some viewers do not.
VIEWER = "https://gisthost.github.io/"

_TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_ADDRESS = re.compile(r"https?://([\w.:-]+)/(?:[\w.-]+/)*([0-9a-f]+)")
_NEEDS_SCOPE = "The token needs the `gist` scope, which the token of a GitHub Actions job lacks."
_ADVICE = {401: "The token is wrong or has expired.", 403: _NEEDS_SCOPE, 404: _NEEDS_SCOPE}
_SECONDS = 120


class _Answer(msgspec.Struct):
    html_url: str = ""
    message: str = ""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The token goes to the API and nowhere else."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Gist(Target):
    def __init__(self, public: bool) -> None:
        self._public = public
        self._description = ""
        self._variable = next(filter(os.environ.get, _TOKEN_VARIABLES), None)
        account = f"the token in {self._variable}" if self._variable else "`gh`"
        self.place = f"a new {'public' if public else 'secret'} gist, made with {account}"
        self.audience = (
            "anyone on the internet, as a public gist is listed and searchable"
            if public
            else "anyone who has its address, as a secret gist is unlisted and not private"
        )

    def connect(self, scratch: Path) -> None:
        if self._variable:
            self._request(b"")
        else:
            _gh()

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        from agentsite.publish.one_file import write_one_file

        (folder := scratch / "gist").mkdir()
        with open(folder / FILE_NAME, "wb") as file:
            summaries = write_one_file(source, scratch / "plain", file, password)
        staged = Staged(folder, summaries)
        if (total := staged.sizes[FILE_NAME]) > FILE_LIMIT:
            raise AgentsiteError(
                f"The file is {size(total)}, and a gist can show up to {size(FILE_LIMIT)}. "
                f"{SMALLER} Or cut it with --turns, or use `agentsite publish pages`."
            )
        sessions = outermost(summaries)
        is_named = len(sessions) == 1 and password is None
        self._description = sessions[0].title if is_named else "Coding-agent sessions"
        return staged

    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        file = staged.folder / FILE_NAME
        address = _ADDRESS.search(self._post(file) if self._variable else self._through_gh(file))
        if not address:
            raise AgentsiteError("GitHub gave no address. Look whether it made the gist.")
        if address[1] != "gist.github.com":
            return [f"Gist: {address[0]}", f"To read it, download {FILE_NAME} and open it."]
        return [f"Gist: {address[0]}", f"View: {VIEWER}?{address[2]}/{FILE_NAME}"]

    def _through_gh(self, file: Path) -> str:
        options = [f"--desc={self._description.replace(chr(0), '')}", *["--public"] * self._public]
        finished = run([_gh(), "gist", "create", *options, str(file)], cwd=file.parent)
        if finished.returncode:
            raise failure("`gh` did not make the gist.", finished)
        return finished.stdout.decode(errors="replace")

    def _post(self, file: Path) -> str:
        files = {FILE_NAME: {"content": file.read_bytes().decode()}}
        gist = {"description": self._description, "public": self._public, "files": files}
        request = self._request(msgspec.json.encode(gist))
        try:
            with urllib.request.build_opener(_NoRedirects).open(request, timeout=_SECONDS) as reply:
                return _parse(reply.read()).html_url
        except urllib.error.HTTPError as error:
            with error:
                message = _parse(error.read()).message
            is_limited = "rate limit" in message.lower()
            advice = "Try again later." if is_limited else _ADVICE.get(error.code, "")
            summary = f"GitHub refused the gist (HTTP {error.code}). {advice}".rstrip()
            raise AgentsiteError(f"{summary}\n{quoted(message)}".rstrip()) from None
        except (OSError, http.client.HTTPException) as error:
            reason = quoted(str(getattr(error, "reason", None) or error))
            raise AgentsiteError(f"Got no answer from {request.host}.\n{reason}") from None

    def _request(self, body: bytes) -> urllib.request.Request:
        """Raises an error if the token could not be sent safely."""
        api = (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        is_local = api.startswith("http://") and urlsplit(api).hostname in (
            "127.0.0.1",
            "localhost",
        )
        if not (api.startswith("https://") or is_local):
            raise AgentsiteError("GITHUB_API_URL must start with https://.")
        token = os.environ[self._variable or ""].strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise AgentsiteError(f"{self._variable} holds a character that no token has.")
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "User-Agent": f"agentsite/{__version__}",
        }
        return urllib.request.Request(f"{api}/gists", body, headers)


def _gh() -> str:
    return find_program(
        "gh",
        "Install it and run `gh auth login`, or put a token with the `gist` scope in GH_TOKEN.",
    )


def _parse(body: bytes) -> _Answer:
    with suppress(msgspec.MsgspecError, UnicodeDecodeError):
        return msgspec.json.decode(body, type=_Answer)
    return _Answer()
