"""Where programs keep their data."""

import pytest

from agentsite.readers.common.folders import app_folders, path_of_uri


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///home/a%20b/c", "/home/a b/c"),
        ("file:///c%3A/Users/me", "c:/Users/me"),
        ("vscode-remote://ssh-remote%2Bbox/srv/app", "/srv/app"),
        ({"path": "/c:/Users/me", "scheme": "file"}, "c:/Users/me"),
        (7, ""),
    ],
)
def test_paths_of_uris(uri, path):
    assert path_of_uri(uri) == path


@pytest.mark.parametrize(
    ("system", "base"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "AppData/Roaming")],
)
def test_a_desktop_program_is_looked_for_where_its_system_keeps_it(system, base, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.platform", system)
        assert app_folders(tmp_path, {}, "Code") == [tmp_path / base / "Code"]
