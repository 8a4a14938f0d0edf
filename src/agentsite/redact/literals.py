"""Where a value ends, and whether one without quotes is a literal at all."""

import re

from agentsite.redact.finding import text_at
from agentsite.redact.values import looks_jumbled, looks_random

_IN_QUOTES = {
    b'"': re.compile(rb'(?:[^\n\\"]|\\[^\n])*+'),
    b"`": re.compile(rb"(?:[^\n\\`]|\\[^\n])*+"),
    # A shell has two ways to put a quote in quotes, and leaves a last backslash alone.
    b"'": re.compile(rb"""(?:'"'"'|'\\''|\\(?!'\s|'"'"')[^\n]|[^\n'])*+"""),
}
# What follows a quote that ends a string, as in "password=" + input + "&".
_AFTER_A_STRING = re.compile(rb"[\s,)+;.:\]}](?:.*[\s,(+.:=]|\D*|.*\s.*|.{,5})")

_BARE = re.compile(rb"""(?:[^\s"'`\\]|\\[^\snrt"'\\]|['"](?=\w))*+""")
# Where the next parameter of a query, a connection string or a call starts.
_NEXT = re.compile(rb"[&;,](?:amp;)?[A-Za-z_][\w.\[\]-]*[=:]|;[A-Z][a-z]+$|</|&&|\)?\]\(")
_NEXT_VARIABLE = re.compile(rb"[&;,][A-Za-z_]{3,}=|&&[a-z]*$")
_ENDS_LINE = re.compile(rb"[ \t]*(?:\r?\n|\\[nr]|#)")

# A name that starts a line of a file of settings, and a value that is all the rest of that line.
_BEFORE_SETTING = re.compile(rb"""[^"'`(\\{=?]*""")
_REST_OF_LINE = re.compile(rb"[!-~]{8,128}+(?=[ \t]*\r?\n| +#)")
_STRING_OR_CALL = re.compile(
    r"""(?:[rbfu$]?("{3}|'{3}|["'`])(?:(?!\1).|\\.|'"'"'|'\\'')*\1"""
    r"""|[a-z_]\w*(?:\.\w+)*!?[(\[][\w.,:*+/()\[\]"'-]*[)\]]|[A-Za-z_.]*[a-z]{3}\w*\(.*\))[,;)]*"""
)
_SEVERAL_SETTINGS = re.compile(
    r"[&;,](?:[A-Za-z_][a-z_]{2,}|[A-Z_]{4,})=[\w./:-]*(?:[&;,]|$)|^[\w.]+[,;)]+$"
)

_NO_LITERAL = re.compile(r"[(\[{<=>:]|--|//|/[\[^(]|![01]\b|(?:null|true|false|void)\b")
_EXPRESSION = re.compile(
    r"[-!&*?]*(?:[A-Za-z_$@][\w$]*(?:\??\.|::|->|!\.))*[A-Za-z_$@][\w$]*!?(?:[(\[{<]|$)"
)
_LOOKUP = re.compile(r"(?:process|os|self|this|env|config|settings)\.|[\w.]+[(\[](?:$|['\"])")
_SIZED_TYPE = re.compile(r"(?:[uif]|u?int)\d{1,3}|[A-Z]\w*Array")
_ABOUT_SECRETS = re.compile("(?i)pass|secret|token|key|credential")


def quoted_end(data: bytes, start: int, quote: bytes, limit: int) -> int | None:
    """None if the quote before `start` opens no literal."""
    if pattern := _IN_QUOTES.get(quote):
        content = pattern.match(data, start, limit)
        assert content
        end = content.end()
    else:
        line_end = data.find(b"\n", start, limit)
        end = limit if line_end < 0 else line_end
        closing = re.compile(rb"(?<!\\)" + re.escape(quote)).search(data, start, end)
        end = closing.start() if closing else end
    opening = data[start : min(end, start + 200)]
    if _AFTER_A_STRING.fullmatch(opening) and not looks_jumbled(opening.decode(errors="replace")):
        return None
    cut_off = not data.startswith(quote, end)
    return None if cut_off and not looks_random(text_at(data, start, end)) else end


def is_variable(written: bytes, link: bytes) -> bool:
    """Whether this sets an environment variable, whose value may hold any punctuation."""
    return link == b"=" and written.isupper()


def jumbled_line_end(data: bytes, name_start: int, start: int) -> int | None:
    """The end of a generated password in a file of settings, whose quotes are not syntax."""
    rest = _REST_OF_LINE.match(data, start)
    if not rest or _STRING_OR_CALL.fullmatch(value := rest[0].decode()) or not _is_password(value):
        return None
    before = data[max(0, name_start - 200) : name_start].rpartition(b"\n")[2]
    return rest.end() if _BEFORE_SETTING.fullmatch(before) else None


def jumbled_end(data: bytes, start: int, limit: int) -> int | None:
    """The end of a generated password that runs to the next space or quote."""
    bare = _BARE.match(data, start, limit)
    assert bare
    is_whole = re.match(rb"""\s|\\+[nr]|\\*["'`][\s,\]]""", data[bare.end() : bare.end() + 6])
    return bare.end() if is_whole and _is_password(bare[0].decode(errors="replace")) else None


def _is_password(value: str) -> bool:
    is_lookup = (lookup := _LOOKUP.match(value)) and lookup[0].islower() and len(lookup[0]) > 3
    return looks_jumbled(value) and not (is_lookup or _SEVERAL_SETTINGS.search(value))


def bare_end(data: bytes, start: int, limit: int, variable: bool) -> int:
    bare = _BARE.match(data, start, limit)
    assert bare
    value = bare[0]
    if following := (_NEXT_VARIABLE if variable else _NEXT).search(value):
        value = value[: following.start()]
    if value.endswith((b"...", b"***")):  # already shortened or masked
        return start + len(value)
    return start + len(value.rstrip(b",;.)]}" if variable else b",;.:)]}>*|"))


def is_code(data: bytes, written: bytes, link: re.Match[bytes], end: int) -> bool:
    """Whether an unquoted value is a variable, a type, a call or the next word of a sentence."""
    value = text_at(data, link.end(), end)
    has_digit = bool(re.search(r"\d|!$", value))
    if _LOOKUP.match(value) or _SIZED_TYPE.fullmatch(value):
        return True
    if is_variable(written, link[0]):
        return not has_digit and bool(re.search(r"^[\w.]*[(\[{]", value))
    ends_line = bool(_ENDS_LINE.match(data, end))
    expression = _EXPRESSION.match(value)
    if _NO_LITERAL.match(value) or (expression and expression[0][-1] in "([{<"):
        return not (has_digit and ends_line and link[0] == b": " and len(value) >= 8)
    if not expression or looks_random(value):
        return False
    in_list = data[end : end + 1] in b",);"
    about_secrets = bool(_ABOUT_SECRETS.search(value))
    if has_digit:
        numbered = not re.search(r"\d\d!?$|!$", value)
        return about_secrets and numbered and (in_list or "." in value or "_" in value)
    if written.startswith(b"--"):
        return False
    if link.lastgroup == "prose" or not re.fullmatch(r"[A-Z][A-Za-z]*|[a-z_]+", value):
        return True
    if about_secrets and not value.isupper() and not (value.islower() and value.isalpha()):
        return True
    if link[0] in (b"=", b":-") or link.lastgroup == "space":
        return in_list and data[end] != ord(";")
    if b"=" in link[0]:  # an INI file's keys start their lines, and a function's variables do not
        indented = data.endswith((b"    ", b", ", b"self."), 0, link.start() - len(written))
        return not ends_line or indented or "_" in value
    return not ends_line
