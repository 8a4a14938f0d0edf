"""A tool call's arguments as text."""

from typing import Any

_MAX_INDENT = 16


def argument_text(arguments: dict[str, Any]) -> str:
    """Indented like YAML, but with strings as they are, so that they can be read and found."""
    lines = []
    pending: list[tuple[int, str, Any]] = [(0, f"{k}:", v) for k, v in reversed(arguments.items())]
    while pending:
        depth, label, value = pending.pop()
        line = "  " * min(depth, _MAX_INDENT) + label
        if isinstance(value, str):
            line += ("\n" if "\n" in value else " ") + value
        elif value and isinstance(value, dict):
            pending += [(depth + 1, f"{k}:", v) for k, v in reversed(value.items())]
        elif value and isinstance(value, list):
            pending += [(depth + 1, "-", item) for item in reversed(value)]
        else:
            line += " null" if value is None else f" {str(value).lower()}"
        lines.append(line)
    return "\n".join(lines)
