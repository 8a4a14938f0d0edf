"""Keeps a client's logs as fixtures, without its instruction texts or this machine's paths."""

import hashlib
import json
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from scripts.clients.play import Play

FIXTURES = Path(__file__).resolve().parents[2] / "tests" / "fixtures"
_HOME = "/home/dev"
_LEFT_OUT = "(left out)"
_IN_SESSION_TABLE = re.compile(
    r"(?:CREATE TABLE|INSERT INTO) \W?"
    r"(?:sessions?|messages?|part|session_message|session_model_usage)\b"
)
# Members that hold nothing but instructions and declarations of tools.
_INSTRUCTIONS = ("sections", "toolsAdded", "dynamic_tools", "tools", "tool_declarations")
# Nothing in the story is this long, except under these names.
_LONGEST_TEXT = 160
_STORY_MEMBERS = re.compile(r"output|error|diff|patch|stdout|stderr|resultDisplay", re.I)
_TAGGED = re.compile(r"\s*(<[\w -]+>).*(</[\w -]+>)\s*", re.S)


def keep(play: Play) -> None:
    """Replaces what an earlier run kept, and leaves the invented fixtures alone."""
    folder = FIXTURES / play.client.agent
    for old in [path for path in folder.glob("*/**/*") if path.is_file()]:
        if "demo" in str(old.relative_to(folder)) or f"{_HOME}/demo".encode() in old.read_bytes():
            old.unlink()
    for log in [*play.logs(), *play.exports.glob("*")]:
        name = _anonymous(play, str(log.relative_to(play.home)))
        # Agents keep their logs in hidden folders. Anything else must be given as a path.
        _copy(play, log, folder / ("home" if name.startswith(".") else "files") / name)


def _copy(play: Play, source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.suffix == ".db":
        target.with_suffix(".db.sql").write_text(_anonymous(play, _session_tables(source)))
        return
    content = _anonymous(play, source.read_text())
    if source.suffix == ".jsonl":
        records = (_trimmed(json.loads(line)) for line in content.splitlines())
        compact = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in records)
        content = "".join(f"{line}\n" for line in compact)
    elif source.name.endswith(".messages.json"):
        content = json.dumps(_trimmed(json.loads(content)), ensure_ascii=False) + "\n"
    target.write_text(content)


def _session_tables(path: Path) -> str:
    with closing(sqlite3.connect(path)) as database:
        with suppress(sqlite3.OperationalError):  # only Hermes has this column; nothing is saved
            database.execute("UPDATE sessions SET system_prompt = NULL")
        statements = [each for each in database.iterdump() if _IN_SESSION_TABLE.match(each)]
    return "".join(f"{each}\n" for each in ["BEGIN;", *statements, "COMMIT;"])


def _anonymous(play: Play, text: str) -> str:
    def digest(folder: str) -> str:
        return hashlib.sha256(folder.encode()).hexdigest()

    text = text.replace(digest(str(play.project)), digest(f"{_HOME}/demo"))
    # Folders are also named after a path, with dashes for its slashes.
    for old, new in ((str(play.home), _HOME), (str(play.installed), "/opt/client")):
        text = text.replace(old[1:], new[1:])
        text = text.replace(re.sub(r"\W", "-", old[1:]), new[1:].replace("/", "-"))
    return text


def _trimmed(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        if "exitCode" in value:
            return value
        if "displayName" in value:  # a call, which may quote its tool's description
            value = value | {"description": _LEFT_OUT}
        return {key: _trimmed(each, key) for key, each in value.items() if key not in _INSTRUCTIONS}
    if isinstance(value, list):
        return [_trimmed(each, name) for each in value]
    if not isinstance(value, str) or len(value) <= _LONGEST_TEXT or _STORY_MEMBERS.search(name):
        return value
    if "Traceback" in value:
        return value
    tagged = _TAGGED.fullmatch(value)
    return f"{tagged[1]}{_LEFT_OUT}{tagged[2]}" if tagged else _LEFT_OUT
