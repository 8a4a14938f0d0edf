"""Where programs keep their data on Linux, macOS and Windows, and the files in there."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from agentsite.readers.common.reader import BytesStream, FileStream, Record, Stream, read_text
from agentsite.readers.common.values import parsed, table, text

SKIPPED_FOLDERS = frozenset({".git", "node_modules", ".venv", "__pycache__", "tool-results"})
_EDITORS = ("Code", "Code - Insiders", "VSCodium")
_EDITOR_SERVERS = (".vscode-server", ".vscode-server-insiders")


def overridden(env: Mapping[str, str], variable: str, default: Path) -> Path:
    return Path(value).expanduser() if (value := env.get(variable, "").strip()) else default


def data_folder(home: Path, env: Mapping[str, str]) -> Path:
    """Where programs that follow XDG on every system keep their data."""
    return overridden(env, "XDG_DATA_HOME", home / ".local" / "share")


def app_folders(home: Path, env: Mapping[str, str], name: str) -> list[Path]:
    """A desktop program's folder on this system, then another system's if this home holds one."""
    linux = overridden(env, "XDG_CONFIG_HOME", home / ".config")
    macos = home / "Library" / "Application Support"
    windows = overridden(env, "APPDATA", home / "AppData" / "Roaming")
    own = {"darwin": macos, "win32": windows}.get(sys.platform, linux)
    others = [base for base in (linux, macos, windows) if base != own]
    return [own / name, *(base / name for base in others if os.path.isdir(f"{base}/{name}"))]


def editor_folders(home: Path, env: Mapping[str, str]) -> list[Path]:
    """The `User` folder of VS Code, then those of its other builds that are installed."""
    first, *rest = (folder for name in _EDITORS for folder in app_folders(home, env, name))
    rest += [home / server / "data" for server in _EDITOR_SERVERS]
    return [folder / "User" for folder in (first, *filter(os.path.isdir, rest))]


def path_of_uri(uri: Any) -> str:
    """The path in a file URI, given as text or as the object that VS Code makes of one."""
    from urllib.parse import unquote

    path = text(table(uri).get("fsPath")) or text(table(uri).get("path")) or text(uri)
    if "://" in path:
        path = unquote("/" + path.partition("://")[2].partition("/")[2])
    return path[1:] if path[:1] == "/" and path[2:3] == ":" else path


def sidecars_in(folder: str, *names: str) -> dict[str, FileStream | BytesStream]:
    """Those of these files that exist. A link could bring any file into a page, so is refused."""
    paths = {name: os.path.join(folder, name) for name in names}
    return {
        name: FileStream(path)
        for name, path in paths.items()
        if os.path.isfile(path) and not os.path.islink(path)
    }


def sidecar_as(name: str, path: str | Path) -> dict[str, FileStream | BytesStream]:
    """This file under a name that is the same for every session, if it exists."""
    return {name: FileStream(str(path))} if sidecars_in(*os.path.split(path)) else {}


def sidecar_fields(streams: Mapping[str, Stream], name: str) -> Record:
    """The object in a small JSON file. It is empty if the file is missing or damaged."""
    return table(parsed(read_text(streams[name]))) if name in streams else {}


def files_under(
    folder: str | os.PathLike[str], unreadable: Callable[[OSError], None]
) -> Iterator[str]:
    """Every file below `folder`, in a fixed order. Linked folders are followed, each once."""
    pending = [os.fspath(folder)]
    visited = {os.path.realpath(folder)}
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            unreadable(error)
            continue
        for entry in entries:
            try:
                if entry.is_file():
                    yield entry.path
                elif entry.is_dir() and entry.name not in SKIPPED_FOLDERS:
                    if entry.is_symlink():
                        if (target := os.path.realpath(entry.path)) in visited:
                            continue
                        visited.add(target)
                    pending.append(entry.path)
            except OSError as error:
                unreadable(error)
