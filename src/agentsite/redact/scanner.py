"""Runs the built-in rules and the user's patterns over a buffer."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import re2

from agentsite.config import RedactSettings
from agentsite.errors import AgentsiteError
from agentsite.redact.assignments import find_assignments
from agentsite.redact.buffer import encode
from agentsite.redact.credentials import find_credentials
from agentsite.redact.finding import Finding, Rule, Search
from agentsite.redact.private_keys import KEY_SEARCH, find_private_keys
from agentsite.redact.providers import TOKEN_SEARCH, find_tokens

_TOKEN_OR_KEY = Search(f"{TOKEN_SEARCH.pattern}|{KEY_SEARCH.pattern}")


def _find_by_shape(data: bytes) -> Iterator[Finding]:
    if any(_TOKEN_OR_KEY.spans(data)):  # most text has neither, and is read once
        yield from find_tokens(data)
        yield from find_private_keys(data)


# Where rules agree on a span, the first names its kind.
SECRET_RULES: tuple[Rule, ...] = (_find_by_shape, find_credentials, find_assignments)


class Scanner:
    def __init__(self, settings: RedactSettings, rules: Iterable[Rule] = SECRET_RULES) -> None:
        patterns = [_compile(pattern, "patterns") for pattern in settings.patterns]
        self._rules: list[Rule] = [
            *rules,
            *(partial(_find_custom, pattern) for pattern in patterns),
        ]
        self._allowed = [_compile(pattern, "allow") for pattern in settings.allow]
        self._allowed_literally = set(map(encode, settings.allow))

    def scan(self, data: bytes, also: Iterable[Finding] = ()) -> list[Finding]:
        """The findings that no exception allows, in order. They may overlap."""
        findings = [finding for rule in self._rules for finding in rule(data)]
        findings += also
        findings.sort(key=lambda finding: (finding.start, -finding.end))
        return [found for found in findings if not self.allows(data[found.start : found.end])]

    def allows(self, value: bytes) -> bool:
        return value in self._allowed_literally or any(
            pattern.fullmatch(value) for pattern in self._allowed
        )


def _compile(pattern: str, setting: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    try:
        re2.compile(encode(pattern), options)  # so that an error quotes the pattern as written
        return re2.compile(b"(?m)" + encode(pattern), options)
    except re2.error as error:
        reason = error.args[0]
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        raise AgentsiteError(
            f"`{pattern}` in redact.{setting} is not a valid pattern: {reason}. "
            "Patterns use RE2 syntax, which has no look-around or back-references."
        ) from None


def _find_custom(pattern: Any, data: bytes) -> Iterator[Finding]:
    group = pattern.groupindex.get(b"secret", 0)
    for match in pattern.finditer(data):
        start, end = match.span(group)
        text = data[start:end]
        if value := text.strip():
            start += len(text) - len(text.lstrip())
            yield Finding(start, start + len(value), "custom")
