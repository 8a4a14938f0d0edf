"""The private folder in which shared files are made and scanned before they go anywhere."""

import os
from pathlib import Path
from typing import NamedTuple


class ScratchWriter(NamedTuple):
    """Nothing reads its folder until it is complete, so it needs no journal."""

    folder: Path

    def write(self, path: str, data: bytes) -> None:
        target = os.path.join(self.folder, path)
        if not os.path.isdir(parent := os.path.dirname(target)):
            os.makedirs(parent, exist_ok=True)
        with open(target, "wb") as file:
            file.write(data)


def sizes_in(folder: Path) -> dict[str, int]:
    """Of every file, in the order of their paths inside the folder, which use `/`."""
    sizes: dict[str, int] = {}
    for parent, _, names in os.walk(folder):
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        sizes |= {prefix + name: os.path.getsize(os.path.join(parent, name)) for name in names}
    return dict(sorted(sizes.items()))
