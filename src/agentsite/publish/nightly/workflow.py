"""The GitHub Actions workflow that publishes a repository's portable sessions to Pages."""

import json
import re
import shlex
from pathlib import Path
from string import Template

from agentsite.errors import AgentsiteError
from agentsite.publish.git import ask_git
from agentsite.publish.nightly.installation import Installation
from agentsite.publish.targets.repository import SESSIONS_FOLDER

WORKFLOW = Path(".github", "workflows", "agentsite.yml")

# Between these lines of the template is what only an encrypted site needs.
_ONLY_ENCRYPTED = re.compile(r"(?ms)^ *# if encrypted\n(.*?)^ *# end\n")


class _Template(Template):
    delimiter = "%"


def find_clone(folder: Path) -> tuple[Path, str]:
    """The root of the clone that holds `folder`, and the branch whose workflows GitHub runs."""
    root = ask_git(folder, "rev-parse", "--show-toplevel") if folder.is_dir() else None
    if not root:
        raise AgentsiteError(
            f"{folder.absolute()} is not in a git repository. Make a private repository for the "
            "sessions, clone it, and run this in the clone."
        )
    default = ask_git(folder, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
    current = ask_git(folder, "branch", "--show-current")
    return Path(root), default.removeprefix("refs/remotes/origin/") or current or "main"


def render_workflow(installation: Installation, branch: str, zone: str, public: bool) -> bytes:
    if "${{" in installation.requirement + zone or not re.fullmatch(r"[\w./-]+", branch):
        raise AgentsiteError("That branch or source has characters that a workflow would misread.")
    template = Path(__file__).with_name("workflow.yml").read_text(encoding="utf-8")
    template = _ONLY_ENCRYPTED.sub("" if public else r"\1", template)
    values = {
        # JSON strings are YAML too.
        "branch": json.dumps(branch, ensure_ascii=False),
        "source": json.dumps(installation.requirement, ensure_ascii=False),
        "folder": SESSIONS_FOLDER,
        "options": shlex.join(["--timezone", zone, *["--encrypt"] * (not public)]),
    }
    return _Template(template).substitute(values).encode()


def is_encrypted(workflow: Path) -> bool:
    return b"--encrypt" in workflow.read_bytes()
