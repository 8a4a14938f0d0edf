"""What the name of a variable, key, header or option says about its value."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Expect = Literal[
    "anything",  # people choose these, so a plain word counts
    "generated",  # the name has innocent uses too, so plain words do not count
    "random",  # the name is only a hint
    "authorization",
    "cookie",
]


class Name(NamedTuple):
    kind: str
    expect: Expect
    words: frozenset[str]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Every name that `classify` accepts holds one of these.
STEMS = (
    "pass|pwd|[_t]pw|bindpw|psk|secret|token|key|credential|auth|cookie|sig|_pat|salt|mnemonic"
    "|jsessionid|phpsessid"
)

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(
    r"(pass(word|wd|phrase|code)|pwd|mnemonic|(db|key|require|store)pass|(bind|root)pw|masterauth)$"
)
_API_KEY = re.compile(
    r"(api|access|account|admin|app|application|auth|client|consumer|deploy|encryption|license"
    r"|master|priv|private|role|service|shared|signing|subscription|write)key$"
)
# What may follow without changing the meaning, as in SECRET_KEY_BASE or PASSWORD_PROD.
_QUALIFIERS = word_set(
    "b base confirm confirmation data dev development hex live local new old plain prod "
    "production raw staging str string test v val value"
)
# Something about a secret, or another sense of the word.
_ABOUT = word_set(
    "address algorithm arn at checksum commit count digest dir endpoint env expiry field file "
    "fingerprint hash header id ids index label len length limit method mode name names path "
    "pattern policy prefix prompt provider ref regex sha size source type uri url usage uuid "
    "var version"
)
_NOT_SECRET = word_set(
    "anon bos cache cancel cancellation continuation css dedup dedupe design eos foreign gpg host "
    "idempotency mask next object pad page pagination partition primary pub public publishable "
    "query row site sort storage sync unk"
)
_PASS_OWNERS = word_set(
    "admin auth database db default email ftp imap key keystore login mail mongo mysql pg "
    "postgres proxy redis root smtp ssh sudo user wifi"
)


def words_of(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


@lru_cache(maxsize=4096)
def _classify(name: str) -> Name | None:
    words = words_of(name)
    vocabulary = frozenset(words)
    while len(words) > 1 and words[-1] in _QUALIFIERS:
        words.pop()
    if not words or words[-1] in _ABOUT:
        return None
    if meaning := _by_ending(words, shouted=name.isupper()):
        return Name(*meaning, vocabulary)
    for end in range(len(words) - 1, 0, -1):  # as in API_KEY_BILLING
        meaning = _by_ending(words[:end], shouted=False)
        if meaning and meaning[1] in ("anything", "generated"):
            return Name(meaning[0], "random", vocabulary)
    return None


def classify(name: str) -> Name | None:
    """None if the name does not suggest a secret."""
    return _classify(name) if len(name) <= 120 else None


def _by_ending(words: list[str], shouted: bool) -> tuple[str, Expect] | None:
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    if _PASSWORD.search(last):
        return "password", "anything"
    if last in ("pass", "pw", "psk"):
        certain = before in _PASS_OWNERS or (shouted and before)
        return "password", "anything" if certain else "generated"
    if last.endswith("secret") or (before + last).endswith("secretkey"):
        return "secret", "anything"
    if last == "authorization":
        return "authorization", "authorization"
    if last in ("cookie", "cookies"):
        return "cookie", "cookie"
    if last in ("jsessionid", "phpsessid"):
        return "cookie", "generated"
    if before in _NOT_SECRET:
        return None
    if _API_KEY.search(before + last):
        return "api-key", "anything" if shouted or "api" in before + last else "generated"
    if last.endswith("token"):
        return "token", "anything" if shouted and before else "generated"
    if last.endswith("key") or last == "keys":
        return "api-key", "generated" if shouted and before else "random"
    if last in ("auth", "credential", "credentials", "secrets", "tokens", "pat", "salt"):
        return "secret", "random"
    if last == "sig" or (last == "signature" and before in ("amz", "goog")):
        return "token", "random"
    return None
