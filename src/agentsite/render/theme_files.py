"""Finds a theme's files: in the user's overrides, then in the theme, then in its parents."""

import os
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar

import msgspec
import xxhash
from msgspec import Struct

from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.resources import shipped

DEFAULT_THEME = "default"
MANIFEST = "theme.toml"
PARTS = ("templates", "css", "js", "static", "translations", "vendor")

T = TypeVar("T")


class Bundle(Struct, forbid_unknown_fields=True):
    """Patterns of the files that are joined into one style sheet and one script."""

    css: list[str] = []
    js: list[str] = []
    # Libraries that any of its pages may load, and so every site has.
    vendor: list[str] = []
    # It goes inside a page, and is no file of the site.
    inline: bool = False
    # No page links to it: a script asks for it with `Vendor.loadBundle`.
    on_demand: bool = False


class Manifest(Struct, forbid_unknown_fields=True):
    parent: str = DEFAULT_THEME
    pages: dict[str, Bundle] = {}


class ThemeFiles:
    """The folders of a theme, seen as one. Names are relative to a folder and use `/`."""

    def __init__(self, settings: Settings) -> None:
        self.folders = _folder_chain(settings)
        self.paths = {
            name: path for folder in reversed(self.folders) for name, path in _files_in(folder)
        }

    def matching(self, patterns: list[str]) -> list[str]:
        """Names in the order of the patterns, alphabetical within one, and each only once."""
        names = sorted(self.paths)
        found = (name for pattern in patterns for name in names if fnmatchcase(name, pattern))
        return list(dict.fromkeys(found))

    def is_default(self, name: str) -> bool:
        """Whether this file is the default theme's own."""
        return self.paths[name].startswith(os.path.join(self.folders[-1], ""))

    def bundles(self) -> dict[str, Bundle]:
        """A folder's lists continue those of its parent."""
        merged: dict[str, Bundle] = {}
        for folder in reversed(self.folders):
            for name, bundle in _manifest(folder).pages.items():
                merged.setdefault(name, Bundle()).css.extend(bundle.css)
                merged[name].js.extend(bundle.js)
                merged[name].vendor.extend(bundle.vendor)
                merged[name].inline |= bundle.inline
                merged[name].on_demand |= bundle.on_demand
        return merged


def theme_fingerprint(settings: Settings) -> str:
    """Changes whenever a file of the theme, its parents or the overrides does."""
    digest = xxhash.xxh3_128()
    for depth, folder in enumerate(_folder_chain(settings)):
        for name, path in sorted(_files_in(folder)):
            digest.update(os.fsencode(f"\0{depth}/{name}\0"))
            # Libraries are large, and their vendor.toml holds their hashes.
            if name.startswith("vendor/") and not name.endswith(".toml"):
                digest.update(b"%d" % os.path.getsize(path))
            else:
                digest.update(Path(path).read_bytes())
    return digest.hexdigest()


def read_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AgentsiteError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_toml(path: str | Path, shape: type[T]) -> T:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), shape)
    except tomllib.TOMLDecodeError as error:
        raise AgentsiteError(f"{path} is not valid TOML: {error}.") from None
    except msgspec.ValidationError as error:
        raise AgentsiteError(f"{path}: {error}") from None


def _folder_chain(settings: Settings) -> list[Path]:
    default = (shipped("themes") / DEFAULT_THEME).resolve()
    chain = [_find_theme(settings.theme, Path.cwd())]
    while chain[-1] != default:
        parent = _find_theme(_manifest(chain[-1]).parent, chain[-1])
        if parent in chain:
            raise AgentsiteError(f"The theme {parent} is its own parent. Check `parent` there.")
        chain.append(parent)
    if settings.overrides:
        if not os.path.isdir(settings.overrides):
            raise AgentsiteError(f"The overrides folder {settings.overrides} does not exist.")
        chain.insert(0, Path(settings.overrides))
    return chain


def _find_theme(name: str, relative_to: Path) -> Path:
    built_in = sorted(path.parent.name for path in shipped("themes").glob(f"*/{MANIFEST}"))
    folder = shipped("themes") / name if name in built_in else relative_to / Path(name).expanduser()
    if not (folder / MANIFEST).is_file():
        raise AgentsiteError(
            f"There is no theme `{name}`. Give the name of a built-in one ({', '.join(built_in)}), "
            f"or a folder that holds a {MANIFEST}."
        )
    return folder.resolve()


def _manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    return read_toml(path, Manifest) if path.is_file() else Manifest()


def _files_in(folder: Path) -> Iterator[tuple[str, str]]:
    if (folder / MANIFEST).is_file():
        yield MANIFEST, str(folder / MANIFEST)
    start = len(os.path.join(folder, ""))
    for part in PARTS:
        for parent, _, names in os.walk(folder / part):
            for name in names:
                path = os.path.join(parent, name)
                # Editors leave hidden swap files and dangling lock links beside the real ones.
                if not name.startswith("."):
                    yield path[start:].replace(os.sep, "/"), path
