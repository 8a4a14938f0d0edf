"""Tells a secret from a placeholder, a word, a path or a piece of code."""

import re

from agentsite.redact.names import Name, word_set, words_of

# A generated password holds brackets too, so most count only before the first digit or symbol.
_TEMPLATE = re.compile(
    r"""
    ^[A-Za-z_ .:/-]*(?: \$[({] | \{\{ | \#\{ | <% | \\\( )
    | ^[A-Za-z_ .:/-]*(?: \{[\w.\[\]'"()]*\} | <[\w -]+> ) (?:$|[-_ .:/{<])
    | \$\{\w{3,}\} | ^<.*>$ | ^<[A-Za-z_-]+$ | ^\[.*\]$ | \[REDACTED
    | ^\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_][A-Za-z_:.>-]*|\d)(?:$|[\s:/])
    | ^%(?:\(\w+\))?[a-z](?:$|\W) | ^%\w+%$ | ^[:@][a-z_]+$ | ^__\w+__$
    | \*{3} | •{3} | [xX]{5} | (?:^|[-_])[xX]{3,}$ | \.{3} | …
    """,
    re.VERBOSE,
)
_GENERATED = re.compile(r"[\w+/=%.~:,|!$*@#-]+", re.ASCII)
_DOTTED_NAME = re.compile(r"[a-z]\w{0,15}(?:\.[A-Za-z_]\w*){2,}")
_LOCATION = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w .~@/\\-]*$|[a-z][a-z0-9+]*://|arn:")
_FILE = re.compile(
    r"[\w./-]+\.(?:json|pem|key|txt|ya?ml|toml|env|[jt]sx?|py|rs|go|md|p12)(?::\d+)*"
)
_VERSION = re.compile(r"[~^<>=v]*\d+(?:\.(?:\d{1,3}|[x*]))+(?:-[\w.]+)?")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*|_\d)+")
_WORDS_ONLY = re.compile(r"[A-Za-z_ .:/?-]+")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_SAYABLE = re.compile(r"(?i)[^\daeiouyq]{0,3}(?:(?:qu)?[aeiouy]{1,3}[^\daeiouyq]{0,4})++")
_JUMBLE = re.compile(r"(?=.*[A-Za-z].*[A-Za-z])[!-~]{10,128}")
_ONE_KIND = re.compile(r"[a-z\d_./:~-]*|[A-Z\d_./:-]*")
_WHOLLY_SYNTAX = re.compile(
    r"^\$[({].*[)}]$|^\{\{.*\}\}$|^\$(?:[A-Z_\d]+|[a-z_\d]+)$|^<[\w-]+>$|^/\^.*\$/|\$\{(?:[A-Z_]+|[a-z_]+)\d*\}"
    r"|^[~.]*(?:/[\w.-]+){2,}/?$|\[REDACTED|\.{3}|\*{4}|x{4}|X{4}"
)
# What code seldom has: a lone capital or a digit inside a word, or one of these signs.
_ODD = re.compile(
    r"[a-z][A-Z](?![a-z]{2})|[A-Z]{3}[a-z](?![a-z]{2})|\d[A-Za-z]|[~^`#@%&!;|\\<>*?+]|\w\$"
)
_DIGEST = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")

# One of these makes a phrase an instruction to the reader.
_FILL_IN = word_set(
    "change changeme dummy enter example fake here insert invalid masked mock paste placeholder "
    "redacted removed replace sample todo wrong your"
)
# A value made of these alone describes a secret, or is a keyword or a type.
_GENERIC = word_set(
    "a abc access an and any api args async auth await bar bearer bool boolean buffer bytes char "
    "client config const current data default def disabled empty enabled env error expired fail "
    "failed false field final foo from function hash hashed hidden id if in include inherit input "
    "int integer is key lambda let missing my n name never new nil no none not null number oauth "
    "object of ok old omit on off option optional or other pass passed passwd password pw pwd "
    "raw refresh required return same secret self set some str string test text the this token "
    "argument credential credentials flag options parameter "
    "true type undefined unknown unset user username val valid value var varchar void yes"
)
# A phrase with one of these is a message about a secret.
_MESSAGE = word_set(
    "cannot characters failed is key must not password please required secret should token"
)
# Default passwords that are also the everyday words of programming.
_EVERYDAY = word_set(
    "123456 1234567 12345678 123456789 1234567890 account administrator airflow android anonymous "
    "application backend backup cassandra changed claude clickhouse cluster company computer "
    "connect console container correct couchdb database debian deploy developer development "
    "django docker dynamodb elastic elasticsearch frontend github gitlab google grafana incorrect "
    "internal jenkins keycloak kibana laravel letter localhost localstack manager mariadb master "
    "message minioadmin mongodb monitor network nothing ollama openai operator oracle please "
    "postgis postgres postgresql private production project provided public python rabbitmq "
    "random readonly release request sandbox secure security server service session something "
    "sqlite staging standard strong success supabase superuser support system temporary tester "
    "testing ubuntu updated vagrant website welcome whatever windows wordpress worker"
)


def looks_random(value: str) -> bool:
    """Generated text changes between letters, capitals and digits far more often than words do."""
    if len(value) < 16 or " " in value or not value.isascii():
        return False
    pieces = _PIECE.findall(value)
    if value.isalpha() and len(pieces) == 1:
        return len(set(value)) > 12 and sum(map(value.lower().count, "aeiou")) < len(value) / 4
    size = sum(map(len, pieces))
    changes = sum(len(_PIECE.findall(run)) - 1 for run in re.findall("[A-Za-z0-9]+", value))
    return changes >= 4 and size > 0.75 * len(value) and size < 3.6 * len(pieces)


def looks_jumbled(value: str) -> bool:
    """A password manager's work: its brackets and dollar signs are not syntax."""
    if not _JUMBLE.fullmatch(value) or _WHOLLY_SYNTAX.search(value):
        return False
    characters = set(value)
    # Masks and formats repeat themselves, and names and numbers keep to one kind of character.
    if len(characters) < min(0.6 * len(value), 16) or _ONE_KIND.fullmatch(value):
        return False
    odd = len(_ODD.findall(value))
    odd += sum(value.count(left) != value.count(right) for left, right in ("()", "[]", "{}"))
    return share_of_words(value) < min(0.35 + 0.2 * odd, 0.9) and (odd > 0 or value[-1].isdigit())


def share_of_words(value: str) -> float:
    """How much of its letters and digits could be read aloud."""
    pieces = _PIECE.findall(value)
    words = (piece for piece in pieces if len(piece) > 2 and _SAYABLE.fullmatch(piece))
    return sum(map(len, words)) / max(sum(map(len, pieces)), 1)


def is_placeholder(value: str, name_words: frozenset[str] = frozenset()) -> bool:
    if _TEMPLATE.search(value) or not re.search("[A-Za-z0-9]", value):
        return True
    if not _WORDS_ONLY.fullmatch(value) or looks_random(value):
        return False
    words = set(words_of(value))
    return bool(words & _FILL_IN or value.lower().startswith("your")) or (
        words - name_words <= _GENERIC
    )


def is_secret(value: str, name: Name) -> bool:
    """Whether a literal is worth hiding, given the name that it was assigned to."""
    if len(value) < (3 if name.kind == "password" and name.expect == "anything" else 6):
        return False
    if name.expect == "random":
        return (
            looks_random(value)
            and re.fullmatch(r"[\w+/=%.,~-]+", value) is not None
            and not (name.kind == "api-key" and "api" not in name.words and _is_identifier(value))
            and not _points_elsewhere(value)
            and not is_placeholder(value)
        )
    if name.expect == "anything" and looks_jumbled(value):
        return True
    if is_placeholder(value, name.words) or _points_elsewhere(value):
        return False
    if name.expect == "generated":
        mixed = len(value) >= 8 and re.search(r"\d", value) and re.search("[A-Za-z]", value)
        plausible = mixed and not _DOTTED_NAME.fullmatch(value)
        return bool(_GENERATED.fullmatch(value) and (plausible or looks_random(value)))
    if " " in value:
        return not _is_message(value)
    if name.kind in ("password", "secret"):
        return True
    return value.lower() not in _EVERYDAY and (not value.isdigit() or len(value) >= 10)


def _is_message(phrase: str) -> bool:
    """Whether it is text about a password, and not a passphrase."""
    words = phrase.lower().strip(".:!").split()
    if len(words) > 24 or re.fullmatch(r"[A-Z][a-z]*(?: [a-z][a-z',-]*){2,}[.:]?", phrase):
        return True
    return len(_MESSAGE.intersection(words)) > (0 if phrase[0].isupper() else 1)


def _is_identifier(value: str) -> bool:
    """A bare `key` is mostly a row's or a cache's: a hash, a UUID or something made of them."""
    return bool(_DIGEST.search(value)) or value.islower() or value.isupper() or "_" in value[:8]


def _points_elsewhere(value: str) -> bool:
    """A path, address, version or variable's name, which says where a secret is kept."""
    if _FILE.fullmatch(value) or _VERSION.fullmatch(value):
        return True
    if _LOCATION.match(value):
        generated = looks_random(value) or re.fullmatch(r"/\w*\d\w*", value)
        return not (generated and re.fullmatch(r"[A-Za-z0-9+/]+", value))
    return bool(_VARIABLE.fullmatch(value)) and bool(re.search("KEY|TOKEN|SECRET|PASS", value))


def is_everyday(value: str) -> bool:
    """Too short or too common to mask anywhere but where it is assigned."""
    if len(value) < (6 if value.isalpha() or value.isdigit() else 5):
        return True
    return is_common_word(value)


def is_common_word(value: str) -> bool:
    if value.lower() in _EVERYDAY:
        return True
    return bool(_WORDS_ONLY.fullmatch(value)) and set(words_of(value)) <= _GENERIC
