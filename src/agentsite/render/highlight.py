"""Fenced code as lean HTML, coloured by Pygments."""

from functools import cache
from html import escape
from itertools import groupby
from typing import Any

# Lexers are regular expressions, and some are quadratic. Larger code is shown without colour.
MAX_CHARACTERS = 20_000

_PLAIN = frozenset({"", "text", "txt", "plain", "plaintext", "mermaid", "output", "raw"})
_ALIASES = {"jsonc": "json", "jsonl": "json", "yml": "yaml", "rs": "rust", "env": "bash"}
# The most specific token type that is listed decides.
_CLASSES = {
    "Token.Comment": "c",
    "Token.Generic.Deleted": "gd",
    "Token.Generic.Inserted": "gi",
    "Token.Generic.Subheading": "c",
    "Token.Keyword": "k",
    "Token.Literal.Number": "n",
    "Token.Literal.String": "s",
    "Token.Name.Attribute": "f",
    "Token.Name.Class": "f",
    "Token.Name.Function": "f",
    "Token.Name.Tag": "f",
    "Token.Operator.Word": "k",
}


def highlight(code: str, language: str) -> str:
    """Escaped HTML whose text is exactly `code`."""
    lexer = _lexer(language.lower()) if len(code) <= MAX_CHARACTERS else None
    if lexer:
        tokens = [(_class(kind), text) for _, kind, text in lexer.get_tokens_unprocessed(code)]
        # A few lexers drop text, such as a last line that has no newline.
        if "".join([text for _, text in tokens]) == code:
            return "".join(
                _span(name, "".join([text for _, text in run]))
                for name, run in groupby(tokens, lambda token: token[0])
            )
    return escape(code, quote=False)


def _span(name: str, text: str) -> str:
    text = escape(text, quote=False)
    return f"<span class={name}>{text}</span>" if name else text


def _lexer(language: str) -> Any:
    language = _ALIASES.get(language, language)
    # Asked for a name that it lacks, Pygments scans every installed package for plugins.
    return _load(language) if language not in _PLAIN and language in _languages() else None


@cache
def _languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(alias for entry in get_all_lexers(plugins=False) for alias in entry[1])


@cache
def _load(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def _class(kind: Any) -> str:
    while kind is not None and str(kind) not in _CLASSES:
        kind = kind.parent
    return _CLASSES.get(str(kind), "")
