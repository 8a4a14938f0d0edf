"""Vendored libraries are unmodified, listed and licensed."""

import hashlib

import pytest

from agentsite.render.assets import Library
from agentsite.render.theme_files import read_toml
from agentsite.resources import shipped

PERMISSIVE = {"0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "MIT"}
FOLDERS = sorted(shipped("themes").glob("*/vendor/*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_library_matches_its_record(folder):
    library = read_toml(folder / "vendor.toml", Library)
    licences = list(folder.glob("LICENSE*"))
    hashes = {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
        if path.is_file() and path not in licences and path.name != "vendor.toml"
    }
    assert hashes == library.files
    assert set(library.license.split(" AND ")) <= PERMISSIVE
    assert licences and all(len(path.read_text(encoding="utf-8")) > 400 for path in licences)
    assert library.source.startswith("https://")
    assert all((folder.parent / name).is_dir() for name in library.needs)
