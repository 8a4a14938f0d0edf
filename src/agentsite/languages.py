"""The languages of a site's interface, and the ways in which people spell them."""

import re

from agentsite.errors import AgentsiteError

ENGLISH = "en"
# By the tag that goes in `<html lang>` and names a file in a theme's translations/.
LANGUAGES = {
    ENGLISH: "English",
    "zh-Hans": "Simplified Chinese",
    "zh-Hant": "Traditional Chinese",
    "ko": "Korean",
}


def find_language(typed: str) -> str:
    """The tag for a name, a BCP 47 tag or a POSIX locale, such as `zh_TW.UTF-8`."""
    words = re.findall(r"\w+", re.split("[.@]", typed)[0].lower().replace("_", " "))
    first, qualifiers = "".join(words[:1]), set(words)
    if first in ("en", "english"):
        return ENGLISH
    if first in ("ko", "kr", "korean", "한국어"):
        return "ko"
    if first in ("zh", "chinese") or words[1:] == ["chinese"]:
        # A script overrules a region.
        if qualifiers & {"hans", "simplified"}:
            return "zh-Hans"
        traditional = qualifiers & {"hant", "traditional", "tw", "hk", "mo"}
        return "zh-Hant" if traditional else "zh-Hans"
    if tag := {"简体中文": "zh-Hans", "繁體中文": "zh-Hant"}.get(first):
        return tag
    choices = ", ".join(f"{tag} ({name})" for tag, name in LANGUAGES.items())
    raise AgentsiteError(f"There is no interface in the language {typed!r}. Choose from {choices}.")
