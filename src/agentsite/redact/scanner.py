"""Runs the built-in rules and the user's patterns over a buffer."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import re2

from agentsite.config import RedactSettings
from agentsite.errors import AgentsiteError
from agentsite.redact.assignments import find_assignments
from agentsite.redact.buffer import encode
from agentsite.redact.credentials import find_credentials
from agentsite.redact.escapes import find_escaped
from agentsite.redact.finding import Finding, Rule
from agentsite.redact.private_keys import find_private_keys
from agentsite.redact.providers import find_tokens

# Where rules agree on a span, the first names its kind.
_RULES: tuple[Rule, ...] = (find_tokens, find_private_keys, find_credentials, find_assignments)


class Scanner:
    def __init__(self, settings: RedactSettings) -> None:
        patterns = [_compile(pattern, "patterns") for pattern in settings.patterns]
        self._rules: list[Rule] = [
            *_RULES,
            partial(find_escaped, _RULES),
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
    if "\b" in pattern:  # in TOML's double quotes, \b is a backspace, and would never match
        raise AgentsiteError(f"Put the pattern {pattern!r} of redact.{setting} in 'single quotes'.")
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
    matches = pattern.finditer(data)
    if b"$" in pattern.pattern and b"\r\n" in data:  # RE2's `$` does not know Windows' line ends
        matches = chain(matches, pattern.finditer(data.replace(b"\r\n", b"\n\n")))
    for match in matches:
        start, end = match.span(group)
        text = data[start:end]
        if value := text.strip():
            start += len(text) - len(text.lstrip())
            yield Finding(start, start + len(value), "custom")
