"""Fenced code as lean HTML, coloured by Pygments."""

from functools import cache
from html import escape
from itertools import groupby
from typing import Any

# Lexers are regular expressions, and many are quadratic. Larger code is shown without colour.
MAX_CHARACTERS = 20_000
MAX_LINE = 1_000

# Some rarer lexers take exponential time, and a match cannot be interrupted. These were fuzzed.
LANGUAGES = frozenset(
    """bash batch c clojure cmake common-lisp console cpp csharp css cuda dart diff django docker
    elixir elm erlang fish fortran fsharp gas gdscript glsl go graphql graphviz groovy haskell html
    http ini java javascript json jsx julia kotlin lua make markdown matlab nasm nginx nimrod nix
    objective-c ocaml perl php postgresql powershell properties protobuf pycon pytb python
    restructuredtext ruby rust scala scheme scss solidity splus sql swift terraform tex toml tsx
    typescript verilog vim vue xml yaml zig""".split()  # noqa: SIM905
)
_ALIASES = {"jsonc": "json", "jsonl": "json", "yml": "yaml", "env": "bash", "cmd": "batch"}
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
    name = _names().get(language.lower()) if language else None
    if name and len(code) <= MAX_CHARACTERS and max(map(len, code.split("\n"))) <= MAX_LINE:
        lexed = _lexer(name).get_tokens_unprocessed(code)
        tokens = [(_class(kind), text) for _, kind, text in lexed]
        # A few lexers drop text, such as a last line that has no newline.
        if "".join([text for _, text in tokens]) == code:
            return "".join(
                _span(style, "".join([text for _, text in run]))
                for style, run in groupby(tokens, lambda token: token[0])
            )
    return escape(code, quote=False)


def _span(name: str, text: str) -> str:
    text = escape(text, quote=False)
    return f"<span class={name}>{text}</span>" if name else text


@cache
def _names() -> dict[str, str]:
    """Each name that a fence may give one of the languages."""
    from pygments.lexers import get_all_lexers

    aliases = (entry[1] for entry in get_all_lexers(plugins=False))
    found = {name: names[0] for names in aliases if LANGUAGES.intersection(names) for name in names}
    return found | _ALIASES


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def _class(kind: Any) -> str:
    while kind is not None and str(kind) not in _CLASSES:
        kind = kind.parent
    return _CLASSES.get(str(kind), "")
