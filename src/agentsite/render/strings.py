"""The one way for interface text to reach a page. The English text is its own key."""

import re
from collections.abc import Iterator, Mapping

import msgspec
from markupsafe import Markup
from msgspec import Struct

from agentsite.errors import AgentsiteError
from agentsite.render.formats import ENGLISH_LOCALE, Locale, number
from agentsite.render.theme_files import ThemeFiles, read_text

_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_CALL = re.compile(rf"t(?<![\w$]t)(?:n\(\s*{_LITERAL},|\()\s*({_LITERAL})")
_PLACEHOLDER = re.compile(r"\{\w+\}|[{}]")
_ESCAPE = re.compile(r"\\(.)")


class _Catalogue(Struct, forbid_unknown_fields=True):
    """A theme's `translations/<language>.json`."""

    note: str = ""
    formats: dict[str, object] = {}
    text: dict[str, str] = {}


class Strings:
    """The interface in one language. What has no translation stays in English."""

    def __init__(
        self, translations: Mapping[str, str] | None = None, locale: Locale = ENGLISH_LOCALE
    ) -> None:
        self.translations = translations or {}
        self.locale = locale

    def t(self, text: str, /, **values: object) -> str:
        """Fill each `{name}`. Whole numbers get separators; markup stays markup and text text."""
        text = self.translations.get(text, text)
        if not values:
            return text
        shown = {name: number(v) if isinstance(v, int) else v for name, v in values.items()}
        if any(isinstance(value, Markup) for value in shown.values()):
            return Markup.escape(text).format(**shown)
        return text.format(**shown)

    def tn(self, one: str, many: str, n: int, /, **values: object) -> str:
        """The singular or the plural, with the count as `{n}`. A translation needs only `many`."""
        is_singular = n == 1 and (one in self.translations or many not in self.translations)
        return self.t(one if is_singular else many, n=n, **values)

    def used_by(self, script: str) -> dict[str, str]:
        """The translations that a script needs, so that no page loads those of another."""
        if not self.translations:
            return {}
        return {key: self.translations[key] for key in keys_in(script) if key in self.translations}


def keys_in(source: str) -> Iterator[str]:
    """The text of each `t("…")`, and the plural of each `tn`, in a script, template or module."""
    for literal in _CALL.findall(source):
        yield _ESCAPE.sub(r"\1", literal[1:-1])


def placeholders(text: str) -> set[str]:
    """Each `{…}`, and each brace that belongs to none."""
    return set(_PLACEHOLDER.findall(text))


def load_strings(files: ThemeFiles, language: str) -> Strings:
    """A folder's catalogue is laid over its parent's, so it need hold only what it changes."""
    translations: dict[str, str] = {}
    formats: dict[str, object] = {}
    locale = ENGLISH_LOCALE
    for folder in reversed(files.folders):
        path = folder / "translations" / f"{language}.json"
        if not path.is_file():
            continue
        try:
            catalogue = msgspec.json.decode(read_text(path), type=_Catalogue)
            formats |= catalogue.formats
            locale = msgspec.convert(formats, Locale)
            for key, text in catalogue.text.items():
                if ("{" in text or "}" in text) and not placeholders(text) <= placeholders(key):
                    raise ValueError(f"{text!r} has a placeholder that {key!r} lacks")
        except (msgspec.DecodeError, ValueError) as error:
            raise AgentsiteError(f"{path}: {error}") from None
        translations |= catalogue.text
    return Strings(translations, locale)
