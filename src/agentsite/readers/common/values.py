"""Takes values out of log records, where any field may be missing or of the wrong type."""

import binascii
import json
from datetime import UTC, datetime
from typing import Any

import orjson

from agentsite.model import Attachment

# Outside these years a time is a broken clock or a placeholder, and would stretch every chart.
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC).timestamp()
_LATEST = datetime(2100, 1, 1, tzinfo=UTC).timestamp()
_LARGEST_COUNT = 10**12
# Tool input nested deeper than this is kept as JSON text, which nothing has to walk.
ARGUMENT_DEPTH = 32


def text(value: Any) -> str:
    return value if type(value) is str else ""


def table(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else {}


def items(value: Any) -> list[Any]:
    return value if type(value) is list else []


def tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def integer(value: Any) -> int | None:
    if type(value) is not int:
        try:
            value = int(float(value)) if type(value) in (str, float) else None
        except (ValueError, OverflowError):
            return None
    return value if value is not None and abs(value) <= _LARGEST_COUNT else None


def count(value: Any) -> int:
    if type(value) is int and 0 <= value <= _LARGEST_COUNT:
        return value
    return 0 if value is None else max(integer(value) or 0, 0)


def timestamp(value: Any) -> float | None:
    """An ISO time, in UTC unless it says otherwise, or seconds or milliseconds since the epoch."""
    try:
        moment = datetime.fromisoformat(value)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (TypeError, ValueError, OverflowError):
        try:
            seconds = float(value)
        except (TypeError, ValueError):
            return None
        seconds = seconds / 1000 if seconds > _LATEST else seconds
    return seconds if _EARLIEST <= seconds < _LATEST else None


def parsed(value: Any) -> Any:
    """The value inside a string of JSON. Anything else comes back as it is."""
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        return value


def readable(value: Any) -> str:
    """Text as it is, and any other value as indented JSON."""
    if value is None or type(value) is str:
        return value or ""
    return json.dumps(shallow(value), ensure_ascii=False, indent=2)


def shallow(value: Any, depth: int = ARGUMENT_DEPTH) -> Any:
    if type(value) is dict:
        if depth:
            return {key: shallow(item, depth - 1) for key, item in value.items()}
    elif type(value) is list:
        if depth:
            return [shallow(item, depth - 1) for item in value]
    else:
        return value
    return json.dumps(value, ensure_ascii=False)


def tag_text(markup: str, name: str) -> str:
    """What stands between the first `<name>` and the last `</name>`. Tags inside are just text."""
    _, opened, rest = markup.partition(f"<{name}>")
    inside, closed, _ = rest.rpartition(f"</{name}>")
    return (inside if closed else rest).strip("\n") if opened else ""


def attachment(media_type: str, encoded: str, name: str = "") -> Attachment:
    """An attachment from base64. If that does not decode, its place is still marked."""
    try:
        data = binascii.a2b_base64(encoded)
    except ValueError:
        data = b""
    return attachment_of(media_type, data, name)


def attachment_of(media_type: str, data: bytes, name: str = "") -> Attachment:
    if media_type.startswith("text/") or media_type.endswith(("json", "xml", "yaml")):
        return Attachment(media_type, name=name, text=data.decode(errors="replace"))
    return Attachment(media_type, data, name)


def attachment_at(url: str, name: str = "") -> Attachment:
    """An attachment from a data URL. Any other address is only named, never fetched."""
    header, _, encoded = url.partition(",")
    if header.startswith("data:") and header.endswith(";base64"):
        return attachment(header[5:].partition(";")[0], encoded, name)
    return Attachment("", name=name or url)
