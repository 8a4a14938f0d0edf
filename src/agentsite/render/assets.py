"""A theme's styles, scripts and vendored libraries, as files of the site."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import xxhash
from msgspec import Struct

from agentsite.errors import AgentsiteError
from agentsite.output.writer import Writer
from agentsite.render.minify import minify_script, minify_styles
from agentsite.render.strings import Strings
from agentsite.render.theme_files import ThemeFiles, read_text, read_toml

BASE_BUNDLE = "base"
NOTICES = "THIRD_PARTY_NOTICES.txt"

Language = Literal["css", "js"]


class Library(Struct, forbid_unknown_fields=True):
    """A `vendor.toml`."""

    name: str
    version: str
    source: str
    license: str
    # Folders of the libraries that must be loaded first.
    needs: list[str] = []
    # The SHA-256 of each file, in loading order.
    files: dict[str, str] = {}


class Asset(NamedTuple):
    path: str
    data: bytes


class Assets:
    def __init__(self, files: ThemeFiles, strings: Strings, script_data: dict[str, object]) -> None:
        """`script_data` reaches the browser as the global `ThemeData`."""
        self._files = files
        self._strings = strings
        self._script_data = script_data
        self._bundles = files.bundles()
        self.on_demand = [name for name, bundle in self._bundles.items() if bundle.on_demand]
        self._joined: dict[tuple[str, Language], Asset | None] = {}

    def paths(self, language: Language, *bundles: str) -> list[str]:
        """Where these bundles are in the site. One without files is left out."""
        return [asset.path for name in bundles if (asset := self._bundle(name, language))]

    def write(self, writer: Writer) -> None:
        """Write what every site has. Other libraries are written by the pages that use them."""
        bundles = [name for name, bundle in self._bundles.items() if not bundle.inline]
        for library in self.libraries_of(*bundles):
            self.write_library(library, writer)
        self.write_bundles(writer, *bundles)
        self.write_static(writer)
        writer.write(NOTICES, self.notices().encode())

    def text(self, language: Language, bundle: str) -> str:
        asset = self._bundle(bundle, language)
        return asset.data.decode() if asset else ""

    def libraries_of(self, *bundles: str) -> list[str]:
        listed = (self._bundles[name].vendor for name in bundles if name in self._bundles)
        return list(dict.fromkeys(library for names in listed for library in names))

    def write_bundles(self, writer: Writer, *bundles: str) -> None:
        for name in bundles:
            for asset in (self._bundle(name, "css"), self._bundle(name, "js")):
                if asset:
                    writer.write(*asset)

    def write_static(self, writer: Writer) -> None:
        for name in self._files.matching(["static/*"]):
            writer.write(f"assets/{name}", Path(self._files.paths[name]).read_bytes())

    def write_library(self, name: str, writer: Writer) -> None:
        for path, source in self._library_files(name).items():
            writer.write(path, Path(source).read_bytes())

    @cached_property
    def libraries(self) -> dict[str, Library]:
        """By the name of their folder."""
        return {
            name.split("/")[1]: read_toml(self._files.paths[name], Library)
            for name in self._files.matching(["vendor/*/vendor.toml"])
        }

    def _library_files(self, name: str) -> dict[str, str]:
        """The place in the site and the source of each file to load, in order."""
        if name not in self.libraries:
            raise AgentsiteError(f"The theme has no vendor/{name}/vendor.toml.")
        library = self.libraries[name]
        files: dict[str, str] = {}
        for needed in library.needs:
            files |= self._library_files(needed)
        for file in library.files:
            if not (source := self._files.paths.get(f"vendor/{name}/{file}")):
                raise AgentsiteError(f"The theme's vendor/{name}/{file} is missing.")
            files[f"assets/vendor/{name}-{library.version}/{file}"] = source
        return files

    def _bundle(self, name: str, language: Language) -> Asset | None:
        if (name, language) not in self._joined:
            self._joined[name, language] = self._join(name, language)
        return self._joined[name, language]

    def _join(self, name: str, language: Language) -> Asset | None:
        patterns = getattr(self._bundles[name], language) if name in self._bundles else []
        parts = [self._source(file, language) for file in self._files.matching(patterns)]
        if not parts:
            return None
        if language == "js" and (text := self._strings.used_by("\n".join(parts))):
            parts.insert(0, f'"use strict";\nObject.assign(ThemeData.text, {_json(text)});')
        if (name, language) == (BASE_BUNDLE, "js"):
            vendor = {library: list(self._library_files(library)) for library in self.libraries}
            bundles = {
                other: self.paths("css", other) + self.paths("js", other)
                for other in self.on_demand
                if other != name
            }
            files = {"vendor": vendor, "bundles": bundles}
            script_data = _json({**self._script_data, **files, "text": {}})
            parts.insert(0, f'"use strict";\nconst ThemeData = {script_data};\n')
        data = "\n".join(parts).encode()
        return Asset(f"assets/{name}-{xxhash.xxh32_hexdigest(data)}.{language}", data)

    def _source(self, file: str, language: Language) -> str:
        text = read_text(self._files.paths[file])
        if not self._files.is_default(file):
            return text
        return minify_script(text) if language == "js" else minify_styles(text)

    def notices(self, among: Collection[str] | None = None) -> str:
        """Of every library, or of those with a file `among` these paths of a site."""
        sections = ["This site was made by agentsite. Its pages may include these libraries.\n"]
        for folder, library in self.libraries.items():
            if among is not None and not any(path in among for path in self._library_files(folder)):
                continue
            heading = f"{library.name} {library.version} ({library.license})\n{library.source}\n"
            licences = self._files.matching([f"vendor/{folder}/LICENSE*"])
            texts = [read_text(self._files.paths[name]) for name in licences]
            sections.append("\n".join([heading, *texts]))
        return f"\n{'-' * 79}\n\n".join(sections)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
