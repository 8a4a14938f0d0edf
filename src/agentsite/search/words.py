"""Turns text into the tokens that Pagefind indexes. js/search/words.js does the same to a query.

A word gives a token for each place where a search may start in it: `getUser_name` gives
`getusername`, `username` and `name`. Pagefind matches prefixes, so any run of parts is found.
Scripts without case, many of which have no spaces either, give overlapping pairs of characters.

Tokens only nominate sessions, so it does no harm that different words may share one.
"""

import re
import string
import unicodedata
from functools import cache

TOKEN_LETTERS = 16
# Ends every token, and is kept out of the rest of it. Given an unknown word, Pagefind falls back
# to an indexed word that it starts with, and so there is none. A query adds it for a whole word.
END = b"0"
# Ranges, not Unicode properties, so that Python and every browser agree.
ACCENTED = "\xc0-\xd6\xd8-\xf6\xf8-\u02af\u0300-\u052f\u1e00-\u1fff"
PAIRED = (
    "\u0530-\u1dff\u2c00-\u2dff\u3005-\u3007\u3040-\ud7ff\uf900-\ufdff\ufe70-\ufefc"
    "\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc\U00010000-\U0001efff\U00020000-\U0003ffff"
)
# Letters that read as a variant of another, although Unicode does not decompose them.
_LOOKALIKES = dict(zip("øłđıς", "oldiσ", strict=True))

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_SPACE_OUT = bytes(b if b in _WORD_BYTES or b > 127 else 32 for b in range(256))
_LOWER = bytes.maketrans(
    string.ascii_uppercase.encode() + END, string.ascii_lowercase.encode() + b"o"
)
# The rest of a word from each of its later parts. The first class lets `re` skip ahead quickly.
_LATER_PARTS = re.compile(
    r"[A-Z_](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z]{2})(?=[a-z])|(?<=_)(?!_))(?<=(?=(\S{1,64})).)", re.ASCII
)


def spaced_out(text: bytes) -> bytes:
    """UTF-8 with a space for each ASCII character that is no part of a word."""
    return text.translate(_SPACE_OUT)


def tokens(pieces: set[bytes]) -> set[bytes]:
    """The tokens, without their `END`, of the pieces that `spaced_out(text).split()` gives."""
    if (joined := b" ".join(pieces)).isascii():
        return _ascii_tokens(joined)
    other = {piece for piece in pieces if not piece.isascii()}
    text = unicodedata.normalize("NFC", b" ".join(other).decode())
    return _ascii_tokens(b" ".join(pieces - other)) | _unicode_tokens(text)


def _ascii_tokens(words: bytes) -> set[bytes]:
    parts = " ".join(_LATER_PARTS.findall(words.decode())).encode()
    return {
        word[:TOKEN_LETTERS] for word in b" ".join((words, parts)).translate(_LOWER, b"_").split()
    }


def _unicode_tokens(text: str) -> set[bytes]:
    words = " ".join(set(re.findall(f"[0-9A-Za-z_{ACCENTED}]+", text)))
    folded = " ".join((words, *_LATER_PARTS.findall(words))).translate(_folding())
    found = {word[:TOKEN_LETTERS] for word in folded.split(" ")}
    for run in re.findall(f"[{PAIRED}]+", text):
        found.update(run[start : start + 2] for start in range(len(run)))
    # As `u4e2d`: plain ASCII takes Pagefind's fast path and none of its own normalising.
    return set(" ".join(found).encode("ascii", "backslashreplace").translate(_LOWER, b"\\").split())


@cache
def _folding() -> dict[int, str | None]:
    """Takes away case, accents and underscores."""
    table: dict[int, str | None] = {ord("_"): None}
    for code in (*range(0xC0, 0x530), *range(0x1E00, 0x2000)):
        base = unicodedata.normalize("NFD", chr(code))[0].lower()
        table[code] = _LOOKALIKES.get(base, base)
    return table
