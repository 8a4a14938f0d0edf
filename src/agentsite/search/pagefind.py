"""Runs Pagefind's indexer as a service, so that no text of a session is put in a temporary file."""

import binascii
import contextlib
import os
import re
import subprocess
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, cast

import cbor2
import deflate
import msgspec
import pagefind_bin

from agentsite.errors import AgentsiteError

# "No linguistic content", for which Pagefind has no stemmer.
LANGUAGE = "zxx"
_SIGNATURE = b"pagefind_dcd"
_ENTRY = "pagefind-entry.json"
_SCRIPT = "pagefind.js"
_WASM = "wasm.unknown.pagefind"
_TUNING = {
    # Several processes run at once instead.
    "RAYON_NUM_THREADS": "1",
    "TOKIO_WORKER_THREADS": "1",
    # An eighth of the default: such chunks are quicker both to compress and to search.
    "PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE": "2500",
}


class Index(NamedTuple):
    """What a browser needs of Pagefind's output. The chunks and the WebAssembly are gzipped."""

    entry: Any
    meta: bytes
    # By the name that Pagefind asks for.
    chunks: dict[str, bytes]
    # Where each chunk's range of words begins.
    chunk_starts: list[str]
    script: bytes
    wasm: bytes


def build_index(text: str) -> Index:
    """Index one page."""
    with _service() as process:
        _ask(process, type="NewIndex")
        _ask(process, type="AddRecord", index_id=0, url="/", content=text, language=LANGUAGE)
        reply = _ask(process, type="GetFiles", index_id=0)
    # A Windows path takes either kind of slash.
    files = {
        PureWindowsPath(file["path"]).name: binascii.a2b_base64(file["content"])
        for file in reply["files"]
    }
    (meta_name,) = (name for name in files if name.endswith(".pf_meta"))
    meta = bytes(deflate.gzip_decompress(files[meta_name]))
    _version, _pages, ranges, *_ = cbor2.loads(meta[len(_SIGNATURE) :])
    return Index(
        entry=msgspec.json.decode(files[_ENTRY]),
        meta=meta,
        chunks={name: files[f"{name}.pf_index"] for _, _, name in ranges},
        chunk_starts=[start for start, _, _ in ranges],
        script=_as_classic_script(files[_SCRIPT]),
        wasm=files[_WASM],
    )


def _as_classic_script(module: bytes) -> bytes:
    """Modules do not load from file://. This offers the class that searches one index."""
    body, exports = re.subn(rb"export\{[\w,]+\};?\s*$", b"", module)
    if exports != 1 or b"var PagefindInstance=class" not in body:
        raise AgentsiteError("This is not the Pagefind that agentsite needs. Reinstall agentsite.")
    body = body.replace(b"import.meta.url", b"undefined")
    return b'"use strict";const PagefindInstance=(()=>{%b;return PagefindInstance})();\n' % body


@contextlib.contextmanager
def _service() -> Iterator["subprocess.Popen[bytes]"]:
    """It exits when its input closes, so it does not outlive a build that is killed."""
    # Pagefind takes settings from its working folder and from PAGEFIND_ variables.
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("PAGEFIND_")}
    try:
        process = subprocess.Popen(
            [pagefind_bin.get_executable(), "--service"],
            cwd=Path(__file__).parent,
            env=environment | _TUNING,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        with process:
            yield process
    except OSError as error:
        raise AgentsiteError(f"Pagefind, which builds the search index, failed: {error}") from error


def _ask(process: "subprocess.Popen[bytes]", **request: object) -> Any:
    """Messages in both directions are JSON, as base64 that ends in a comma."""
    assert process.stdin
    message = msgspec.json.encode({"message_id": 0, "payload": request})
    process.stdin.write(binascii.b2a_base64(message, newline=False) + b",")
    process.stdin.flush()
    reply = bytearray()
    while not reply.endswith(b","):
        if not (more := cast(BufferedReader, process.stdout).read1(2**20)):
            raise OSError(f"it stopped with status {process.wait()}.")
        reply += more
    payload = msgspec.json.decode(binascii.a2b_base64(reply[:-1]))["payload"]
    if payload["type"] == "Error":
        raise OSError(payload["message"])
    return payload
