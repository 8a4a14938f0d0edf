"""Credentials known by their position: in URLs, headers, commands, SQL and well-known files."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agentsite.redact.finding import NEW_LINE, Finding, Search, text_at
from agentsite.redact.names import Name
from agentsite.redact.values import is_placeholder, is_secret, looks_random

_PASSWORD = Name("password", "anything", frozenset())
_TOKEN = Name("token", "generated", frozenset())

_URL = r":(?://|\\/\\/)[^\s/:\"'`<>\\]*[:@]"
_GO_DSN = r"\w:[^\s\"'`:\]]+@(?:tcp|unix)\("
_SCHEME = r"(?:[Bb]earer|BEARER|Basic) +[\w.~+/=-]{12,}"
_KUBERNETES = r"kind\\*\"?: \\*\"?Secret[\s\\\"]"
_QUOTED = r"""\\*"[^"\n]+"|'[^'\n]+'"""
# One word of a shell command, which may itself be inside a JSON string.
_WORD = r"""(?:\\+"[^"\n]*"|(?:"[^"\n]*"|'[^'\n]*'|\\')+|(?:[^\s"'`;|&\\]|\\[^\s"'nr\\])+)"""
# Programs, and their option whose last group is a password.
_OPTIONS = {
    "curl": r"(?:-[A-Za-z]*[uU] *|--(?:proxy-)?user[ =]+)"
    rf"""(?:\\*"[^":\n]*:([^"\n]*?)\\*"|'[^':\n]*:([^'\n]*)'|[^\s:]*:({_WORD}))""",
    "mysql(?:dump|admin)?|mariadb": f"-p({_WORD})",
    "sshpass|mongo(?:sh|dump|restore)?|(?:docker|podman|az|oc|registry) login": f"-p *({_WORD})",
    "redis-cli": f"-a +({_WORD})",
    "sqlcmd|mosquitto_[ps]ub|zip|unzip": f"-P *({_WORD})",
    "ldap(?:search|add|modify|whoami)": f"-w +({_WORD})",
    "ssh-keygen": f"-[NP] +({_WORD})",
    "openssl enc": f"-k +({_WORD})",
    "smbclient": rf"-U *[\w.-]+%({_WORD})",
    "gh secret set": f"(?:-b|--body) +({_WORD})",
    "ssm put-parameter": f"--value[ =]({_WORD})",
}
_PROGRAM = rf"\b(?:{'|'.join(_OPTIONS)})(?:\.exe)? "
_GAP, _TAB = rf"(?:{NEW_LINE}|[ \t]+)", r"(?:\t|\\+t)"
# The group of each is a secret of that kind.
_PHRASES = {
    r"(?i:identified (?:with \w+ )?by|(?:with|encrypted|login) password|set password for \S+ =)"
    r" +('[^'\n]+')": "password",
    # .netrc, .pgpass, cookie jars and Oracle's logins
    rf"(?:machine +[\w.-]+|default){_GAP}login +[\w.@+-]+{_GAP}password +"
    r"((?:[^\s\\\"]|\"\w)+)": "password",
    r"machine +[\w.-]+ +password +(\S+) +login ": "password",
    r":(?:543\d|\*):[\w*-]+:[A-Za-z][\w.-]*:([^\s\\\"':]+)": "password",
    rf"(?:TRUE|FALSE){_TAB}\d+{_TAB}[\w.-]+{_TAB}([^\s\\\"']{{16}}[^\s\\\"']*)": "cookie",
    rf"value\\*\": ?({_QUOTED}),(?:{NEW_LINE}| )?\\*\"domain\\*\":": "cookie",
    r"(?:sqlplus (?:-\w+ )*|oracle:thin:)\w+/([^\s@\"']+)@": "password",
    # Commands that read one from a pipe, or take it with no option
    rf"(?:echo (?:-n )?|printf (?:%s )?)({_WORD}) *\| *(?:npx )?(?:sudo -S|(?:docker|podman) login"
    r"|gh (?:auth login|secret set)|wrangler secret put)": "password",
    r"echo \\*[\"']?\w+:([^\s\"'\\]+)\\*[\"']? *\| *(?:sudo )?chpasswd": "password",
    r"htpasswd -[a-zB]*b[a-zB]* (?:\S+ )??[\w-]+ ([^\s\"';|&>\\]+)"
    r"(?:\r?\n| *[\"';|&>\\])": "password",
    rf"(?:echo (?:-n )?|printf )({_WORD}) *\| *(?:npx )?vercel env add": "secret",
    rf"--from-literal[= ][\w.-]+=({_WORD})": "secret",
    r"vault login ([\w.-]*\d[\w.-]*)": "token",
    # Code
    rf"(?:auth ?= ?|BasicAuth)\([^,()\n]+, *({_QUOTED})\)": "password",
    rf"[Pp]assword[\w \\\"'\]}}]*\)\.(?:fill|type|send_keys|sendKeys)\(({_QUOTED})\)": "password",
    r"(?:密码|密碼|パスワード|비밀번호)(?:[:=]|：|是|は) *([!-~]+)": "password",
}
_SEARCH = Search("|".join([_URL, _GO_DSN, _SCHEME, _KUBERNETES, _PROGRAM, *_PHRASES]))

_AFTER_SCHEME = re.compile(rb"""(?:(?!://|</|\\[nr"])[^\s"`]){0,1024}+""")
_PLAINLY_A_HOST = re.compile(rb"@(?:[\w-]+(?:\.[\w-]+)+|localhost|[\w-]+:\d+)(?:[:/?,')]|$)")

_LONGEST_COMMAND = 4096
_ARGUMENTS = re.compile(rb"(?:\\\r?\n|\"[^\"\n]*\"|'[^'\n]*'|[^\n|;&])*+")
_CURL_COOKIES = rb"\s(?:-b|--cookie) +(%b)" % _WORD.encode()
_CURL_KEY = rb"\s(?:-u|--user)[ =]*[\"']?([\w-]{16,}):"
_COOKIE = re.compile(rb"(?<![\w.%-])([\w.%-]++)=\"?([^\s;\"'\\,]+)")
_COOKIE_ATTRIBUTES = (b"path", b"domain", b"expires", b"max-age", b"samesite", b"priority")
_AUTHORIZATION = re.compile(rb"(?:([A-Za-z][\w-]{1,20}) +)?([^\s\"'`\\,;)]+)")
_SIGNED = re.compile(rb"(?i)(?:signature|response|token)=\\?\"?([\w+/=%-]{16,})")
_SCHEMES = (b"bearer", b"basic", b"token", b"bot", b"apikey", b"api-key", b"key", b"negotiate")

_LONGEST_MANIFEST = 2**16
_MANIFEST_EDGE = rb"---\r?\n|apiVersion|\xff"
_DATA_BLOCK = rb'(?:(?<![\w.])|(?<=\\n))(?:stringData|data)\\*"?:(?: \{)?'
_DATA_ENTRY = (
    rf"""{NEW_LINE}\\*"?(?!(?:type|kind|immutable):)[\w.][\w.-]*+\\*"?: +"""
    r"""(?:[|>][-+]?(?:\r?\n[^\n]{0,8}?    [^\n]*)*|\\*["']?([^\r\n"'\\]*)(?:\\*["'])?,?)"""
).encode()


def find_credentials(data: bytes) -> Iterator[Finding]:
    commands = []
    read_to = 0
    for start, end in _SEARCH.spans(data):
        text = data[start:end]
        if text.startswith((b"://", b":\\")):
            yield from _in_url(data, start)
        elif text.endswith((b"@tcp(", b"@unix(")):
            yield from _password(data, start + 2, data.rindex(b"@", start, end))
        elif text.startswith((b"kind:", b'kind"', b"kind\\")):
            manifest = _manifest_around(data, start, read_to)
            yield from _in_kubernetes_secret(data, *manifest)
            read_to = manifest[1]
        elif scheme := re.match(rb"(?i)(?:bearer|basic) +", text):
            token = text[scheme.end() :].rstrip(b".").decode()
            if looks_random(token) and not is_placeholder(token):
                start += scheme.end()
                yield Finding(start, start + len(token), "authorization")
        elif re.fullmatch(_PROGRAM.encode(), text):
            commands.append((start, end))
        else:
            for phrase, kind in _PHRASES.items():
                if match := re.compile(phrase.encode()).match(data, start, end):
                    yield from _password(data, *match.span(1), kind)
                    break
    for (start, end), (following, _) in pairwise([*commands, (len(data), 0)]):
        # The next may be an argument of this one, as in `mysql -u mysql -p…`.
        yield from _in_command(data, start, end, min(following + 200, end + _LONGEST_COMMAND))


def _password(data: bytes, start: int, end: int, kind: str = "password") -> Iterator[Finding]:
    quote = re.compile(rb"""\\*["']""").match(data, start, end)
    if quote and data.endswith(quote[0], quote.end(), end):
        start, end = quote.end(), end - len(quote[0])
    if is_secret(text_at(data, start, end), _PASSWORD if kind == "password" else _TOKEN):
        yield Finding(start, end, kind)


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
    name, stop = data[start:end].decode(), arguments.end()
    option = next(option for program, option in _OPTIONS.items() if re.match(program, name))
    if name.startswith("ssm") and b"SecureString" not in arguments[0]:
        return
    if match := re.compile(rf"\s{option}".encode()).search(data, end - 1, stop):
        yield from _password(data, *match.span(match.lastindex or 0))
    if name.startswith("curl"):
        if jar := re.compile(_CURL_COOKIES).search(data, end - 1, stop):
            yield from in_cookies(data, *jar.span(1))
        key = re.compile(_CURL_KEY).search(data, end - 1, stop)
        if key and looks_random(key[1].decode()):  # an API key in place of the user's name
            yield Finding(*key.span(1), "api-key")


def _manifest_around(data: bytes, place: int, floor: int) -> tuple[int, int]:
    """One YAML document. kubectl sorts its keys, and so puts the data before the kind."""
    edge, floor = re.compile(_MANIFEST_EDGE), max(floor, place - _LONGEST_MANIFEST)
    if place < floor:
        return floor, floor
    start = max((match.end() for match in edge.finditer(data, floor, place)), default=floor)
    following = edge.search(data, place, place + _LONGEST_MANIFEST)
    return start, following.start() if following else place + _LONGEST_MANIFEST


def _in_kubernetes_secret(data: bytes, start: int, end: int) -> Iterator[Finding]:
    """Its values are secret whatever their names."""
    for block in re.compile(_DATA_BLOCK).finditer(data, start, end):
        place = block.end()
        while entry := re.compile(_DATA_ENTRY).match(data, place, end):
            if entry[1] and is_secret(text_at(data, *entry.span(1)), _PASSWORD):
                yield Finding(*entry.span(1), "secret")
            place = entry.end()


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
