"""Reads the tasks of Cline and its forks, and the sessions of Cline's CLI."""

from agentsite.model import Session
from agentsite.readers import all_readers
from agentsite.readers.cline.cli import read_messages
from agentsite.readers.cline.files import MESSAGES
from agentsite.readers.cline.task import Task
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family


def read_family(family: Family) -> list[Session]:
    return finish_with_subagents(_read(capture, family) for capture in family.captures)


def _read(capture: Capture, family: Family) -> Draft:
    label = all_readers()[capture.head.agent].label
    draft = Draft(capture.head, label, capture.source, family.spool)
    if MESSAGES in capture.streams:
        read_messages(draft, capture.streams)
    else:
        Task(draft, capture.streams).read()
    return draft
