"""What the index holds of a text's words. js/search/words.js does the same to a query.

A word gives a token for each place where a search may start in it: `getUser_name` gives
`getusername`, `username` and `name`. Pagefind matches prefixes, so any run of parts is found.
Scripts without case, many of which have no spaces either, give overlapping pairs of characters.

The index only nominates sessions, so it does no harm that different words may share a token.
"""

import re
import string
import struct
import unicodedata
from collections.abc import Iterable
from functools import cache
from operator import add

TOKEN_LETTERS = 16
# Digits are kept for `ended`.
_DIGITS_AS = b"oqzjxkvwyf"
_END_BY_LENGTH = [b"%d" % (length % 10) for length in range(TOKEN_LETTERS + 1)]
# Ranges, not Unicode properties, so that Python and every browser agree.
_ACCENTED = [(0xC0, 0xD6), (0xD8, 0xF6), (0xF8, 0x2AF), (0x370, 0x52F), (0x1E00, 0x1FFF)]
_COMBINING = range(0x300, 0x370)
_CASELESS = (
    "\u0530-\u1dff\u2c00-\u2dff\u3005-\u3007\u3040-\ud7ff\uf900-\ufdff\ufe70-\ufefc"
    "\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc\U00010000-\U0001efff\U00020000-\U0003ffff"
)
# Letters that read as a variant of another, although Unicode does not decompose them.
_LOOKALIKES = dict(zip("øłđıς", "oldiσ", strict=True))

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_SPACE_OUT = bytes(b if b in _WORD_BYTES else 32 for b in range(256))
_TO_TOKEN = bytes.maketrans(
    (string.ascii_uppercase + string.digits).encode(), string.ascii_lowercase.encode() + _DIGITS_AS
)
# In both, a plain class comes first, which lets `re` skip ahead quickly.
_BEYOND_ASCII = re.compile(rb"([\x80-\xff][\x80-\xff]*)")
# The rest of a word from each of its later parts.
_LATER_PARTS = re.compile(
    rb"[A-Z_](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z]{2})(?=[a-z])|(?<=_)(?!_))(?<=(?=(\S{1,64})).)"
)


def split(text: bytes) -> list[bytes]:
    """The words of some UTF-8, in ASCII, which spares them Pagefind's own slow normalising."""
    if not text.isascii():
        pieces = _BEYOND_ASCII.split(text)
        runs = set(pieces[1::2])
        spelled = dict(zip(runs, _in_ascii(b"\n".join(runs)).split(b"\n"), strict=True))
        pieces[1::2] = map(spelled.__getitem__, pieces[1::2])
        text = b"".join(pieces)
    return text.translate(_SPACE_OUT).split()


def tokens(words: Iterable[bytes]) -> set[bytes]:
    """In lower-case letters alone."""
    joined = b" ".join(words)
    starts = b" ".join([joined, *_LATER_PARTS.findall(joined)]).translate(_TO_TOKEN, b"_")
    return {start[:TOKEN_LETTERS] for start in starts.split()}


def ended(tokens: Iterable[bytes]) -> list[bytes]:
    """As Pagefind gets them, with the last digit of their length. A query adds it for a whole word.

    Given an unknown word, Pagefind falls back to an indexed word that it starts with, and now there
    is none. If all ended alike, its gzip would make indexing a sixth slower.
    """
    return [token + _END_BY_LENGTH[len(token)] for token in tokens]


def heads(words: list[bytes]) -> bytes:
    """Four bytes for each word: its first three letters in lower case, padded with zeros."""
    return struct.Struct("3sx" * len(words)).pack(*words).lower()


def pair_filter(heads: bytes | bytearray, digits: int) -> str:
    """A Bloom filter, in hexadecimal, of which words follow each other.

    A pair is its two heads, read as one little-endian number. Its bit, counted from the left, is
    the remainder of that by the number of bits less one.
    """
    bits, divisor, one = bytearray(b"0" * 4 * digits), 4 * digits - 1, ord("1")
    for view in (memoryview(heads), memoryview(heads)[4:]):
        for pair in view[: len(view) // 8 * 8].cast("Q"):
            bits[pair % divisor] = one
    return f"{int(bits, 2):0{digits}x}"


def _in_ascii(text: bytes) -> bytes:
    def overlapping_pairs(run: re.Match[str]) -> str:
        units = run[0].encode("utf-16-be").hex(" ", 2).split()
        return f" u{' u'.join(map(add, units, [*units[1:], '']))} "

    normal = unicodedata.normalize("NFC", text.decode(errors="replace"))
    paired = re.sub(f"[{_CASELESS}]+", overlapping_pairs, normal)
    return paired.translate(_folding()).encode("ascii", "replace")


@cache
def _folding() -> dict[int, str | None]:
    """Takes away case and accents. Any ASCII letter will do for one of another alphabet."""
    table: dict[int, str | None] = dict.fromkeys(_COMBINING)
    for first, last in _ACCENTED:
        for code in range(first, last + 1):
            base = unicodedata.normalize("NFD", chr(code))[0].lower()
            base = _LOOKALIKES.get(base, base)
            table[code] = base if base.isascii() else string.ascii_lowercase[ord(base) % 26]
    return table
