"""What the readers of web exports share, apart from capturing them."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from agentsite.errors import DamagedStreamError
from agentsite.model import Problem
from agentsite.readers.common.documents import entry_id, is_part
from agentsite.readers.common.reader import Record, Stream, UnsupportedLogError
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, timestamp

if TYPE_CHECKING:
    from agentsite.readers.common.draft import Draft

LOG = "log.jsonl"


def first_conversation(sample: Sample) -> Record:
    """Its first members, whether the file is the zip or its list."""
    if not sample.head.startswith(b"PK\x03\x04"):
        return sample.fields
    from agentsite.readers.common.exports import zipped_fields

    try:
        return zipped_fields(sample.path)
    except (DamagedStreamError, UnsupportedLogError) as error:
        sample.damage.append(Problem(sample.path, str(error)))
        return {}


def message_identity(record: Record, id_name: str) -> Hashable | None:
    """A conversation's own members have none, so every export's version of them is kept."""
    return entry_id(record.get("item"), id_name)


def load_conversation(
    draft: "Draft", lines: Stream, id_name: str, updated_name: str
) -> tuple[Record, dict[str, Record]]:
    """The conversation as the latest export had it, and the messages of all exports by id."""
    versions: list[Record] = []
    messages: dict[str, Record] = {}

    def take(record: Record) -> None:
        if "item" in record:
            own_id = entry_id(record["item"], id_name) or f"#{len(messages)}"
            messages[own_id] = table(record["item"])
        else:
            versions.append(table(record.get("field")))

    draft.read(lines, is_part, take)
    versions.sort(key=lambda version: timestamp(version.get(updated_name)) or 0)
    return versions[-1] if versions else {}, messages
