"""Copilot chat in VS Code: a JSON document, or a log of patches to one, for each session.

Checked in January 2027 against published logs of October 2025 to February 2026.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.documents import (
    document_stream,
    entries_of,
    fields_of,
    part_identity,
)
from agentsite.readers.common.folders import (
    editor_folders,
    path_of_uri,
    sidecar_fields,
    sidecars_in,
)
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    GeneratedStream,
    Head,
    Links,
    Reader,
    Source,
    Stream,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, tables, text
from agentsite.readers.vscode.patches import replayed_lines

LOG = "log.jsonl"
REQUEST_ID = "requestId"
_WORKSPACE = "workspace.json"
_UUID_LENGTH = 36


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    """Workspace storage also holds every extension's files, so it is not walked."""
    roots = []
    for user in editor_folders(home, env):
        roots += sorted(user.glob("workspaceStorage/*/chatSessions"))
        roots += user.glob("profiles/*/globalStorage/emptyWindowChatSessions")
        roots.append(user / "globalStorage" / "emptyWindowChatSessions")
    return roots


def _sniff(sample: Sample) -> bool:
    fields = sample.fields
    if fields.get("kind") == 0 and "v" in fields:
        return b'"creationDate"' in sample.head and b'"requests"' in sample.head
    return "requests" in fields and ("responderUsername" in fields or "initialLocation" in fields)


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        workspace, folder = os.path.split(os.path.dirname(path))
        yield Source(path, sidecars_in(workspace, _WORKSPACE) if folder == "chatSessions" else {})


def _capture(source: Source) -> Iterator[Capture]:
    if not os.path.getsize(source.path):
        return
    file, name = FileStream(source.path), Path(source.path).stem
    log: Stream = GeneratedStream(replayed_lines, (file, "requests", REQUEST_ID))
    if "kind" not in Sample(source.path).fields:
        log = document_stream(file, "requests", REQUEST_ID)
    if len(name) != _UUID_LENGTH or name.count("-") != 4:
        # A copy, or the result of "Export Chat", which has no id.
        first = next(entries_of(log), {})
        name = text(fields_of(log).get("sessionId")) or text(first.get(REQUEST_ID)) or name
    workspace = sidecar_fields(source.sidecars, _WORKSPACE)
    cwd = path_of_uri(workspace.get("folder")) or _folder_named_in(log)
    if not cwd and (listing := path_of_uri(workspace.get("workspace"))).endswith("code-workspace"):
        cwd = listing.rpartition("/")[0]
    yield Capture(Head(agent=READER.id, id=name, cwd=cwd or None), source.path, {LOG: log})


def _folder_named_in(log: Stream) -> str:
    for request in entries_of(log):
        cache_key = text(table(table(request.get("result")).get("metadata")).get("cacheKey"))
        bases = (part.get("baseUri") for part in tables(request.get("response")))
        if uri := next(filter(None, bases), cache_key if "://" in cache_key else None):
            return path_of_uri(uri).rstrip("/\\")
    return ""


def _link(capture: Capture) -> Links:
    first = next(entries_of(capture.streams[LOG]), {})
    return tied_by(text(first.get(REQUEST_ID)) or capture.head.key)


READER = Reader(
    id="vscode",
    label="VS Code Copilot",
    roots=_roots,
    is_log=lambda path: path.endswith((".json", ".jsonl")),
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=part_identity(REQUEST_ID),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json", ".jsonl"),
)
