"""Values given to a secret-sounding name, in config files, code, commands and prose."""

import re
from collections.abc import Iterator

from agentsite.redact.credentials import in_authorization, in_cookies, text_at
from agentsite.redact.finding import Finding, Search
from agentsite.redact.names import STEMS, Name, classify
from agentsite.redact.values import is_secret, looks_random

_QUOTE = r"""(?:\\*["'`]|&quot;|%22)"""
# What may come between the lines of a file that a tool shows: a diff marker or a line number.
_NEW_LINE = r"(?:\r?\n|\\n)[-+ \t]*(?:\d+(?:\t|:|\xe2\x86\x92|\|)[-+ \t]*)?"
_CLOSE = rf"{_QUOTE}?[\])]?(?:\*\*)?"
_LINKS = {
    # name: DB_PASSWORD / value: …   and   key="Password" value="…"
    "pair": rf"{_QUOTE}?,?(?:{_NEW_LINE}| +)?{_QUOTE}?[Vv]alue{_QUOTE}? *[:=] *",
    "block": rf": *[|>][-+]?{_NEW_LINE}",
    "typed": r"\??: *&?[A-Za-z][\w\[\]<>|' ]{1,30} = *| string = *",
    "default": rf"{_CLOSE} *(?:\|\||\?\?| or ) *|:-",
    "assign": rf"{_CLOSE}[ \t]*(?:=>|[:?]=|={{1,3}}|:|\xef\xbc\x9a|%3[AD])(?:\*\*)?[ \t]*",
    "argument": rf"{_QUOTE}, *|\(",
    "element": r"(?: [^<>\n]{0,80}\")?>(?:<!\[CDATA\[)?",
    "prose": r" (?:is|was|to|is now):? ",
    "space": r"[ \t]+",
}
_LINK = re.compile("|".join(f"(?P<{name}>{link})" for name, link in _LINKS.items()).encode())

_NAME_END = rf"(?i:{STEMS})[\w-]*"
_LITERAL = r"""[^\s"'`(){}<>\[\],;]"""
_SEARCH = Search(
    "|".join(
        [
            rf"{_NAME_END}(?:{_LINKS['pair']}|{_LINKS['block']})",
            rf"{_NAME_END}(?:{_LINKS['assign']}|:-)",
            rf"{_NAME_END}(?:{_LINKS['typed']}|{_LINKS['default']}|{_LINKS['argument']}| ){_QUOTE}",
            rf"(?i:password|passphrase|secret|token|key){_LINKS['prose']}",
            rf"<[\w:.-]*{_NAME_END}{_LINKS['element']}",
            rf"(?:\s--?|ENV |setx? |set -g?x |setenv |define )[\w-]*{_NAME_END}[ \t]",
            r"(?:aws_secret_access_key|aws_session_token|requirepass|_authToken) ",
        ]
    )
)
_STEM = re.compile(_NAME_END.encode())
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_LONGEST_NAME = 100
# A value is judged by its start, so that a long line of names is not read once for each.
_JUDGED = 1024

_OPENING = re.compile(rb"""(?:[rbfuL@]|SecretStr\(|Some\()?(\"{3}|\\*["'`]|&quot;|%22)""")
_IN_QUOTES = {
    quote: re.compile(rb"(?:[^\n\\%b]|\\[^\n])*+" % quote) for quote in (b'"', b"'", b"`")
}
_BARE = re.compile(rb"""(?:[^\s"'`\\]|\\[^\snrt"'\\])*+""")
_HEADER_VALUE = re.compile(rb"""(?i)(?:(?!cookie:|authorization:)[^\r\n'`\\]|\\[^nr\n])*+""")
_ELEMENT = re.compile(rb"[^<\n]*?(?=</|\]\]>)")
# Where the next parameter of a query, connection string or call starts.
_NEXT = re.compile(rb"[&;,](?:amp;)?[A-Za-z_][\w.\[\]-]*[=:]|;[A-Z][a-z]+$|%26|</|&&")
_ENDS_LINE = re.compile(rb"[ \t]*(?:\r?\n|\\[nr]|#)")
_EXPRESSION = re.compile(
    r"[-!&*(\[{<=>|?:/\\]*(?:[A-Za-z_$@][\w$]*(?:\??\.|::|->|!\.))*[A-Za-z_$@][\w$]*!?(?:[(\[{<]|$)"
)
_CALL_OR_LOOKUP = re.compile(r"(?:process|os|self|this|env|config|settings)\.|[\w.]+\((?:$|[a-z])")
_SIZED_TYPE = re.compile(r"(?:[uif]|u?int)\d{1,3}|[A-Z]\w*Array")
_ABOUT_SECRETS = re.compile("(?i)pass|secret|token|key")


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
        name = classify(data[start:end].decode())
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
    if written in (b"PASS", b"Pass", b"sig") and link[0] not in (b"=", b"%3D", b'": '):
        return []  # a test's result, a verb, a function's signature
    if style in ("argument", "prose", "space") and not _certain(data, name_start, written, style):
        name = name._replace(expect="random" if name.expect == "random" else "generated")
    if style == "element":
        content = _ELEMENT.match(data, start, limit)
        return list(in_value(data, *content.span(), name)) if content else []
    if opening := _OPENING.match(data, start):
        span = _quoted(data, opening.end(), opening[1], limit)
        return list(in_value(data, *span, name)) if span else []
    if name.expect in ("authorization", "cookie"):
        line = _HEADER_VALUE.match(data, start, limit)
        assert line
        text = re.sub(rb'(?<![=\\])\\*"(?![;,]).*', b"", line[0]).rstrip()
        return list(in_value(data, start, start + len(text), name))
    if style in ("argument", "typed") or (style == "default" and link[0] != b":-"):
        return []
    end = _bare_end(data, start, limit, whole=written.isupper() and link[0] == b"=")
    if _is_code(data, written, link, end):
        return []
    return list(in_value(data, start, end, name))


def _certain(data: bytes, start: int, written: bytes, style: str) -> bool:
    """Whether a loose link still makes the value this name's, and not the next in a list."""
    if style == "argument":
        call = data[max(0, start - 24) : start].lower()
        return written.isupper() and bool(re.search(rb"(?:env\w*|get|default|define)\(.$", call))
    return style == "space" and (
        written.startswith(b"-") or b"_" in written or written == b"requirepass"
    )


def _quoted(data: bytes, start: int, quote: bytes, limit: int) -> tuple[int, int] | None:
    if data[start : start + 1] in b" \t,)+;.:]}":  # that quote closed a string, as in "key=" + x
        return None
    if pattern := _IN_QUOTES.get(quote):
        content = pattern.match(data, start, limit)
        assert content
        end = content.end()
    else:
        line_end = data.find(b"\n", start, limit)
        end = limit if line_end < 0 else line_end
        closing = re.compile(rb"(?<!\\)" + re.escape(quote)).search(data, start, end)
        end = closing.start() if closing else end
    closed = data.startswith(quote, end)
    return (start, end) if closed or looks_random(text_at(data, start, end)) else None


def _bare_end(data: bytes, start: int, limit: int, whole: bool) -> int:
    """`whole` is for environment variables, whose values may hold any punctuation."""
    bare = _BARE.match(data, start, limit)
    assert bare
    value = bare[0]
    following = _NEXT.search(value)
    if following and (not whole or following[0].endswith((b"=", b"&&"))):
        value = value[: following.start()]
    if value.endswith((b"...", b"***")):  # already shortened or masked
        return start + len(value)
    return start + len(value.rstrip(b",;.)]}" if whole else b",;.:)]}>*|"))


def _is_code(data: bytes, written: bytes, link: re.Match[bytes], end: int) -> bool:
    """Whether an unquoted value is a variable, a type, a call or the next word of a sentence."""
    value = text_at(data, link.end(), end)
    if value.startswith(("(", "[", "{", "<", "=", ">", "--", "//", ":")):
        return True
    expression = _EXPRESSION.match(value)
    if not expression:
        return False
    if (link[0] == b"=" and written.isupper()) or written.startswith(b"--"):
        return bool(_CALL_OR_LOOKUP.match(value))
    if expression[0][-1] in "([{<" or _CALL_OR_LOOKUP.match(value) or _SIZED_TYPE.fullmatch(value):
        return True
    in_list = data[end : end + 1] in b",);"
    about_secrets = bool(_ABOUT_SECRETS.search(value))
    if re.search(r"\d|!$", value):
        numbered = about_secrets and not re.search(r"\d.", value)
        return numbered and (in_list or "." in value)
    if looks_random(value):
        return False
    if link.lastgroup == "prose" or not re.fullmatch(r"[A-Z]+|[A-Za-z][a-z_]*", value):
        return True
    if link[0] in (b"=", b":-") or link.lastgroup == "space":
        return data[end : end + 1] in b",)"
    if about_secrets and "_" in value:
        return True
    return not _ENDS_LINE.match(data, end) or (b"=" in link[0] and "_" in value)
