"""Everything that a site or a cache holds, with each layer of encoding taken off."""

import base64
import gzip
import html
import re
import sys
from pathlib import Path

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Encrypted data has these four letters by chance, in the middle of a run.
_GZIP_IN_BASE64 = re.compile(rb"H4sI(?<![A-Za-z0-9+/]H4sI)[A-Za-z0-9+/]{16,}=*")


def _layers(data):
    yield data
    if data.startswith(b"\x1f\x8b"):
        yield from _layers(gzip.decompress(data))
    elif data.startswith(b"\x28\xb5\x2f\xfd"):
        yield from _layers(zstd.decompress(data))
    else:
        for chunk in _GZIP_IN_BASE64.findall(data):
            yield from _layers(base64.b64decode(chunk))


def decoded_files(folder):
    """Each file's text by relative path: as stored, unpacked and, for a page, without markup."""
    texts = {}
    for path in sorted(Path(folder).rglob("*")):
        if path.is_file():
            layers = [layer.decode(errors="replace") for layer in _layers(path.read_bytes())]
            if path.suffix == ".html":  # highlighting splits words with tags
                layers.append(html.unescape(re.sub(r"<[^<>]*>", "", layers[0])))
            texts[path.relative_to(folder).as_posix()] = "\n".join(layers)
    return texts


def find_text(folder, needles):
    """For each needle that occurs in a file or its name, those files.

    Case is ignored, as the search index holds words in lower case. It also splits them at
    punctuation and changes of case, so look for at most 16 lower-case letters.
    """
    texts = {name: f"{name}\n{text}".lower() for name, text in decoded_files(folder).items()}
    found = {
        needle: [name for name, text in texts.items() if needle.lower() in text]
        for needle in needles
    }
    return {needle: names for needle, names in found.items() if names}
