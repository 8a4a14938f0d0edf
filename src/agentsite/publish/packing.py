"""Turns a finished site's files into what js/packed/files.js reads: gzipped, and perhaps sealed."""

import base64
import hashlib
import mimetypes
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import deflate

from agentsite.output.chunks import DEFAULT_LEVEL, gzipped_data
from agentsite.publish.scratch import sizes_in

if TYPE_CHECKING:
    from agentsite.publish.encryption import Vault

_BUNDLE = re.compile(r"assets/[\w-]+-[0-9a-f]{8}\.js")
_GLOBAL = re.compile(rb"^const (\w+)", re.MULTILINE)
_STYLE_ADDRESS = re.compile(r"""url\((["']?)([\w.-][\w./-]*)\1\)""")


class SiteFiles:
    """A folder's files by their path in the site. Hidden ones are no part of it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.paths = [path for path in sizes_in(folder) if "/." not in f"/{path}"]
        self._clashing = self._clashing_bundles()

    def read(self, path: str) -> bytes:
        data = (self._folder / path).read_bytes()
        if path in self._clashing:
            return b'"use strict";{\n%b\n}' % data
        return self._self_contained(path, data.decode()).encode() if path.endswith(".css") else data

    def script_hashes(self) -> list[str]:
        scripts = (p for p in self.paths if p.endswith(".js") and not p.startswith("chunks/"))
        return [script_hash(self.read(path)) for path in scripts]

    def packed(self, vault: "Vault | None") -> Iterator[tuple[str, bytes]]:
        """Each file's stored name, and its bytes in base64."""
        # Sealed files come in the order of their new names, so that it tells nothing either.
        for name, path in sorted((vault.name(p) if vault else p, p) for p in self.paths):
            data = self.read(path)
            if path.startswith("chunks/"):
                data = gzipped_data(data)
            else:
                level = 0 if path.startswith("media/") else DEFAULT_LEVEL
                data = bytes(deflate.gzip_compress(data, level))
            yield name, base64.b64encode(vault.seal(path, data) if vault else data)

    def _clashing_bundles(self) -> set[str]:
        """Bundles may share a file. In one document, all but the first need their own scope."""
        declared: set[bytes] = set()
        clashing = set()
        for path in filter(_BUNDLE.fullmatch, self.paths):
            names = _GLOBAL.findall((self._folder / path).read_bytes())
            if declared.isdisjoint(names):
                declared.update(names)
            else:
                clashing.add(path)
        return clashing

    def _self_contained(self, path: str, style: str) -> str:
        """A theme's fonts and pictures have no address of their own in a packed site."""

        def embed(match: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
            if target not in self.paths:
                return match[0]
            encoded = base64.b64encode((self._folder / target).read_bytes()).decode()
            return f'url("data:{mimetypes.guess_type(target)[0] or ""};base64,{encoded}")'

        return _STYLE_ADDRESS.sub(embed, style)


def script_hash(script: bytes) -> str:
    """What lets an inline script run under a Content Security Policy."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script).digest()).decode()}'"
