"""Finds the log text in model objects by their fields' types, so that no field is forgotten."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct

from agentsite.redact.names import Name, classify

# A string, or a string with the secret-sounding name that structured data gave it.
Entry = str | tuple[Name, str]


@cache
def text_fields(struct: type[Struct]) -> tuple[str, ...]:
    return tuple(field.name for field in msgspec.structs.fields(struct) if _holds_text(field.type))


def _holds_text(annotation: Any) -> bool:
    if annotation in (str, Any, dict, list):
        return True
    if get_origin(annotation) is Literal:
        return False
    if arguments := get_args(annotation):
        return any(map(_holds_text, arguments))
    return isinstance(annotation, type) and issubclass(annotation, Struct)


class Fields:
    """Every place in some objects that holds text. No depth of nesting overflows it."""

    def __init__(self, objects: Iterable[object]) -> None:
        self._attributes: list[tuple[Struct, str, str]] = []
        self._items: list[tuple[Any, Any, Entry]] = []
        self._dicts: list[dict[Any, Any]] = []
        pending: list[tuple[Any, Name | None]] = [(item, None) for item in objects]
        while pending:
            holder, name = pending.pop()
            if isinstance(holder, Struct):
                for field in text_fields(type(holder)):
                    if not (value := getattr(holder, field)):
                        continue
                    if isinstance(value, str):
                        self._attributes.append((holder, field, value))
                        continue
                    if isinstance(value, tuple):
                        setattr(holder, field, value := list(value))
                    pending.append((value, None))
            elif isinstance(holder, dict):
                self._dicts.append(holder)
                for key in holder:
                    self._visit(holder, key, _name_in_dict(holder, key, name), pending)
            elif isinstance(holder, list):
                for index in range(len(holder)):
                    self._visit(holder, index, name or _name_in_list(holder, index), pending)

    def _visit(self, holder: Any, key: Any, name: Name | None, pending: list[Any]) -> None:
        value = holder[key]
        if isinstance(value, str):
            self._items.append((holder, key, (name, value) if name else value))
        elif name and type(value) is int:
            self._items.append((holder, key, (name, str(value))))
        elif isinstance(value, tuple):
            holder[key] = list(value)
            pending.append((holder[key], name))
        elif isinstance(value, dict | list | Struct):
            pending.append((value, name))

    def entries(self) -> list[Entry]:
        """Each distinct entry once, the named ones first."""
        items = [entry for _, _, entry in self._items]
        named = [entry for entry in items if isinstance(entry, tuple)]
        keys = [key for holder in self._dicts for key in holder if isinstance(key, str)]
        attributes = [text for _, _, text in self._attributes]
        return list(dict.fromkeys([*named, *items, *keys, *attributes]))

    def update(self, changes: dict[Entry, bytearray]) -> None:
        """Empties `changes`, so that a huge text is freed before its successor is decoded."""
        attributes = [(*at[:2], changes[at[2]]) for at in self._attributes if at[2] in changes]
        for holder, key, entry in self._items:
            if entry in changes:
                holder[key] = changes[entry].decode(errors="replace")
        for holder in self._dicts:
            if any(key in changes for key in holder):
                _rename_keys(holder, changes)
        changes.clear()
        self._attributes.clear()
        for struct, field, data in attributes:
            setattr(struct, field, "")
            setattr(struct, field, data.decode(errors="replace"))


def _name_in_dict(holder: dict[Any, Any], key: Any, outer: Name | None) -> Name | None:
    if key in ("value", "Value"):  # as in {"name": "DB_PASSWORD", "value": …}
        key = holder.get("name") or holder.get("key") or holder.get("Name") or holder.get("Key")
        if not isinstance(key, str):
            return outer
    return classify(key) if isinstance(key, str) else None


def _name_in_list(holder: list[Any], index: int) -> Name | None:
    """The option before an argument, as in ["--password", …]."""
    before = holder[index - 1] if index else None
    if isinstance(before, str) and before.startswith("--") and "=" not in before:
        return None if str(holder[index]).startswith("--") else classify(before)
    return None


def _rename_keys(holder: dict[Any, Any], changes: Mapping[Entry, bytearray]) -> None:
    """Keys that become equal are numbered, so that no value is lost."""
    items = list(holder.items())
    holder.clear()
    for position, (key, value) in enumerate(items, 1):
        key = changes[key].decode(errors="replace") if key in changes else key
        while key in holder:
            key = f"{key} ({position})"
        holder[key] = value
