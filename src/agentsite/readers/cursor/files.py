"""Works out whose a Cursor transcript is. It holds no id, and its folder's name is lossy."""

import os
from collections.abc import Iterator
from pathlib import Path

from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.reader import Capture, FileStream, Head, Source
from agentsite.readers.common.slugs import folder_behind
from agentsite.readers.common.values import text
from agentsite.readers.cursor import LOG, READER, TEXT, TRANSCRIPTS, TRUST


def capture(source: Source) -> Iterator[Capture]:
    if not os.path.getsize(source.path):
        return
    path, log = Path(source.path), FileStream(source.path)
    project = next((each.parent for each in path.parents if each.name == TRANSCRIPTS), None)
    cwd = text(sidecar_fields(source.sidecars, TRUST).get("workspacePath"))
    if project and not cwd:
        cwd = folder_behind(project, log)
    parent_id = path.parent.parent.name if path.parent.name == "subagents" else None
    head = Head(agent=READER.id, id=path.stem, parent_id=parent_id, cwd=cwd or None)
    yield Capture(head, source.path, {TEXT if path.suffix == ".txt" else LOG: log})
