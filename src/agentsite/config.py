"""Settings, layered from the user's file, the working folder's, `--config` and options."""

import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec
import platformdirs
from msgspec import Meta, Struct, field

from agentsite.errors import AgentsiteError
from agentsite.languages import ENGLISH, find_language

FILE_NAME = "agentsite.toml"

# The working folder may be a stranger's repository. These keys could make agentsite read other
# files, run a stranger's templates, show what redaction hides or invite search engines.
TRUSTED_ONLY = (
    ("sources",),
    ("discover",),
    ("archive",),
    ("theme",),
    ("overrides",),
    ("redact", "allow"),
    ("redact", "enabled"),
    ("publish",),
)

_QUOTING_HINT = " Put a value with backslashes in 'single quotes'."
_CONTROL = re.compile("[\0-\x1f]")

NonEmpty = Annotated[str, Meta(min_length=1)]
Rate = Annotated[float, Meta(ge=0, le=10**9)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class SourceSetting(_Table, frozen=True):
    path: NonEmpty
    machine: str | None = None


class Exclusions(_Table, frozen=True):
    projects: tuple[NonEmpty, ...] = ()
    sources: tuple[NonEmpty, ...] = ()


class RedactSettings(_Table, frozen=True):
    enabled: bool = True
    patterns: tuple[NonEmpty, ...] = ()
    allow: tuple[NonEmpty, ...] = ()


class PublishSettings(_Table, frozen=True):
    # Let search engines list a published site.
    indexable: bool = False


class PriceOverride(_Table, frozen=True):
    """US dollars for a million tokens."""

    input: Rate
    output: Rate
    cache_read: Rate | None = None
    cache_write: Rate | None = None
    cache_write_1h: Rate | None = None
    fast_multiplier: Rate | None = None


class Settings(_Table, frozen=True):
    title: str = "agentsite"
    # Of the interface: a key of `LANGUAGES`, however it was spelt.
    language: str = ENGLISH
    theme: NonEmpty = "default"
    # A folder whose templates, styles and scripts win over the theme's.
    overrides: NonEmpty | None = None
    timezone: NonEmpty | None = None
    archive: NonEmpty | None = None
    # The label of sessions found in this machine's default folders.
    machine: str | None = None
    discover: bool = True
    sources: tuple[SourceSetting, ...] = ()
    exclude: Exclusions = Exclusions()
    aliases: dict[str, NonEmpty] = field(default_factory=dict)
    automated_prefixes: tuple[NonEmpty, ...] = ()
    redact: RedactSettings = RedactSettings()
    publish: PublishSettings = PublishSettings()
    prices: dict[str, PriceOverride] = field(default_factory=dict)

    @property
    def archive_folder(self) -> Path:
        if self.archive:
            return Path(self.archive)
        return platformdirs.user_data_path("agentsite", appauthor=False) / "archive"

    @property
    def cache_folder(self) -> Path:
        return platformdirs.user_cache_path("agentsite", appauthor=False)


def user_file() -> Path:
    return platformdirs.user_config_path("agentsite", appauthor=False) / FILE_NAME


def load_settings(
    explicit: Path | None, options: dict[str, Any], warn: Callable[[str], None]
) -> Settings:
    """Merge the layers. Lists add up, so a later layer cannot lift an exclusion or a pattern."""
    user, local = user_file(), Path(FILE_NAME).absolute()
    merged = _read(user) if user.is_file() else {}
    trusted = [path for path in (user, explicit) if path and path.exists()]
    if local.is_file() and not any(local.samefile(path) for path in trusted):
        _merge(merged, _without_trusted_keys(_read(local), warn))
    if explicit and not (user.is_file() and explicit.samefile(user)):
        _merge(merged, _read(explicit))
    _merge(merged, {name: value for name, value in options.items() if value is not None})
    merged["language"] = find_language(merged.get("language", ENGLISH))
    return msgspec.convert(merged, Settings)


def _read(path: Path) -> dict[str, Any]:
    try:
        layer = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        msgspec.convert(layer, Settings)
    except UnicodeDecodeError:
        raise AgentsiteError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        hint = _QUOTING_HINT if _is_escape(error) else ""
        raise AgentsiteError(f"{path} is not valid TOML: {error}.{hint}") from None
    except RecursionError:
        raise AgentsiteError(f"{path} is nested too deeply to be settings.") from None
    except msgspec.ValidationError as error:
        message = str(error).replace("Object contains unknown field", "unknown key")
        raise AgentsiteError(f"{path}: {message.replace('`$.', '`')}") from None
    _anchor_paths(layer, path)
    return layer


def _is_escape(error: tomllib.TOMLDecodeError) -> bool:
    return bool(re.search("Unescaped|hex value", str(error)))


def _anchor_paths(layer: dict[str, Any], file: Path) -> None:
    """Make the layer's paths absolute, relative to the file that gave them."""

    def absolute(path: str) -> str:
        # In double quotes, "C:\temp" is valid TOML that holds a tab.
        if _CONTROL.search(path):
            raise AgentsiteError(f"{file}: {path!r} holds a control character.{_QUOTING_HINT}")
        return os.path.normpath(file.absolute().parent / os.path.expanduser(path))

    for name in ("archive", "overrides"):
        if name in layer:
            layer[name] = absolute(layer[name])
    if re.search(r"^[.~]|[/\\]", layer.get("theme", "")):
        layer["theme"] = absolute(layer["theme"])
    for source in layer.get("sources", ()):
        source["path"] = absolute(source["path"])

    def spellings(pattern: str) -> list[str]:
        """Agents record a folder with its links resolved. A network path is not looked up."""
        if pattern.startswith(("*", "//", "\\\\")):
            return [pattern]
        path = absolute(pattern.strip(" "))
        return list(dict.fromkeys([pattern, path, os.path.realpath(path)]))

    def project_spellings(pattern: str) -> list[str]:
        return spellings(pattern) if re.search(r"^\.\.?$|[/\\\0-\x1f]", pattern) else [pattern]

    exclude = layer.get("exclude", {})
    for name, spell in (("sources", spellings), ("projects", project_spellings)):
        if name in exclude:
            exclude[name] = [each for pattern in exclude[name] for each in spell(pattern)]
    aliases = layer.get("aliases", {}).items()
    layer["aliases"] = {each: alias for key, alias in aliases for each in project_spellings(key)}


def _without_trusted_keys(layer: dict[str, Any], warn: Callable[[str], None]) -> dict[str, Any]:
    for *tables, name in TRUSTED_ONLY:
        table = layer.get(tables[0], {}) if tables else layer
        if table.pop(name, None) is not None:
            warn(
                f"`{'.'.join([*tables, name])}` in ./{FILE_NAME} was ignored: a working folder's "
                f"file cannot set it. If the file is yours, pass --config {FILE_NAME}."
            )
    return layer


def _merge(base: dict[str, Any], layer: dict[str, Any]) -> None:
    for name, value in layer.items():
        if isinstance(value, dict):
            _merge(base.setdefault(name, {}), value)
        elif isinstance(value, list):
            base[name] = base.get(name, []) + value
        else:
            base[name] = value
