"""How a reader names the files that tell its agent what to do."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

GuideKind = Literal["instructions", "memory", "skills", "rules", "settings"]


class Guide(NamedTuple):
    """A file that may exist or, for skills, a folder with a `NAME/SKILL.md` for each."""

    kind: GuideKind
    folder: str
    # Inside the folder, with forward slashes.
    name: str
    # Of settings in JSON or TOML: the dotted keys that may be shown. Others can hold credentials.
    keys: Sequence[str] = ()


def guides_in(
    folder: str | os.PathLike[str], kind: GuideKind, *names: str, keys: Sequence[str] = ()
) -> list[Guide]:
    return [Guide(kind, os.fspath(folder), name, keys) for name in names]
