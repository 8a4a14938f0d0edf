"""Lists the interface text that a catalogue lacks, and what it holds that nothing uses.

python -m scripts.translations           report on every language
python -m scripts.translations --keys    print every key, with the file that first uses it
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from agentsite.analysis import wording
from agentsite.languages import ENGLISH, LANGUAGES
from agentsite.render.session import events, previews
from agentsite.render.strings import keys_in

ROOT = Path(__file__).parents[1]
THEME = ROOT / "themes" / "default"
TRANSLATED = [tag for tag in LANGUAGES if tag != ENGLISH]


def _looked_up() -> Iterator[str]:
    """Text that reaches `t` from a table, and so is in no call."""
    for table in (wording.OUTCOMES, wording.CONFIDENCES, wording.REASONS, wording.BASES):
        yield from table.values()
    for table in (wording.PENALTY_NAMES, events.VERBS, previews.VERBS):
        yield from table.values()
    for pairs in (wording.PENALTIES, wording.HINTS):
        yield from (many for _, many in pairs.values())


def used_keys() -> dict[str, str]:
    """Each key, and the first file that has it."""
    sources = [
        *sorted((THEME / "templates").rglob("*.html")),
        *sorted((THEME / "js").rglob("*.js")),
        *sorted((ROOT / "src/agentsite/render").rglob("*.py")),
    ]
    keys = dict.fromkeys(_looked_up(), "a table")
    for path in sources:
        if path.name != "strings.py":
            for key in keys_in(path.read_text(encoding="utf-8")):
                keys.setdefault(key, path.relative_to(ROOT).as_posix())
    return keys


def catalogue(language: str) -> dict[str, str]:
    path = THEME / "translations" / f"{language}.json"
    return json.loads(path.read_text(encoding="utf-8"))["text"]


def main() -> int:
    keys = used_keys()
    if "--keys" in sys.argv:
        print(json.dumps(keys, ensure_ascii=False, indent=2))
        return 0
    faults = []
    for language in TRANSLATED:
        text = catalogue(language)
        faults += [f"{language} lacks {key!r} ({keys[key]})" for key in keys if key not in text]
        faults += [f"{language} has the unused {key!r}" for key in text if key not in keys]
    print("\n".join(faults) or f"All {len(keys)} keys are translated.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
