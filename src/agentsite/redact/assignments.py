"""Values given to a secret-sounding name, in config files, code, commands and prose."""

import re
from collections.abc import Iterator

from agentsite.redact.credentials import in_authorization, in_cookies
from agentsite.redact.finding import NEW_LINE, Finding, Search, text_at
from agentsite.redact.literals import (
    bare_end,
    is_code,
    is_variable,
    jumbled_end,
    jumbled_line_end,
    quoted_end,
)
from agentsite.redact.names import STEMS, Name, classify
from agentsite.redact.values import is_secret

_QUOTE = r"""\\*["'`]"""
_CLOSE = rf"(?:{_QUOTE})?(?:\[?\]|\))?(?:\*\*)?"
_TYPED = r"\??: *&?[A-Za-z][\w\[\]<>|' ]{1,30} = *(?:Field\(default=)?| string = *"
_DEFAULT = rf"{_CLOSE} *(?:\|\|=?|\?\?=?| or ) *"
_ASSIGN = rf"{_CLOSE}[ \t]*(?:=>|[:?]=|={{1,3}}|:|\xef\xbc\x9a)(?:\*\*)?[ \t]*"
# The ways in which a value follows its name. The first that fits is taken.
_LINKS = {
    # name: DB_PASSWORD / value: …   and   key="Password" value="…"
    "pair": rf"(?:{_QUOTE})?,?(?:{NEW_LINE}| +)?(?:{_QUOTE})?[Vv]alue(?:{_QUOTE})? *[:=] *",
    "block": rf"(?:: *[|>][-+]?| *= *(?:{_QUOTE}){{3}}){NEW_LINE}",
    # The last is a Terraform variable.
    "declaration": rf"(?:{_TYPED}|{_DEFAULT}|{_QUOTE} \{{(?:{NEW_LINE}\w+ *= [\w \"\\]+)*?"
    rf"{NEW_LINE}default *= )(?=[rb]?{_QUOTE})",
    "next_line": rf"{_ASSIGN}[(\[]?{NEW_LINE}",
    "assign": rf":-|: +(?:!!str|&[a-z_-]+) +|{_ASSIGN}(?:\[(?={_QUOTE}))?",
    "argument": rf"{_QUOTE}, *(?:default=)?",
    "call": r"\(",
    # <password>…   <entry key="password">…   <key>password</key><string>…
    "element": rf"(?:</(?:key|name)>(?:{NEW_LINE})?<(?:string|value)"
    rf"|(?: [\w:]+=[^<>\n]{{0,80}})?\\*\")?>(?:<!\[CDATA\[|{NEW_LINE})?",
    "prose": r" (?:is now|is|was|to):? ",
    "column": r"\t| +(?:\||\xe2\x94\x82) +|  +",
    "space": rf" (?:\\+{NEW_LINE})?",
}
_LINK = re.compile("|".join(f"(?P<{name}>{link})" for name, link in _LINKS.items()).encode())

_NAME_END = rf"(?i:{STEMS})[\w-]*"
_SEARCH = Search(
    "|".join(
        [
            rf"{_NAME_END}(?:{_LINKS['pair']}|{_ASSIGN}|{_LINKS['column']})",
            rf"{_NAME_END}(?:{_TYPED}|{_DEFAULT}|{_LINKS['argument']}|[( ]){_QUOTE}",
            rf"{_NAME_END}(?:{_QUOTE} \{{|\\*\">|</(?:key|name)>)",
            rf"(?i:password|passphrase|secret|token|key){_LINKS['prose']}",
            r"(?i:password|token) [A-Za-z]*\d",
            rf"<[\w:.-]*{_NAME_END}(?: [^<>\n]*\")?>",
            rf"(?:\s--?|ENV |setx? |set -g?x |setenv |define )[\w-]*{_NAME_END} ",
            r"(?:aws_secret_access_key|requirepass|masterauth|bindpw|rootpw|_authToken) ",
        ]
    )
)
_STEM = re.compile(_NAME_END.encode())
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_LONGEST_NAME = 100
# A value is judged by its start, so that a long line of names is not read once for each.
_JUDGED = 1024

# A test's result, a verb and a function's signature.
_INNOCENT = (b"PASS: ", b"PASS  ", b"PASS\t", b"Pass: ", b"Pass ", b"pass ", b"sig:", b"sig: ")

# Of Redis and OpenLDAP, whose values follow a space.
_DIRECTIVES = (b"requirepass", b"masterauth", b"bindpw", b"rootpw")

_OPENING = re.compile(
    rb"""(?:[rbfuL@]|SecretStr\(|Some\(|ConvertTo-SecureString )?((?:\\*"){3}|'{3}|\\*["'`])"""
)
_HEADER_VALUE = re.compile(rb"""(?i)(?:(?!cookie:|authorization:)[^\r\n'`\\]|\\[^nr\n])*+""")
_ELEMENT = re.compile(rb"[^<\n]*?(?=(?:%b)?</|\]\]>)" % NEW_LINE.encode())
# What makes a bare `key` an API's: the word before it, or its place in a URL.
_API_KEY_BEFORE = re.compile(rb"(?i)(?:(?:api|secret|access) |[?&])\Z")
_NEXT_IN_LIST = re.compile(
    rb"%b,(?:%b| *)(?=%b)" % (_QUOTE.encode(), NEW_LINE.encode(), _QUOTE.encode())
)


def find_assignments(data: bytes) -> Iterator[Finding]:
    done = 0
    for start, stop in _SEARCH.spans(data):
        stem = _STEM.search(data, start, stop)
        if not stem or start < done:
            continue
        end = stem.end()
        before = data[max(0, end - _LONGEST_NAME) : end]
        start = end - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        if data[start - 1] == ord("\\") and data[start] in b"nrt":
            start += 1
        written = data[start:end].decode()
        name = classify(written)
        if name and written.lower() == "key" and _API_KEY_BEFORE.search(before[:-3][-7:]):
            name = name._replace(words=name.words | {"api"})
        if name and not data.endswith(b"[REDACTED:", 0, start):
            for finding in _after_name(data, start, end, name):
                done = finding.end
                yield finding


def in_value(data: bytes, start: int, end: int, name: Name) -> Iterator[Finding]:
    """The secrets in a literal whose bounds are certain."""
    if name.expect == "cookie":
        yield from in_cookies(data, start, end)
    elif name.expect == "authorization" or data.startswith((b"Bearer ", b"Basic "), start):
        yield from in_authorization(data, start, end)
    elif is_secret(text_at(data, start, min(end, start + _JUDGED)), name):
        yield Finding(start, end, name.kind)


def _after_name(data: bytes, start: int, end: int, name: Name) -> list[Finding]:
    link = _LINK.match(data, end)
    if not link:
        return []
    limit = link.end() + _JUDGED
    findings = _linked_value(data, start, link, name, limit)
    if findings and findings[-1].end >= limit - 1:
        return _linked_value(data, start, link, name, len(data)) or findings
    return findings


def _linked_value(
    data: bytes, name_start: int, link: re.Match[bytes], name: Name, limit: int
) -> list[Finding]:
    start, style = link.end(), link.lastgroup
    written = data[name_start : link.start()]
    if written + link[0] in _INNOCENT:
        return []
    if written in (b"PWD", b"OLDPWD") and data.startswith(b"/", start):
        return []  # the working folder
    if written == b"secret" and data[name_start - 1] == ord(":"):
        return []  # part of an ARN
    name = _as_linked(name, data[max(0, name_start - 24) : name_start], written, style)
    if style == "element":
        content = _ELEMENT.match(data, start, limit)
        return list(in_value(data, *content.span(), name)) if content else []
    is_setting = name.expect == "anything" and style == "assign"
    if is_setting and (end := jumbled_line_end(data, name_start, start)):
        return [Finding(start, end, name.kind)]
    if _OPENING.match(data, start):
        return list(
            _in_quotes(data, start, limit, name, is_list=b"[" in link[0].replace(b"[]", b""))
        )
    if name.expect in ("authorization", "cookie"):
        line = _HEADER_VALUE.match(data, start, limit)
        assert line
        text = re.sub(rb'(?<![=\\])\\*"(?![;,]).*', b"", line[0]).rstrip()
        return list(in_value(data, start, start + len(text), name))
    return list(_unquoted(data, written, link, name, limit))


def _unquoted(
    data: bytes, written: bytes, link: re.Match[bytes], name: Name, limit: int
) -> Iterator[Finding]:
    start, style = link.end(), link.lastgroup
    variable = is_variable(written, link[0])
    setting = variable or link[0] == b": " or written.startswith(b"--")
    if setting and name.expect == "anything" and (end := jumbled_end(data, start, limit)):
        yield Finding(start, end, name.kind)
        return
    end = bare_end(data, start, limit, variable)
    if style in ("argument", "call") or is_code(data, written, link, end):
        return
    if style == "next_line" and not (b":" in link[0] and data[end] in b"\r\n"):
        return  # the next variable or key, after one left empty
    if style == "space" and name.expect == "generated" and not written.startswith(b"-"):
        name = name if b"_" in written else name._replace(expect="random")
    yield from in_value(data, start, end, name)


def _as_linked(name: Name, before: bytes, written: bytes, style: str | None) -> Name:
    """The looser the link, the more the value itself must look like a secret."""
    default = written.isupper() and re.search(rb"(?i)(?:env\w*|get|default|define)\(.$", before)
    setting = written.startswith(b"-") or b"_" in written or written in _DIRECTIVES
    if style in ("call", "prose") or (style == "space" and not setting):
        return name if name.expect == "random" else name._replace(expect="generated")
    if style in ("column", "next_line") or (style == "argument" and not default):
        return name._replace(expect="random")
    return name


def _in_quotes(data: bytes, start: int, limit: int, name: Name, is_list: bool) -> Iterator[Finding]:
    if is_list:
        name = name._replace(expect="random")
    while opening := _OPENING.match(data, start):
        end = quoted_end(data, opening.end(), opening[1], limit)
        if end is None:
            return
        yield from in_value(data, opening.end(), end, name)
        following = is_list and _NEXT_IN_LIST.match(data, end, limit)
        if not following:
            return
        start = following.end()
