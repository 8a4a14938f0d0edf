"""Credentials known by their position: in URLs, headers, commands and SQL."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agentsite.redact.finding import Finding, Search, text_at
from agentsite.redact.names import Name
from agentsite.redact.values import is_placeholder, is_secret, looks_random

_PASSWORD = Name("password", "anything", frozenset())
_TOKEN = Name("token", "generated", frozenset())

_URL = r":(?://|\\/\\/)[^\s/:\"'`<>\\]*[:@]"
_ENCODED_URL = r"%3A%2F%2F[\w.-]*%3A[\w.%~!*-]+?%40"
_GO_DSN = r"\w:[^\s\"'`:\]]+@(?:tcp|unix)\("
_SCHEME = r"(?:[Bb]earer|BEARER|Basic)(?: +|%20)[\w.~+/=-]{12,}"
_WORD = r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s"'`;|&]+)"""
_REST = r"(?:\\\r?\n|\"[^\"\n]*\"|'[^'\n]*'|[^\n|;&])*"
_COMMAND = (
    r"\b(?:curl|mysql(?:dump|admin)?|mariadb|sshpass|redis-cli|mongo(?:sh|dump|restore)?|sqlcmd"
    r"|(?:docker|podman|az|oc|helm registry) login)(?:\.exe)? "
)
# In each of these, the group is a password.
_PHRASES = (
    r"(?i:identified (?:with \w+ )?by|(?:with|encrypted|login) password) +('[^'\n]+')",
    r"\b(?:machine +\S+|default)\s+login +\S+\s+password +(\S+)",
    rf"\becho (?:-n )?({_WORD}) *\| *(?:sudo -S|(?:docker|podman) login)",
    r"""(?:\bauth ?= ?|BasicAuth)\([^,()\n]+, *("[^"\n]+"|'[^'\n]+')\)""",
    rf"\bgh secret set \w+ (?:-b|--body) +({_WORD})",
    r"(?:密码|密碼|パスワード|비밀번호)(?:[:=]|：|是|は) *([!-~]+)",
)
_SEARCH = Search("|".join([_URL, _ENCODED_URL, _GO_DSN, _SCHEME, _COMMAND, *_PHRASES]))

_AFTER_SCHEME = re.compile(rb"""(?:(?!://|</|\\[nr"])[^\s"`]){0,1024}+""")
_PLAINLY_A_HOST = re.compile(rb"@(?:[\w-]+(?:\.[\w-]+)+|localhost|[\w-]+:\d+)(?:[:/?,')]|$)")

_ARGUMENTS = re.compile(_REST.encode() + b"+")
_USER_OPTION = rb"""\s(?:-[A-Za-z]*[uU] *|--(?:proxy-)?user[ =]+)"""
_OPTIONS = {
    b"curl": _USER_OPTION
    + rb"""(?:\\?"[^":\n]*:([^"\n]*?)\\?"|'[^':\n]*:([^'\n]*)'|[^\s:]*:(%b))""" % _WORD.encode(),
    b"mysql": rb"\s-p(%b)" % _WORD.encode(),
    b"maria": rb"\s-p(%b)" % _WORD.encode(),
    b"redis": rb"\s-a +(%b)" % _WORD.encode(),
    b"sqlcm": rb"\s-P *(%b)" % _WORD.encode(),
}
_DEFAULT_OPTION = rb"\s-p *(%b)" % _WORD.encode()
_CURL_COOKIES = re.compile(rb"\s(?:-b|--cookie) +(%b)" % _WORD.encode())
_CURL_USER = re.compile(_USER_OPTION + rb"[\"']?([\w-]{16,}):")
_LONGEST_COMMAND = 4096

_COOKIE = re.compile(rb"(?<![\w.%-])([\w.%-]++)=\"?([^\s;\"'\\,]+)")
_COOKIE_ATTRIBUTES = (b"path", b"domain", b"expires", b"max-age", b"samesite", b"priority")
_AUTHORIZATION = re.compile(rb"(?:([A-Za-z][\w-]{1,20}) +)?([^\s\"'`\\,;)]+)")
_SIGNED = re.compile(rb"(?i)(?:signature|response|token)=\\?\"?([\w+/=%-]{16,})")
_SCHEMES = (b"bearer", b"basic", b"token", b"bot", b"apikey", b"api-key", b"key", b"negotiate")


def find_credentials(data: bytes) -> Iterator[Finding]:
    commands = []
    for start, end in _SEARCH.spans(data):
        text = data[start:end]
        if text.startswith(b":"):
            yield from _in_url(data, start)
        elif text.startswith(b"%3A"):
            yield from _password(data, data.index(b"%3A", start + 9) + 3, end - 3)
        elif text.endswith((b"@tcp(", b"@unix(")):
            yield from _password(data, start + 2, data.rindex(b"@", start, end))
        elif scheme := re.match(rb"(?i)(?:bearer|basic)(?: +|%20)", text):
            token = text[scheme.end() :].rstrip(b".").decode()
            if looks_random(token) and not is_placeholder(token):
                start += scheme.end()
                yield Finding(start, start + len(token), "authorization")
        elif re.fullmatch(_COMMAND.encode(), text):
            commands.append((start, end))
        else:
            for phrase in _PHRASES:
                if match := re.compile(phrase.encode()).match(data, start, end):
                    yield from _password(data, *match.span(1))
    for (start, end), (following, _) in pairwise([*commands, (len(data), 0)]):
        # The next may be an argument of this one, as in `mysql -u mysql -p…`.
        yield from _in_command(data, start, end, min(following + 200, end + _LONGEST_COMMAND))


def _password(data: bytes, start: int, end: int) -> Iterator[Finding]:
    if data[start] in b"\"'" and data[end - 1] == data[start]:
        start, end = start + 1, end - 1
    if is_secret(text_at(data, start, end), _PASSWORD):
        yield Finding(start, end, "password")


def _in_url(data: bytes, start: int) -> Iterator[Finding]:
    start += 3 if data.startswith(b"://", start) else 5
    rest = _AFTER_SCHEME.match(data, start)
    assert rest
    # Real passwords hold unescaped `@` and `/`, so without a plain host the last `@` ends one.
    host = _PLAINLY_A_HOST.search(rest[0], rest[0].find(b":") + 1)
    credentials = rest[0][: host.start()] if host else rest[0].rpartition(b"@")[0]
    user, colon, password = credentials.partition(b":")
    if b"/" in user or not credentials:
        user, colon = rest[0].partition(b"@")[0] if b"@" in rest[0] else b"", b""
    if user.startswith((b"[", b")")) or re.match(rb"(?:\d+|\$\w+)[/?,'\\)]", password):
        return  # an IPv6 host or a port, then an `@` somewhere in the path
    end = start + len(credentials)
    if re.fullmatch(rb"[\w-]+", user) and looks_random(user.decode()):
        yield Finding(start, start + len(user), "token")
    if colon and password and password != b"x-oauth-basic":
        yield from _password(data, end - len(password), end)


def _in_command(data: bytes, start: int, end: int, limit: int) -> Iterator[Finding]:
    arguments = _ARGUMENTS.match(data, end, limit)
    assert arguments
    program = data[start : start + 5].rstrip(b" .")
    option = re.compile(_OPTIONS.get(program, _DEFAULT_OPTION))
    if match := option.search(data, end - 1, arguments.end()):
        yield from _password(data, *match.span(match.lastindex or 0))
    if program == b"curl":
        if jar := _CURL_COOKIES.search(data, end - 1, arguments.end()):
            yield from in_cookies(data, *jar.span(1))
        key = _CURL_USER.search(data, end - 1, arguments.end())
        if key and looks_random(key[1].decode()):  # an API key in place of the user's name
            yield Finding(*key.span(1), "api-key")


def in_authorization(data: bytes, start: int, end: int) -> Iterator[Finding]:
    """The credentials in an Authorization header's value. The scheme stays readable."""
    if signed := list(_SIGNED.finditer(data, start, end)):
        yield from (Finding(*match.span(1), "authorization") for match in signed)
    elif match := _AUTHORIZATION.match(data, start, end):
        value = text_at(data, *match.span(2))
        # After a scheme, and with nothing following, even a plain word is the credential.
        alone = (match[1] or b"").lower() in _SCHEMES and match.end() == end and len(value) >= 8
        if is_secret(value, _PASSWORD if alone else _TOKEN) and not re.search(r"\(|=\w", value):
            yield Finding(*match.span(2), "authorization")


def in_cookies(data: bytes, start: int, end: int) -> Iterator[Finding]:
    """The values in a Cookie or Set-Cookie header that could identify someone."""
    for match in _COOKIE.finditer(data, start, end):
        value = text_at(data, *match.span(2))
        if match[1].lower() not in _COOKIE_ATTRIBUTES and is_secret(value, _TOKEN):
            yield Finding(*match.span(2), "cookie")
