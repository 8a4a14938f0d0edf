"""Where Cline and its forks keep their tasks, and which of them wrote one."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path

import msgspec

from agentsite.readers.common.documents import document_stream, entries_of, part_identity
from agentsite.readers.common.folders import (
    app_folders,
    editor_folders,
    overridden,
    sidecar_as,
    sidecar_fields,
    sidecars_in,
)
from agentsite.readers.common.reader import (
    BytesStream,
    Capture,
    FileStream,
    Head,
    Reader,
    Record,
    Source,
    Stream,
    read_text,
    reading_in,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import items, parsed, table, tables, text

# What the model was sent, what the panel showed, and the CLI's messages.
API, PANEL, MESSAGES = "api.jsonl", "panel.jsonl", "messages.jsonl"
ABOUT, METADATA = "history_item.json", "task_metadata.json"
_PANEL_FILE, _CLI_ENDING = "ui_messages.json", ".messages.json"
_TASK_FILES = ("api_conversation_history.json", _PANEL_FILE, "claude_messages.json")
_EXTENSIONS = {
    "cline": "saoudrizwan.claude-dev",
    "roo": "rooveterinaryinc.roo-cline",
    "kilo-legacy": "kilocode.kilo-code",
}
_SUBAGENTS = ("subagent", "teammate")
_FOLDER_HEADINGS = ("# Current Working Directory (", "# Current Workspace Directory (")


def reader_for(agent: str, label: str) -> Reader:
    return Reader(
        id=agent,
        label=label,
        roots=partial(_roots, agent),
        is_log=lambda path: path.endswith((*_TASK_FILES, _CLI_ENDING)),
        sniff=lambda sample: _writer(sample) == agent,
        gather=_gather,
        capture=partial(_capture, agent),
        identify=_identify,
        read=reading_in("agentsite.readers.cline.family"),
        endings=(".json",),
    )


def _roots(agent: str, home: Path, env: Mapping[str, str]) -> list[Path]:
    forks = [each for name in ("Cursor", "Windsurf") for each in app_folders(home, env, name)]
    editors = [*editor_folders(home, env), *(each / "User" for each in forks if each.is_dir())]
    found = [editor / "globalStorage" / _EXTENSIONS[agent] / "tasks" for editor in editors]
    if agent == "cline":
        base = overridden(env, "CLINE_DIR", home / ".cline")
        data = overridden(env, "CLINE_DATA_DIR", base / "data")
        found += [data / "tasks", overridden(env, "CLINE_SESSION_DATA_DIR", data / "sessions")]
    return found


def _writer(sample: Sample) -> str | None:
    """A task that was moved out of its extension's folder is Roo's if it has Roo's own file."""
    fields = sample.fields.keys()
    if sample.name.endswith(_CLI_ENDING):
        return "cline" if "messages" in fields and fields & {"sessionId", "updated_at"} else None
    if sample.name not in _TASK_FILES or not fields & {"role", "say", "ask"}:
        return None
    path = Path(sample.path)
    named = (agent for agent, extension in _EXTENSIONS.items() if extension in path.parts)
    return next(named, "roo" if path.with_name(ABOUT).exists() else "cline")


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    listed, folders = cache(_listed_tasks), set()
    for path in paths:
        folder, name = os.path.split(path)
        if name.endswith(_CLI_ENDING):
            about = os.path.join(folder, f"{os.path.basename(folder)}.json")
            yield Source(path, sidecar_as(ABOUT, about))
        elif folder not in folders:
            folders.add(folder)
            logs = [os.path.join(folder, each) for each in sidecars_in(folder, *_TASK_FILES)]
            first, *others = logs or [path]
            source = Source(first, sidecars_in(folder, ABOUT, METADATA), related=others)
            listing = str(Path(folder).parent.parent / "state" / "taskHistory.json")
            if entry := listed(listing).get(os.path.basename(folder)):
                source.sidecars.setdefault(ABOUT, BytesStream(msgspec.json.encode(entry)))
                source.consulted.append(listing)
            yield source


def _listed_tasks(path: str) -> dict[str, Record]:
    """Cline describes all its tasks in one file."""
    listing = tables(parsed(read_text(FileStream(path)))) if os.path.isfile(path) else []
    return {text(entry.get("id")): entry for entry in listing}


def _capture(agent: str, source: Source) -> Iterator[Capture]:
    about, path = sidecar_fields(source.sidecars, ABOUT), Path(source.path)
    streams: dict[str, Stream] = dict(source.sidecars)
    own_id, parent_id = path.parent.name, text(about.get("parentTaskId"))
    if path.name.endswith(_CLI_ENDING):
        streams[MESSAGES] = document_stream(FileStream(source.path), "messages", "id")
        fields = Sample(source.path).fields
        stem = path.name.removesuffix(_CLI_ENDING)
        own_id = text(fields.get("sessionId") or about.get("session_id")) or stem
        # A subagent's id is its root's and its own. Its file may name only the root, or be cut.
        in_roots_folder = not fields.get("agent") and own_id == path.parent.name != stem
        if "__" not in own_id and (fields.get("agent") in _SUBAGENTS or in_roots_folder):
            own_id += f"__{stem}"
        parent_id = own_id.partition("__")[0] if "__" in own_id else ""
    else:
        for log in reversed([source.path, *source.related]):
            name = API if "role" in Sample(log).fields or log.endswith(_TASK_FILES[0]) else PANEL
            streams[name] = document_stream(FileStream(log), None, "ts")
    places = (text(about.get(name)) for name in ("workspace", "cwdOnTaskInitialization", "cwd"))
    logs = (_folder_in(streams[name]) for name in (API, PANEL) if name in streams)
    cwd = next(filter(None, places), None) or next(filter(None, logs), None)
    yield Capture(
        Head(agent=agent, id=own_id, parent_id=parent_id or None, cwd=cwd), source.path, streams
    )


def _folder_in(log: Stream) -> str | None:
    """The first request lists the files of the workspace, under a heading that names it."""
    for item in islice(entries_of(log), 5):
        sent = [block.get("text") for block in tables(item.get("content"))]
        for passage in (table(parsed(item.get("text"))).get("request"), *reversed(sent)):
            for heading in _FOLDER_HEADINGS:
                if line := text(passage).partition(heading)[2].partition("\n")[0]:
                    folder, closed, _ = line.partition(") Files")
                    return folder if closed and folder else None
    return None


def _identify(record: Record) -> Hashable | None:
    """Resuming a task adds blocks to its last message, which in Cline has no id or time."""
    if item := table(record.get("item")):
        own = item.get("id") or item.get("ts") or items(item.get("content"))[:1] or item
        return hash(repr((item.get("role"), own)))
    return part_identity("")(record)
