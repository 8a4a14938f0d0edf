"""ATIF, the Agent Trajectory Interchange Format: one JSON document for each run. It has no folder.

Checked in January 2027 against Harbor's trajectory models, versions 1.0 to 1.8, and its conversions
of published Claude Code and Codex logs.
"""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

import xxhash

from agentsite.readers.common.documents import document_stream, fields_of, is_part, part_identity
from agentsite.readers.common.jsonl import RecordLines, blocks
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    Head,
    Links,
    Reader,
    Record,
    Source,
    Stream,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, tables, text

TRAJECTORY, STEP_ID = "trajectory.jsonl", "step_id"


def is_trajectory(sample: Sample) -> bool:
    return text(sample.fields.get("schema_version")).startswith("ATIF-v")


def is_devin_transcript(sample: Sample) -> bool:
    if Path(sample.path).parts[-4:-1] == ("devin", "cli", "transcripts"):
        return "steps" in sample.fields
    return is_trajectory(sample) and table(sample.fields.get("agent")).get("name") == "devin"


def trajectory_stream(path: str) -> Stream:
    return document_stream(FileStream(path), "steps", STEP_ID)


def folder_in(fields: Record) -> str | None:
    """The format has no field for it, and those who write one disagree on where."""
    agent = table(fields.get("agent"))
    for place in (fields, table(fields.get("extra")), agent, table(agent.get("extra"))):
        several = place.get("cwds") or place.get("workspace_dirs")
        first = several[0] if type(several) is list and several else None
        if folder := text(place.get("cwd") or place.get("working_directory") or first):
            return folder
    return None


def _own_id(fields: Record, path: str) -> str:
    """A run's `session_id` is optional, and its other files may share it."""
    if own := text(fields.get("trajectory_id")):
        return own
    if run := text(fields.get("session_id")):
        stem = Path(path).stem
        return run if stem in ("trajectory", run) else f"{run}/{stem}"
    digest = xxhash.xxh3_64()
    for block in blocks(FileStream(path)):
        digest.update(block)
    return digest.hexdigest()


def _capture(source: Source) -> Iterator[Capture]:
    fields = fields_of(log := trajectory_stream(source.path))
    head = Head(agent=READER.id, id=_own_id(fields, source.path), cwd=folder_in(fields))
    yield Capture(head, source.path, {TRAJECTORY: log})


def results_of(step: Record) -> list[Record]:
    return tables(table(step.get("observation")).get("results"))


def beside(source: str, name: str) -> str:
    """Names another trajectory among those that were found. No file is opened by it."""
    return os.path.normpath(os.path.join(os.path.dirname(source), name)) if name else ""


def _link(capture: Capture) -> Links:
    ties = [capture.head.id, os.path.normpath(capture.source)]
    for record in RecordLines(capture.streams[TRAJECTORY], is_part):
        continued = table(record.get("field")).get("continued_trajectory_ref")
        ties.append(beside(capture.source, text(continued)))
        for result in results_of(table(record.get("item"))):
            for ref in tables(result.get("subagent_trajectory_ref")):
                ties.append(beside(capture.source, text(ref.get("trajectory_path"))))
                ties.append(text(ref.get("trajectory_id") or ref.get("session_id")))
    return tied_by(*ties)


def _companions(path: str) -> list[str]:
    """Harbor names a run's other files `trajectory.<part>.json`."""
    found = sorted(glob.glob(f"{glob.escape(path.removesuffix('.json'))}.*.json"))
    return [each for each in found if is_trajectory(Sample(each))]


READER = Reader(
    id="atif",
    label="ATIF trajectory",
    roots=lambda home, env: [],
    is_log=lambda path: False,
    sniff=lambda sample: is_trajectory(sample) and not is_devin_transcript(sample),
    capture=_capture,
    link=_link,
    identify=part_identity(STEP_ID),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json",),
    subagent_logs=_companions,
)
